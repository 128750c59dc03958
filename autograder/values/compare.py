"""Comparing values that have crossed the wall, and saying how they differ."""

import cmath
import operator
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress
from numbers import Number
from typing import Any, NamedTuple

from . import arrays
from .arrays import is_array, scalar
from .base import Content, Incomparable, Opaque, sentence
from .records import Named, Record
from .tensors import Tensor
from .text import cut, show
from .tolerance import Tolerance

_BARE = {int, float, str, bool, type(None)}


class Comparison(NamedTuple):
    """Floats agree within the tolerance, and NaN agrees with NaN. An array stands for a list or a tuple."""

    tolerance: Tolerance = Tolerance()
    strict: bool = False  # whether `4.0` is not `4`, and `1` is not `True`

    def same(self, expected: object, actual: object) -> bool:
        return self.difference(expected, actual) is None

    def difference(self, expected: Any, actual: Any, path: str = "") -> str | None:
        """Where the two first differ, as a sentence that may be empty; None if they do not.

        Raises Incomparable where only an object's repr could tell.
        """
        if _plainly_equal(expected, actual):
            return None
        if type(expected) not in _BARE or type(actual) not in _BARE:
            precision = self.tolerance.precision(expected, actual)
            if precision != "float64":
                self = self._replace(tolerance=self.tolerance.fixed(precision))
            elif isinstance(expected, Tensor):
                self = self._replace(tolerance=self.tolerance._replace(from_tensors=False))
            expected, actual = _alike(expected, actual)
        if isinstance(expected, Content) and _kind(expected) == _kind(actual):
            return self._of_content(expected, actual, path)
        if is_array(expected) or is_array(actual):
            return self._replace(strict=False)._with_array(expected, actual, path)
        if isinstance(expected, list | tuple) and _sequence(expected) is _sequence(actual):
            return self._of_sequences(expected, actual, path)
        if isinstance(expected, dict) and isinstance(actual, dict):
            return self._of_dicts(expected, actual, path)
        if isinstance(expected, set | frozenset) and isinstance(actual, set | frozenset):
            return self._of_sets(expected, actual, path)
        return self._of_scalars(expected, actual, path)

    def for_items_of(self, expected: object, actual: object) -> "Comparison":
        """For the items of arrays, whose types do not count."""
        return Comparison(self.tolerance.fixed(self.tolerance.precision(expected, actual)))

    def _of_content(self, expected: Content, actual: Any, path: str) -> str | None:
        if isinstance(actual, Opaque):
            raise Incomparable(f"Your {actual.kind} is an ordinary class, whose instances cannot be compared.")
        if type(actual) is not type(expected) and not (isinstance(expected, Record) and isinstance(actual, Named)):
            return sentence(path, f"{_kind(expected)}, got another kind of object by that name")
        return expected.difference(actual, self, path)

    def _with_array(self, expected: Any, actual: Any, path: str) -> str | None:
        if is_array(expected) and is_array(actual):
            return arrays.array_difference(expected, actual, self, path)
        if not all(is_array(side) or isinstance(side, list | tuple) for side in (expected, actual)):
            return sentence(path, f"{_kind(expected)}, got {_kind(actual)}")
        if len(expected) != len(actual):
            return sentence(path, f"{len(expected)} items, got {len(actual)}")
        return self._of_sequences(_rows(expected), _rows(actual), path)

    def _of_sequences(self, expected: Sequence[Any], actual: Sequence[Any], path: str) -> str | None:
        if isinstance(expected, Named) and isinstance(actual, Named) and expected.fields.keys() == actual.fields.keys():
            return Record(expected.kind, expected.fields).difference(actual, self, path)
        for index in self._suspects(expected, actual):
            if (found := self.difference(expected[index], actual[index], f"{path}[{index}]")) is not None:
                return found
        if len(expected) != len(actual):
            return sentence(path, f"{len(expected)} items, got {len(actual)}")
        return None

    def _suspects(self, expected: Sequence[Any], actual: Sequence[Any]) -> Iterable[int]:
        """The positions that need a closer look. In a long, flat list, `!=` rules most out quickly."""
        positions = range(min(len(expected), len(actual)))
        if len(positions) > 50:
            kinds = {*map(type, actual), *map(type, expected)}
            if kinds <= _BARE and (len(kinds) == 1 or not self.strict):
                return compress(positions, map(operator.ne, expected, actual))
        return positions

    def _of_dicts(self, expected: dict[Any, Any], actual: dict[Any, Any], path: str) -> str | None:
        for key in expected:
            if key not in actual:
                return sentence(path, f"the key {show(key)}")
            want, got = expected[key], actual[key]
            if not _plainly_equal(want, got) and (found := self.difference(want, got, f"{path}[{show(key)}]")):
                return found
        return self._of_members(expected, actual, path, "key")

    def _of_sets(self, expected: Any, actual: Any, path: str) -> str | None:
        missing = [item for item in expected if item not in actual]
        extra = [item for item in actual if item not in expected]
        if 0 < len(missing) == len(extra) <= 200:  # floats in them may be close
            for item in list(missing):
                if twins := [other for other in extra if self.same(item, other)]:
                    missing.remove(item)
                    extra.remove(twins[0])
            if not missing:
                return None
        if missing:
            return sentence(path, f"the item {min(map(show, missing[:100]))}")
        return self._of_members(expected, actual, path, "item")

    def _of_members(self, expected: Any, actual: Any, path: str, noun: str) -> str | None:
        """Of a set or a dict that has all that it should."""
        own = {member: member for member in expected}
        for member in actual:
            if member not in own:
                return sentence(path, f"no {noun} {show(member)}")
            if self.strict and not self.same(own[member], member):
                return sentence(path, f"the {noun} {show(own[member])}, got {show(member)}")
        return None

    def _of_scalars(self, expected: Any, actual: Any, path: str) -> str | None:
        if isinstance(expected, Opaque):
            raise Incomparable(f"{_kind(expected).capitalize()} cannot be compared.")
        numbers = isinstance(expected, Number) and isinstance(actual, Number)
        if numbers and not (self.strict and type(expected) is not type(actual)):
            agree = self._close(expected, actual)
        elif _kind(expected) != _kind(actual) and not isinstance(expected, bytes | bytearray):
            return sentence(path, f"{_kind(expected)}, got {_kind(actual)}")
        else:
            agree = _equal(expected, actual)
        if agree:
            return None
        if isinstance(expected, str) and isinstance(actual, str):
            return text_difference(expected, actual, path)
        return sentence(path, f"{cut(show(expected), 200)}, got {cut(show(actual), 200)}") if path else ""

    def _close(self, expected: Any, actual: Any) -> bool:
        inexact = isinstance(expected, float | complex)
        if not inexact and (not isinstance(actual, float) or actual.is_integer()):
            return _equal(expected, actual)
        relative, absolute = self.tolerance.bounds(self.tolerance.precision(expected, actual))
        try:
            want, got = complex(expected), complex(actual)
            if cmath.isnan(want) and cmath.isnan(got):
                return True
            # 2.9999999999999996 may stand for 3, but never so far that another whole number would
            return cmath.isclose(want, got, rel_tol=relative, abs_tol=absolute) and (inexact or abs(want - got) < 0.5)
        except (ArithmeticError, ValueError, TypeError):
            return False


