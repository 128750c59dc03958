"""Fixes the next things that `random` gives.

A draw is a place between 0 and 1, and not a value. So `randint(1, 10)`, `randrange(10) + 1`, `choice(range(1, 11))`
and `int(random() * 10) + 1` all come to the same number. When the draws are used up, the generators go on as usual.
"""

import random
from collections.abc import Sequence
from typing import Any

_plain: Any = {name: getattr(random.Random, name) for name in ("choices", "sample", "shuffle")}
_left: list[tuple[float, str]] = []  # each a place, and the item that is meant if there is such a one
_from_end = False


def fix(draws: list[tuple[float, str]], from_end: bool) -> None:
    """`from_end` has `shuffle` put the draws where `pop()` finds them."""
    global _from_end
    _left[:], _from_end = draws, from_end
    for kind in (random.Random, random.SystemRandom):
        _replace(kind, "random", lambda: _left.pop(0)[0])
        _replace(kind, "_randbelow", _below)
        _replace(kind, "getrandbits", lambda k: _below(1 << k))
    _replace(random.Random, "choice", lambda seq: seq[_position(seq)])
    for method in (choices, sample, shuffle):
        setattr(random.Random, method.__name__, method)
    for name in ("random", "getrandbits", "choice", "choices", "sample", "shuffle"):
        setattr(random, name, getattr(vars(random)["_inst"], name))


def _replace(kind: type, name: str, fixed: Any) -> None:
    plain = getattr(kind, name)

    def method(self: random.Random, *arguments: Any, **options: Any) -> Any:
        return fixed(*arguments, **options) if _left else plain(self, *arguments, **options)

    setattr(kind, name, method)


def _below(n: int) -> int:
    top, bottom = _left.pop(0)[0].as_integer_ratio()
    return n * top // bottom


def _position(items: Sequence[Any]) -> int:
    if _left[0][1] and not isinstance(items, range):
        words = [str(item).casefold() for item in items]
        if _left[0][1] in words:
            return words.index(_left.pop(0)[1])
    return _below(len(items))


def choices(self: random.Random, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1) -> Any:
    alike = weights is None and cum_weights is None
    first = [population[_position(population)] for _ in range(min(k, len(_left)) if alike else 0)]
    return first + _plain["choices"](self, population, weights, cum_weights=cum_weights, k=k - len(first))


def _without_repeats(self: random.Random, items: Sequence[Any], count: int) -> list[Any]:
    positions: dict[int, None] = {}
    while len(positions) < count and _left:
        positions[_position(items)] = None
    others = _plain["sample"](self, range(len(items)), count) if len(positions) < count else []
    return [items[position] for position in [*(positions | dict.fromkeys(others))][:count]]


def sample(self: random.Random, population: Any, k: int, *, counts: Any = None) -> Any:
    if not _left or counts or not isinstance(population, Sequence) or not 0 <= k <= len(population):
        return _plain["sample"](self, population, k, counts=counts)
    return _without_repeats(self, population, k)


def shuffle(self: random.Random, x: Any) -> None:
    if _left:
        items = _without_repeats(self, x, len(x))
        x[:] = items[::-1] if _from_end else items
    else:
        _plain["shuffle"](self, x)
