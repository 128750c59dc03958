"""Comparing values that have crossed the wall, and saying how they differ."""

import cmath
import operator
import os
from collections.abc import Iterable, Sequence
from itertools import compress
from numbers import Number
from typing import Any

from . import table
from .base import Opaque
from .text import cut, show


def plain(value: Any) -> Any:
    """The built-in value that it stands for, as a numpy scalar or array does."""
    entry = table.type_of(type(value))
    return entry.plain(value) if entry and entry.plain else value


def same(expected: object, actual: object, tolerance: float) -> bool:
    return difference(expected, actual, tolerance) is None


def difference(expected: Any, actual: Any, tolerance: float, path: str = "") -> str | None:
    """Where the two first differ, as a sentence that may be empty; None if they do not.

    Floats agree within `tolerance`, relative or absolute, and NaN agrees with NaN.
    """
    if hasattr(actual, "dtype") or hasattr(expected, "dtype"):  # an array stands for a list or a tuple
        expected, actual = (list(v) if type(v) is tuple else plain(v) for v in (expected, actual))
    at = f"At {path}: e" if path else "E"
    if isinstance(expected, list | tuple) and type(actual) is type(expected):
        for index in _unlike(expected, actual):
            if (found := difference(expected[index], actual[index], tolerance, f"{path}[{index}]")) is not None:
                return found
        return None if len(expected) == len(actual) else f"{at}xpected {len(expected)} items, got {len(actual)}."
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key in expected:
            if key not in actual:
                return f"{at}xpected the key {show(key)}."
            if (found := difference(expected[key], actual[key], tolerance, f"{path}[{show(key)}]")) is not None:
                return found
        return next((f"{at}xpected no key {show(key)}." for key in actual if key not in expected), None)
    if _agree(expected, actual, tolerance):
        return None
    if _kind(expected) != _kind(actual) and not (isinstance(expected, Number) and isinstance(actual, Number)):
        return f"{at}xpected {_kind(expected)}, got {_kind(actual)}."
    if isinstance(expected, str):
        start = max(0, len(os.path.commonprefix([expected, actual])) - 15)
        want, got = (ascii(text[start : start + 40]) for text in (expected, actual))
        return f"{at}xpected {want}, got {got}" + (f", from character {start + 1}." if start else ".")
    return f"{at}xpected {cut(show(expected), 200)}, got {cut(show(actual), 200)}." if path else ""


def _unlike(expected: Sequence[Any], actual: Sequence[Any]) -> Iterable[int]:
    """The positions that need a closer look. In a long, flat list, `!=` rules most out quickly."""
    positions = range(min(len(expected), len(actual)))
    if len(positions) > 50 and {*map(type, actual), *map(type, expected)} <= {int, float, str, bool}:
        return compress(positions, map(operator.ne, expected, actual))
    return positions


def _agree(expected: Any, actual: Any, tolerance: float) -> bool:
    if isinstance(expected, Opaque) and isinstance(actual, Opaque):
        return expected.text == actual.text
    try:
        numbers = isinstance(expected, Number) and isinstance(actual, Number)
        if numbers and isinstance(expected, float | complex):
            want, got = complex(expected), complex(actual)
            both_nan = cmath.isnan(want) and cmath.isnan(got)
            return both_nan or cmath.isclose(want, got, rel_tol=tolerance, abs_tol=tolerance)
        if numbers and isinstance(actual, float) and not actual.is_integer():  # 2.9999999999999996 for 3
            return (
                cmath.isclose(complex(expected), actual, rel_tol=tolerance, abs_tol=tolerance)
                and abs(expected - actual) < 0.5
            )
        return bool(expected == actual)
    except (ArithmeticError, ValueError, TypeError):
        return False


def _kind(value: object) -> str:
    name = value.kind if isinstance(value, Opaque) else type(value).__name__
    return "None" if value is None else f"{'an' if name[:1].lower() in 'aeiou' else 'a'} {cut(name, 100)}"