def text_difference(expected: str, actual: str, path: str = "") -> str:
    start = max(0, len(os.path.commonprefix([expected, actual])) - 15)
    want, got = (ascii(text[start : start + 40]) for text in (expected, actual))
    return sentence(path, f"{want}, got {got}" + (f", from character {start + 1}" if start else ""))


def single(value: Any) -> Any:
    """A numpy scalar, or an array or tensor that holds one value, as that value. Anything else as it is."""
    plain: Any = value.plain() if isinstance(value, Content) else value
    if is_array(plain) and plain.size == 1:
        return scalar(plain.ravel()[0])
    return scalar(value)


def rows_of(value: Any, count: int) -> list[Any] | None:
    """The items of a list, an array, a Series or the like, if it has so many."""
    plain: Any = value.plain() if isinstance(value, Content) else value
    if isinstance(plain, list | tuple) or (is_array(plain) and plain.ndim):
        return list(_rows(plain)) if len(plain) == count else None
    return None


def walk(value: object) -> Iterator[Any]:
    """The value and all that it holds, apart from bare numbers and text."""
    level = [value]
    while level := [item for item in level if type(item) not in _BARE]:
        yield from level
        level = list(chain.from_iterable(map(_inner, level)))


def first_opaque(value: object) -> Opaque | None:
    return next((item for item in walk(value) if isinstance(item, Opaque)), None)


def zeros_like(value: Any) -> Any:
    """The value with 0 for each float in it."""
    if is_array(value) and value.dtype.kind in "fc":
        zeros = value.copy()
        zeros.fill(0)
        return zeros
    if isinstance(scalar(value), float | complex):
        return type(value)(0)
    if isinstance(value, Content):
        return value.with_inner(list(map(zeros_like, value.inner())))
    if isinstance(value, dict):
        return {key: zeros_like(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(zeros_like, value))
    return value


def _inner(value: Any) -> Iterable[Any]:
    if isinstance(value, dict):
        return chain(value, value.values())
    if isinstance(value, Content):
        return value.inner()
    if is_array(value):
        return value.ravel().tolist() if value.dtype.kind == "O" else ()
    return value if isinstance(value, list | tuple | set | frozenset) else ()


def _plainly_equal(expected: object, actual: object) -> bool:
    return type(expected) in _BARE and type(actual) is type(expected) and expected == actual


def _alike(expected: Any, actual: Any) -> tuple[Any, Any]:
    """Both in the plainest forms that they can be compared in."""
    if isinstance(expected, Content) and expected.is_plain:
        expected = expected.plain()
    if isinstance(actual, Content) and not isinstance(expected, Content):
        if isinstance(expected, Named) and isinstance(actual, Record):
            return Record(expected.kind, expected.fields), actual
        actual = actual.plain()
    return scalar(expected), scalar(actual)


def _rows(value: Any) -> Any:
    if not is_array(value):
        return value
    return arrays.items(value) if value.ndim == 1 else list(value)


def _sequence(value: object) -> type | None:
    return list if isinstance(value, list) else tuple if isinstance(value, tuple) else None


def _equal(expected: Any, actual: Any) -> bool:
    try:
        return bool(expected == actual)
    except (ArithmeticError, ValueError, TypeError):
        return False


def _kind(value: object) -> str:
    if value is None:
        return "None"
    name = value.kind if isinstance(value, Opaque | Content | Named) else type(value).__name__
    name = "array" if name == "ndarray" else cut(name, 100)
    return f"{'an' if name[:1].lower() in 'aeiou' else 'a'} {name}"
