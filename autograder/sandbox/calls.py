"""Calling a function of ours in a child."""

import functools
import marshal
from collections.abc import Callable
from importlib import util
from typing import Any

from ..values import codec
from .inside import child
from .process import Process


def request(process: Process, function: Callable[..., object], *arguments: object) -> bytes:
    """Send the call, after the function's module if the child lacks it. Returns the answer, still encoded."""
    install(process, function.__module__)
    return exchange(process, [function.__module__, function.__name__, *arguments])


def exchange(process: Process, message: object) -> bytes:
    process.send(codec.dumps(message))
    return process.receive()


def install(process: Process, *modules: str) -> None:
    """Have the child load these modules. Each may import only those before it, and those that a server has."""
    if missing := [name for name in modules if name not in process.modules]:
        request(process, child.install, [(name, _compiled(name)) for name in missing])
        process.modules = process.modules.union(missing)


@functools.cache
def _compiled(module: str) -> bytes:
    spec: Any = util.find_spec(module)
    return marshal.dumps(spec.loader.get_code(module))
