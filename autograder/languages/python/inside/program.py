"""Runs a file as `python FILE` would.

The streams are real files on descriptors 0 and 1, so `open(0)`, `sys.stdin.buffer` and subprocesses work. In a
dialogue, reading the input asks the judge for a line.
"""

import _thread
import atexit
import builtins
import contextlib
import gc
import io
import os
import sys
from types import CodeType, ModuleType
from typing import Any, NoReturn

from ....sandbox.inside import child, streams
from ....values import codec

MOST_PROMPTS = 1000

_code: CodeType
_talking = _thread.allocate_lock()  # to the judge, which one thread may do at a time


def _leave(reason: str, printed: bytes) -> NoReturn:
    """Answer now: an exception could be caught by the loop that is printing or reading."""
    vars(sys).update(stdout=None, __stdout__=None)
    child.channel.send(codec.dumps(["value", [reason, printed]], raw=True))
    os._exit(0)


class Capped(io.FileIO):
    """Standard output, which ends the program once it has printed `most` bytes."""

    def __init__(self, most: int) -> None:
        self.most = most
        streams.sink = streams.nameless(os.O_APPEND)
        os.dup2(streams.sink.fileno(), 1)
        super().__init__(1, "w", closefd=False)

    def write(self, data: Any) -> int:
        if self.tell() > self.most:
            _leave("floods", streams.take())
        return super().write(data)


class Noted(io.TextIOWrapper):
    """Standard input where prompts do not count. It notes how much had been printed at each read."""

    reads: list[int] = []
    is_prompted = False  # by `input`, so that what else it prints is no prompt

    def read(self, size: int | None = -1, /) -> str:
        self._note()
        return super().read(size)

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        self._note()
        return super().readline(size)

    def _note(self) -> None:
        if len(self.reads) < MOST_PROMPTS and not self.is_prompted:
            _flush(sys.stdout, sys.__stdout__)
            self.reads.append(os.fstat(streams.sink.fileno()).st_size)


def reads() -> list[int]:
    return [] if Noted.is_prompted else Noted.reads


def _input_without_prompt(prompt: object = "", /, ask: Any = input) -> Any:
    Noted.is_prompted |= bool(str(prompt).strip())
    return ask()


class Keyboard(io.RawIOBase):
    """Standard input in a dialogue."""

    name = "<stdin>"
    unread = bytearray()

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        with _talking:
            if not self.unread:
                _flush(sys.stdout, sys.__stdout__)
                line = streams.ask("waits", streams.take())
                if line is None:
                    _leave("stopped", b"")
                self.unread.extend(line)
            size = min(len(buffer), len(self.unread))
            buffer[:size] = self.unread[:size]
            del self.unread[:size]
        return size


def load(file: str) -> None:
    global _code
    path = os.path.join(child.home, file)
    with open(path, "rb") as source:
        _code = compile(source.read(), path, "exec")


def run(argv: list[str], typed: bytes | str | None, prompts: bool, setting: dict[str, Any]) -> list[object]:
    """With None for `typed`, it is a dialogue."""
    streams.set_out(setting)
    stdin = _keyboard() if typed is None else _file(typed, prompts)
    output = io.BufferedWriter(Capped(setting["most"]))
    stdout = io.TextIOWrapper(output, "utf-8", "surrogateescape", line_buffering=typed is None)
    vars(sys).update(stdin=stdin, __stdin__=stdin, stdout=stdout, __stdout__=stdout)
    if setting["with_errors"]:
        sys.stderr = stdout
    if not prompts:
        builtins.input = _input_without_prompt
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__ = _code.co_filename
    sys.argv = argv
    sys.path[0] = os.path.dirname(main.__file__)
    status = _execute(main)

    if "threading" in sys.modules:  # from here on, what the interpreter does as it ends
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    _flush(sys.stdout, stdout)
    vars(main).clear()
    if setting["wanted"]:
        _flush(*(file for file in gc.get_objects() if issubclass(type(file), io.TextIOWrapper | io.BufferedWriter)))
    _talking.acquire()
    return streams.ended(status & 255, setting["wanted"])


def _flush(*files: Any) -> None:
    for file in files:
        with contextlib.suppress(AttributeError, ValueError):  # it was replaced, or closed
            file.flush()


def _file(typed: bytes | str, prompts: bool) -> io.TextIOWrapper:
    with streams.source(typed) as source:
        os.dup2(source.fileno(), 0)
    if prompts:
        return open(0, encoding="utf-8", closefd=False)
    return Noted(open(0, "rb", closefd=False), "utf-8")


def _keyboard() -> Any:
    """Whichever way the program goes to descriptor 0, it comes to the keyboard."""
    plain_open, plain_read = open, os.read

    def open_keyboard(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
        if file not in (0, "/dev/stdin"):
            return plain_open(file, mode, *arguments, **options)
        keyboard = io.BufferedReader(Keyboard())
        return keyboard if "b" in mode else io.TextIOWrapper(keyboard, "utf-8")

    def read(descriptor: int, size: int, /) -> bytes | None:
        return plain_read(descriptor, size) if descriptor else Keyboard().read(size)

    # A class that keeps one, as pathlib's does in Python 3.10, must not get a method.
    vars(builtins)["open"] = vars(io)["open"] = staticmethod(open_keyboard)
    vars(os)["read"] = staticmethod(read)
    return open_keyboard(0)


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
