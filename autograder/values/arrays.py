"""numpy's arrays and scalars. They travel as bytes, and numpy compares them."""

import operator
import re
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from .base import ValueType, check_count, require, sentence
from .text import cut, show

_KINDS = "biufcSUmM"  # of dtype: those whose bytes hold no address
_NUMBERS = "biufc"
_CODE = re.compile(
    rf"[<>|][{_KINDS}][1-9]\d{{0,8}}(\[([1-9]\d{{0,5}})?[A-Za-z]{{1,2}}\])?", re.A
)  # numpy dies of `M8[0s]`


def is_array(value: object) -> bool:
    return type(value).__name__ == "ndarray"


def require_array(value: Any, dimensions: int, kinds: str = _KINDS + "O") -> None:
    if not is_array(value) or value.ndim != dimensions or value.dtype.kind not in kinds:
        raise TypeError


def scalar(value: Any) -> Any:
    """A numpy scalar, or an array without axes, as Python's. Any other value as it is."""
    if type(value).__module__ != "numpy" or value.ndim:
        return value
    if value.dtype.kind in "mM":  # in nanoseconds it would be a bare integer
        value = value.astype(f"{value.dtype.kind}8[us]")
    if value.dtype.kind in "fc" and value.dtype.name not in ("float64", "complex128"):
        value = value.astype(complex if value.dtype.kind == "c" else float)
    return value.item()


def _parts(value: Any) -> list[object]:
    if hasattr(value, "mask"):  # what is masked counts as missing
        return ["O", value.shape, value.ravel().tolist()]
    is_scalar = not hasattr(value, "__setitem__")
    if value.dtype.kind in "OT" or (value.dtype.names and not is_scalar):  # T is text of any length
        return ["O", value.shape, value.ravel().tolist() if value.ndim else [value.item()]]
    if value.dtype.kind not in _KINDS or not value.dtype.itemsize:
        raise TypeError
    return [value.dtype.str, None if is_scalar else value.shape, value.tobytes()]


def _build(code: str, shape: tuple[int, ...] | None, body: Any) -> object:
    flat = _flat(code, body)
    if shape is None:
        return flat[0]
    require(tuple, shape)
    array = flat.reshape(shape)
    check_count(sum(accumulate(array.shape[:-1], operator.mul)))  # as lists, its rows would be so many
    check_count(array.size // 4)
    return array


def _flat(code: str, body: Any) -> Any:
    import numpy

    require(str, code)
    if code == "O":
        require(list, body)
        return numpy.fromiter(body, dtype=object)
    if not _CODE.fullmatch(code):
        raise TypeError
    flat = numpy.frombuffer(body, code).copy()
    if flat.dtype.kind == "U" and flat.size and flat.view(code[0] + "u4").max() > 0x10FFFF:
        raise TypeError
    return flat


def unlike(expected: Any, actual: Any, comparison: Any) -> Any:
    """The flat positions at which two arrays of one shape differ."""
    import numpy

    expected, actual = expected.ravel(), actual.ravel()
    kinds = {expected.dtype.kind, actual.dtype.kind}
    if kinds <= set(_NUMBERS):
        return _unlike_numbers(expected, actual, comparison.tolerance)
    if kinds in ({"U"}, {"S"}):
        return numpy.flatnonzero(expected != actual)
    inner = comparison.for_items_of(expected, actual)
    pairs = zip(items(expected), items(actual), strict=True)
    return numpy.flatnonzero([not inner.same(want, got) for want, got in pairs])


def items(flat: Any) -> list[Any]:
    """Those of an array with one axis, as Python's values."""
    if flat.dtype.kind in "mM":
        flat = flat.astype(f"{flat.dtype.kind}8[us]")
    found: list[Any] = flat.tolist()
    return found


def _unlike_numbers(expected: Any, actual: Any, tolerance: Any) -> Any:
    import numpy

    unequal = expected != actual
    if not unequal.any() or not {expected.dtype.kind, actual.dtype.kind} & set("fc"):
        return numpy.flatnonzero(unequal)
    relative, absolute = tolerance.bounds(tolerance.precision(expected, actual))
    wide = numpy.result_type(expected, actual, float)
    want, got = expected.astype(wide, copy=False), actual.astype(wide, copy=False)
    with numpy.errstate(all="ignore"):
        gap = numpy.abs(want - got)
        suspects = numpy.flatnonzero(unequal & ~(gap <= absolute))
        want, got, gap = want[suspects], got[suspects], gap[suspects]
        close = numpy.isfinite(gap) & (gap <= relative * numpy.maximum(abs(want), abs(got)))
    if expected.dtype.kind in "biu":  # 2.9999999999999996 may stand for 3, but no other whole number may
        close &= gap < 0.5
    return suspects[~(close | (numpy.isnan(want) & numpy.isnan(got)))]


def first_of(positions: Any, size: int, want: object, got: object, place: str) -> str:
    """A sentence on the first of the values that differ."""
    shown = f"{cut(show(want), 200)}, got {cut(show(got), 200)}"
    others = f" {len(positions):,} of {size:,} values differ." if size > 1 else ""
    return sentence(place, shown) + others


def difference(expected: Any, actual: Any, comparison: Any, place: Callable[[int], str]) -> str | None:
    """Of two arrays of one shape. `place` names a flat position."""
    positions = unlike(expected, actual, comparison)
    if not len(positions):
        return None
    at = int(positions[0])
    return first_of(positions, expected.size, _cell(expected, at), _cell(actual, at), place(at))


def _cell(array: Any, at: int) -> object:
    value = array.ravel()[at]
    return float(str(value)) if array.dtype.kind == "f" else scalar(value)  # with no more digits than it has


def array_difference(expected: Any, actual: Any, comparison: Any, path: str) -> str | None:
    import numpy

    if expected.shape != actual.shape:
        return sentence(path, f"the shape {expected.shape}, got {actual.shape}")

    def place(at: int) -> str:
        return f"{path}[{', '.join(map(str, numpy.unravel_index(at, expected.shape)))}]"

    return difference(expected, actual, comparison, place)


ARRAY = ValueType("array", ("numpy.ndarray", "numpy.generic"), _parts, _build)
