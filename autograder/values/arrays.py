"""numpy's arrays and scalars."""

import math
from typing import Any

from .base import ValueType, check_count, require

_KINDS = "biufcSUmM"  # of dtype: those whose bytes hold no address


def _parts(value: Any) -> list[object]:
    if value.dtype.kind == "O":
        return ["O", value.shape, value.ravel().tolist()]
    if value.dtype.kind not in _KINDS or not value.dtype.itemsize or hasattr(value, "mask"):
        raise TypeError
    is_scalar = not hasattr(value, "__setitem__")
    return [value.dtype.str, None if is_scalar else value.shape, value.tobytes()]


def _build(code: str, shape: tuple[int, ...] | None, body: Any) -> object:
    flat = _flat(code, body)
    if shape is None:
        return flat[0]
    require(tuple, shape)
    array = flat.reshape(shape)
    cells = math.prod(size or 1 for size in array.shape)
    check_count(cells // 4 if array.size else cells)
    return array


def _flat(code: str, body: Any) -> Any:
    import numpy

    require(str, code)
    if code == "O":
        require(list, body)
        return numpy.fromiter(body, dtype=object)
    if len(code) >= 20 or "," in code or numpy.dtype(code).kind not in _KINDS:
        raise TypeError
    flat = numpy.frombuffer(body, code).copy()
    if flat.dtype.kind == "U" and flat.size and flat.view(code[0] + "u4").max() > 0x10FFFF:
        raise TypeError
    return flat


ARRAY = ValueType("array", ("numpy.ndarray", "numpy.generic"), _parts, _build, plain=lambda value: value.tolist())
