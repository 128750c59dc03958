"""Tries what no test may do, to prove a server's wall before it runs a student's code."""

import _socket
import os
from collections.abc import Callable


def _works(attempt: Callable[..., object], *arguments: object) -> bool:
    try:
        attempt(*arguments)
    except OSError:
        return False
    return True


def breaches(secrets: list[str], judge: int) -> list[str]:
    deeds = {f"read {path}": _works(os.open, path, os.O_RDONLY) for path in secrets}
    deeds["write outside its folder"] = _works(os.open, secrets[0], os.O_WRONLY)
    deeds["use the network"] = _works(_socket.socket)
    deeds["signal the judge"] = _works(os.kill, judge, 0)
    return [deed for deed, done in deeds.items() if done]
