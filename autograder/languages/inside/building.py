"""Runs a build's commands, and gathers the files that they leave."""

import os
import signal
import stat
import subprocess

from ...sandbox.inside import commands, reuse  # noqa: F401 - so that a server has them before it forks

MOST_FILES = 5000
_MOST_PRINTED = 1 << 20
_top = os.getcwd()
_before: dict[str, tuple[int, int]] = {}


def set_up() -> None:
    os.environ.pop("LD_BIND_NOW", None)  # it suits a server that forks, and slows a program that starts afresh
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a worker ignores it, and programs would inherit that


def run(command: list[str], first_on_path: str) -> tuple[bytes, int] | str:
    """The start of all that it printed, and its exit status or minus its signal. Else why it did not start."""
    environment = dict(os.environ)
    if first_on_path:
        environment["PATH"] = first_on_path + os.pathsep + environment["PATH"]
    try:
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=environment)
    except OSError as error:
        return str(error.strerror)
    assert process.stdout
    with process:
        printed = process.stdout.read(_MOST_PRINTED)
        while process.stdout.read(_MOST_PRINTED):
            pass
    return printed, process.returncode


def note_files() -> None:
    _before.update(_stamps())


def new_files(ending: str, most: int) -> dict[str, bytes] | None:
    """Those written since `note_files`, the oldest first. None if they are too many, or over `most` bytes in all."""
    stamps = {path: stamp for path, stamp in _stamps().items() if path.endswith(ending) and _before.get(path) != stamp}
    if len(stamps) > MOST_FILES or sum(size for _, size in stamps.values()) > most:
        return None
    paths = sorted(stamps, key=lambda path: (stamps[path][0], path))
    return {os.path.relpath(path, _top).replace(os.sep, "/"): _read(path, stamps[path][1]) for path in paths}


def _read(path: str, most: int) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(most)
    except OSError:
        return b""


def _stamps() -> dict[str, tuple[int, int]]:
    found = {}
    for folder, _, names in os.walk(_top):
        for name in names:
            path = os.path.join(folder, name)
            try:
                facts = os.stat(path)
            except OSError:  # a link that leads nowhere
                continue
            if stat.S_ISREG(facts.st_mode):
                found[path] = facts.st_mtime_ns, facts.st_size
    return found
