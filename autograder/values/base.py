"""What a type of value is, and the limits on any value."""

from collections.abc import Callable
from typing import Any, NamedTuple

MAX_BYTES = 64 << 20
MAX_ITEMS = 5_000_000
MAX_DEPTH = 100


class BadValue(ValueError):
    """A value is past the limits, or bytes are not a value."""


class ValueType(NamedTuple):
    """How the instances of some classes cross the wall."""

    name: str
    classes: tuple[str, ...]  # each as `package.Class`, so that none has to be imported
    parts: Callable[[Any], list[Any]]  # an instance as simpler values; TypeError if this one cannot cross
    build: Callable[..., object]  # an instance again, from parts that may be forged
    plain: Callable[[Any], object] | None = None  # the built-in value that an instance is compared as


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
