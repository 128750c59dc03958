"""What a type of value is, and the limits on any value."""

from collections.abc import Callable
from typing import Any, NamedTuple

MAX_BYTES = 64 << 20
MAX_ITEMS = 5_000_000
MAX_DEPTH = 100


class BadValue(ValueError):
    """A value is past the limits, or bytes are not a value."""


class ValueType(NamedTuple):
    """How the instances of some classes cross the wall, and are compared."""

    name: str
    classes: tuple[str, ...]  # each as `package.Class`, so that none has to be imported
    parts: Callable[[Any], list[Any]]  # an instance as simpler values; TypeError if this one cannot cross
    build: Callable[..., object]  # an instance again, from parts that may be forged
    inert: Callable[..., object] | None = None  # what the judge builds instead, without the type's library


class Content:
    """What the judge holds in place of a library's object. A subclass says how two of its kind differ."""

    kind: str  # what a student would call it
    is_plain = False  # whether `plain` is all there is to it, so that an answer of another kind will do

    def difference(self, actual: Any, comparison: Any, path: str) -> str | None:
        raise NotImplementedError

    def plain(self) -> object:
        """What an answer is compared as, where a built-in value or an array is expected."""
        return self

    def inner(self) -> list[object]:
        """The values in it."""
        return []

    def with_inner(self, values: list[Any]) -> "Content":
        return self


class Incomparable(Exception):
    """There is no telling whether two values agree."""


def sentence(path: str, expectation: str) -> str:
    """Such as `At [2]: expected 4, got 5.`"""
    return f"At {path}: expected {expectation}." if path else f"Expected {expectation}."


class Opaque:
    """An object that cannot cross by value: the name of its class, and its repr."""

    def __init__(self, kind: str, text: str) -> None:
        self.kind, self.text = kind, text

    def __repr__(self) -> str:
        return self.text


def check_count(items: int) -> None:
    if items > MAX_ITEMS:
        raise BadValue(f"it has more than {MAX_ITEMS:,} items")


def require(kind: type | tuple[type, ...], *parts: object) -> None:
    """For `build`, whose parts come from the other side."""
    if not all(isinstance(part, kind) for part in parts):
        raise TypeError


def package_of(kind: type) -> str:
    return str(kind.__module__).partition(".")[0]
