"""Runs a file as `python FILE` would.

The streams are real files on descriptors 0 and 1, so `open(0)`, `sys.stdin.buffer` and subprocesses work.
"""

import atexit
import builtins
import io
import os
import sys
import tempfile
from types import CodeType, ModuleType
from typing import Any

from ....sandbox.inside import child
from ....values import codec


class Capped(io.FileIO):
    """Standard output, which ends the program once it has printed `most` bytes."""

    def __init__(self, most: int) -> None:
        self.most = most
        self.sink = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - it lasts as long as the process
        os.dup2(self.sink.fileno(), 1)
        super().__init__(1, "w", closefd=False)

    def write(self, data: Any) -> int:
        if self.tell() > self.most:  # answer now: an exception could be caught by the loop that is printing
            vars(sys)["__stdout__"] = sys.__stderr__
            child.channel.send(codec.dumps(["value", [printed(), 0]]))
            os._exit(0)
        return super().write(data)


_code: CodeType
_output: Capped


def load(file: str) -> None:
    global _code
    path = os.path.join(child.home, file)
    with open(path, "rb") as source:
        _code = compile(source.read(), path, "exec")


def printed() -> bytes:
    _output.sink.seek(0)
    return _output.sink.read(_output.most + 1)


def run(file: str, arguments: list[str], typed: bytes, prompts: bool, most: int) -> list[object]:
    """What it printed, and its exit status."""
    stdout = _redirect(typed, most)
    if not prompts:
        builtins.input = lambda prompt="", /, ask=input: ask()  # type: ignore[misc]
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = _code.co_filename
    sys.argv = [file, *arguments]
    sys.path[0] = os.path.dirname(main.__file__)
    status = _execute(main)

    if "threading" in sys.modules:  # from here on, what the interpreter does as it ends
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    for stream in (sys.stdout, stdout):
        if hasattr(stream, "flush") and not getattr(stream, "closed", False):
            stream.flush()
    vars(main).clear()
    return [printed(), status & 255]


def _redirect(typed: bytes, most: int) -> io.TextIOWrapper:
    global _output
    with tempfile.TemporaryFile(buffering=0) as source:
        source.write(typed)
        source.seek(0)
        os.dup2(source.fileno(), 0)
    _output = Capped(most)
    stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115 - it lasts as long as the process
    stdout = io.TextIOWrapper(io.BufferedWriter(_output), "utf-8", "surrogateescape")
    vars(sys).update(stdin=stdin, __stdin__=stdin, stdout=stdout, __stdout__=stdout)
    return stdout


def _execute(main: ModuleType) -> int:
    try:
        exec(_code, vars(main))
    except SystemExit as ending:
        if isinstance(ending.code, int):
            return int(ending.code)
        if ending.code:
            print(ending.code, file=sys.stderr)
            return 1
    return 0
