"""A program's input, its output and its files, whatever its language."""

import io
import itertools
import os
import sys
from typing import Any, BinaryIO

from ...values import codec
from . import child

if sys.platform == "linux":
    import resource

PIECE = 2 << 20  # bytes of output in one message
_FLAGS = os.O_RDWR | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0) | getattr(os, "O_TEMPORARY", 0)

sink: BinaryIO = io.BytesIO()  # holds what the program has printed
_taken = 0
_numbers = itertools.count()


def nameless(flags: int = 0) -> io.FileIO:
    """A new file that the program will not come across. Importing `tempfile` takes longer than many a test."""
    path = os.path.join(child.home, f".autograder-{os.getpid()}-{next(_numbers)}")
    file = io.FileIO(os.open(path, _FLAGS | flags, 0o600), "r+")
    if os.name == "posix":
        os.unlink(path)
    return file


def source(typed: bytes | str) -> io.FileIO:
    """Standard input, from its bytes or from the name under which the judge has written them."""
    if isinstance(typed, bytes):
        file = nameless()
        file.write(typed)
        file.seek(0)
        return file
    file = io.FileIO(typed)
    if os.name == "posix":
        os.unlink(typed)
    return file


def set_out(setting: dict[str, Any]) -> None:
    """Move each input file to its name. A file that the program must write may not be there already."""
    if setting["deep_stack"] and sys.platform == "linux":
        most = resource.getrlimit(resource.RLIMIT_STACK)[1]
        resource.setrlimit(resource.RLIMIT_STACK, (most, most))
    for name in [*setting["given"], *setting["wanted"]]:
        if os.path.isdir(name) and not os.path.islink(name):
            os.rename(name, f"{name}.submitted")
        elif os.path.lexists(name):
            os.unlink(name)
    for name, written_as in setting["given"].items():
        os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
        os.rename(written_as, name)


def take() -> bytes:
    """The next piece of the output."""
    global _taken
    sink.seek(_taken)
    piece = sink.read(PIECE)
    _taken += len(piece)
    return piece


def ask(*question: object) -> Any:
    """Have the judge answer, in the middle of a call."""
    child.channel.send(codec.dumps(["value", list(question)], raw=True))
    return codec.loads(child.channel.receive())


def ended(status: int, wanted: dict[str, int]) -> list[object]:
    """The last answer of a run. `wanted` gives the most bytes that are of use of each file."""
    return ["ended", take(), status, {name: _written(name, most) for name, most in wanted.items()}]


def _written(name: str, most: int) -> bytes | None:
    path = os.path.join(child.home, name)
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return None
    with open(path, "rb") as file:
        return file.read(most + 1)
