"""Values as text of bounded size."""

import re
import reprlib
from collections.abc import Callable
from itertools import islice
from typing import Any

MAX_TEXT = 10_000  # characters kept of a repr or an exception's message
ADDRESS = r" at 0x[0-9a-fA-F]+"


def cut(text: str, limit: int = MAX_TEXT) -> str:
    if len(text) <= limit:
        return text
    return f"{text[:limit]}… [{len(text) - limit:,} more characters cut]"


def text_of(value: object, convert: Callable[[object], str] = repr) -> str:
    """For an object whose own code makes the text, and may fail."""
    try:
        return cut(convert(value))
    except Exception:
        return f"<{type(value).__name__} object>"


class _Brief(reprlib.Repr):
    """A repr of bounded size and time, whatever the value."""

    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxtuple = self.maxset = self.maxfrozenset = self.maxdict = 100
        self.maxstring = self.maxother = self.maxlong = 1000
        self.maxlevel = 10
        self.left = 1000

    def repr1(self, x: Any, level: int) -> str:
        self.left -= 1
        if isinstance(x, int) and x.bit_length() > 10_000:
            return f"<an integer of {x.bit_length():,} bits>"
        if self.left <= 0:
            return "..."
        if isinstance(x, set | frozenset | bytes | bytearray) and len(x) > 1000:  # all of it would be sorted or shown
            x = type(x)(islice(x, 1000))
        if type(x).__name__ == "ndarray":
            self.left -= 20
            return _array_text(x)
        try:
            return super().repr1(x, level)
        except ValueError:
            return f"<a very large {type(x).__name__}>"

    def repr_dict(self, x: dict[Any, Any], level: int) -> str:  # in their own order, which can matter
        items = islice(x.items(), self.maxdict if level > 0 else 0)
        shown = [f"{self.repr1(key, level - 1)}: {self.repr1(value, level - 1)}" for key, value in items]
        if len(x) > len(shown):
            shown.append("...")
        return "{" + ", ".join(shown) + "}"


def _array_text(array: Any) -> str:
    """numpy abbreviates only long axes, so an array of many short ones could take for ever."""
    if array.ndim > 4 or array.dtype.kind == "O" or array.itemsize > 1000:
        return f"<array of shape {array.shape}, starting {show(array.ravel()[:10].tolist())}>"
    return cut(repr(array), 1000)


_showing: list[_Brief] = []  # a record's repr shows its fields, and they all share one budget


def show(value: object) -> str:
    """For a value that has crossed the wall."""
    _showing.append(_showing[0] if _showing else _Brief())
    try:
        return cut(re.sub(ADDRESS, "", _showing[0].repr(value)), 3000)
    finally:
        _showing.pop()
