"""Lies beside a rewritten reference, which calls it. It reports on standard error, which every kind of check keeps.

Each mark is a letter and its details: F, a function has run; C, a test's call; R, what one returned; T, a loop has
turned so many times; and E, there were too many calls to tell of them all.
"""

import os
import sys
import zlib
from types import FrameType

START, END = "\x1c", "\x1d"
_ROOM, _LONG = 4000, 240  # characters for all the calls, and for one

_said: set[str] = set()
_entered: set[int] = set()
_returned: set[int] = set()
_files: set[str] = set()
_used = _turns = 0


def enter(function: int, parameters: tuple[str, ...]) -> None:
    """Each parameter is written as it is passed: `a`, `*rest` or `key=`."""
    frame = sys._getframe(1)
    if function not in _entered:
        _entered.add(function)
        _files.add(frame.f_code.co_filename)
        _write(f"F{function} ")
    if _used <= _ROOM and _is_from_test(frame):
        text = ", ".join(_argument(name, frame.f_locals[name.strip("*=")]) for name in parameters)
        _say(f"C{function} {text if len(text) <= _LONG else f'<{zlib.crc32(text.encode())}>'}")


def leave(function: int, value: object) -> object:
    if function not in _returned and _is_from_test(sys._getframe(1)):
        _returned.add(function)
        _say(f"R{function} {_text(value)[: _LONG + 1]}")
    return value


def turn(most: int) -> bool:
    """Ends the process after `most` turns of any `while`. With 0, it only counts them."""
    global _turns
    _turns += 1
    if _turns == most:
        os._exit(1)
    if not most and str(_turns).rstrip("0") == "1":
        _write(f"T{_turns} ")
    return True


def _is_from_test(frame: FrameType) -> bool:
    return bool(frame.f_back and frame.f_back.f_code.co_filename not in _files)


def _argument(name: str, value: object) -> str:
    if name.endswith("="):
        return name + _text(value)
    return "*" * name.count("*") + _text(value)


def _text(value: object) -> str:
    """A repr of the reference's own is not asked for, since it would count as the test's call."""
    return ascii(value) if type(value).__module__ in ("builtins", "numpy") else f"<{type(value).__name__}>"


def _say(mark: str) -> None:
    global _used
    if mark not in _said:
        _said.add(mark)
        _used += len(mark) + 2
        _write(mark if _used <= _ROOM else "E0 ")


def _write(mark: str) -> None:
    print(START, mark, END, sep="", end="", file=sys.stderr, flush=True)
