"""What a language asks of the wall."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Runtime(NamedTuple):
    """Tests with equal runtimes are forked from one server."""

    readable: tuple[str, ...] = ()  # files and folders, besides the system's programs and libraries
    listable: tuple[str, ...] = ()  # folders whose names alone can be read
    environment: tuple[tuple[str, str], ...] = ()
    set_up: Callable[..., None] | None = None  # a function of ours that the server calls once, before any fork
    arguments: tuple[object, ...] = ()  # plain values for it

    def start_up(self) -> list[Any]:
        """`set_up` and its arguments, as `inside.child.start_up` takes them."""
        if not self.set_up:
            return []
        return [self.set_up.__module__, self.set_up.__name__, *self.arguments]
