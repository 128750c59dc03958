"""Mutable containers. Each side has a copy, and every message carries the changes to those that both still hold."""

import operator
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterator
from itertools import chain, compress, islice
from typing import Any

from . import whole

KINDS: dict[str, Any] = {
    kind.__name__: kind for kind in (list, dict, set, bytearray, deque, Counter, OrderedDict, defaultdict)
}
_NEWEST, _SHORT = 40, 500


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
    if base is None and not is_array(container):
        return [whole.dumps(container)]
    if base in (None, bytearray):
        return [container.tobytes() if base is None else bytes(container)]
    return list(base.__iter__(container))


def fill(container: Any, items: list[Any]) -> None:
    base = _base(container)
    if base is None and not is_array(container):
        whole.fill(container, items[0])
    elif base is None:
        container.flat = sys.modules["numpy"].frombuffer(items[0], container.dtype)
    elif base is bytearray:
        container[:] = b"" + items[0]
    else:
        new = dict(zip(items[::2], items[1::2], strict=True)) if issubclass(base, dict) else items
        base.clear(container)
        (base.extend if base in (list, deque) else base.update)(container, new)


def _same(now: list[Any], before: list[Any]) -> bool:
    if len(now) == 1 == len(before) and type(now[0]) is type(before[0]) is bytes:
        return now == before
    return len(now) == len(before) and all(map(operator.is_, now, before))


class Shared:
    """The containers that have crossed, by number, and what the other side last knew of each.

    Every message looks at all of them. That is done item by item, by identity, for the newest short ones. For other
    lists, dicts and sets `==` decides, which is fifty times as quick but takes 1.0 for 1 and ignores a dict's order.
    So a short one is looked at again whenever it is passed or returned.
    """

    def __init__(self) -> None:
        self.containers: dict[int, Any] = {}
        self.numbers: dict[int, int] = {}  # by id()
        self.known: dict[int, list[Any]] = {}
        self._twins: dict[int, object] = {}  # shallow copies, for `==`
        self._others: set[int] = set()  # those that have no twin

    def add(self, number: int, container: object) -> None:
        self.containers[number], self.numbers[id(container)] = container, number
        self.note(number)

    def note(self, number: int) -> list[Any]:
        container = self.containers[number]
        items = self.known[number] = contents(container)
        if type(container) in (list, dict, set):
            self._twins[number] = items if type(container) is list else container.copy()
        else:
            self._others.add(number)
        return items

    def forget(self, number: int) -> None:
        del self.numbers[id(self.containers.pop(number))], self.known[number]
        self._twins.pop(number, None)
        self._others.discard(number)

    def changes(self) -> list[tuple[int, list[Any]]]:
        containers, twins = self.containers, self._twins
        if not containers:
            return []
        suspects = {n for n in islice(reversed(twins), _NEWEST) if len(self.known[n]) <= _SHORT}
        rest = [number for number in twins if number not in suspects] if len(suspects) < len(twins) else []
        try:
            suspects.update(compress(rest, map(operator.ne, map(containers.get, rest), map(twins.get, rest))))
        except Exception:  # some item's own `==`
            suspects.update(rest)
        suspects |= self._others
        return [(n, self.note(n)) for n in sorted(suspects) if not _same(contents(containers[n]), self.known[n])]

    def altered(self, number: int) -> bool:
        """Whether a short one, however old, has changed in a way that `==` missed. If so, that is noted."""
        known = self.known[number]
        missed = len(known) <= _SHORT and not _same(contents(self.containers[number]), known)
        if missed:
            self.note(number)
        return missed

    def frames(self) -> Iterator[int]:
        """Forget those that take too long to look at with every message."""
        for number in [number for number in self._others if whole.is_frame(self.containers[number])]:
            self.forget(number)
            yield number

    def unused(self) -> Iterator[int]:
        """Forget those that only this table still holds."""
        if self.containers and min(map(sys.getrefcount, self.containers.values())) <= 2:
            for number in list(self.containers):
                if sys.getrefcount(self.containers[number]) <= 2:
                    self.forget(number)
                    yield number
