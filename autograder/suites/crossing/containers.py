"""Mutable containers. Each side has a copy, and every message carries the changes to those that both still hold."""

import operator
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterator
from itertools import chain
from typing import Any

KINDS: dict[str, Any] = {
    kind.__name__: kind for kind in (list, dict, set, bytearray, deque, Counter, OrderedDict, defaultdict)
}
_LONG = 1000  # past this length `==` finds a change: it is ten times as quick, but takes 1.0 for 1


def is_array(value: object) -> bool:
    return type(value) is getattr(sys.modules.get("numpy"), "ndarray", None) and value.dtype.kind in "biufcSU"  # type: ignore[attr-defined]


def _base(container: object) -> Any:
    kinds = (list, OrderedDict, dict, set, deque, bytearray)
    return next((kind for kind in kinds if issubclass(type(container), kind)), None)


def contents(container: Any) -> list[Any]:
    """What it holds, read without any method that a subclass overrides."""
    if type(container) is list:
        return container.copy()
    base = _base(container)
    if base in (dict, OrderedDict):
        return list(chain.from_iterable(base.items(container)))
    if base in (None, bytearray):
        return [container.tobytes() if base is None else bytes(container)]
    return list(base.__iter__(container))


def fill(container: Any, items: list[Any]) -> None:
    base = _base(container)
    if base is None:
        container.flat = sys.modules["numpy"].frombuffer(items[0], container.dtype)
    elif base is bytearray:
        container[:] = b"" + items[0]
    else:
        new = dict(zip(items[::2], items[1::2], strict=True)) if issubclass(base, dict) else items
        base.clear(container)
        (base.extend if base in (list, deque) else base.update)(container, new)


def _same(now: list[Any], before: list[Any]) -> bool:
    if len(now) != len(before):
        return False
    if len(now) > _LONG or (len(now) == 1 and type(now[0]) is type(before[0]) is bytes):
        try:
            return now == before
        except Exception:
            return False
    return all(map(operator.is_, now, before))


class Shared:
    """The containers that have crossed, by number, and what the other side last knew of each."""

    def __init__(self) -> None:
        self.containers: dict[int, Any] = {}
        self.numbers: dict[int, int] = {}  # by id()
        self.known: dict[int, list[Any]] = {}

    def add(self, number: int, container: object) -> None:
        self.containers[number], self.numbers[id(container)] = container, number
        self.note(number)

    def note(self, number: int) -> list[Any]:
        self.known[number] = contents(self.containers[number])
        return self.known[number]

    def forget(self, number: int) -> None:
        if number in self.containers:
            del self.numbers[id(self.containers.pop(number))], self.known[number]

    def changes(self, unused: list[int]) -> Iterator[tuple[int, list[Any]]]:
        """Those that have changed. Any that only this table still holds is forgotten, and added to `unused`."""
        containers = self.containers
        for number in list(containers):
            if not _same(contents(containers[number]), self.known[number]):
                yield number, self.note(number)
            if sys.getrefcount(containers[number]) <= 2:
                unused.append(number)
                self.forget(number)
