"""A value as its `==` with a literal would see it, in types that cross the wall whole."""

import enum
import numbers
import sys
from collections import abc, deque
from typing import Any

from ....values.base import MAX_DEPTH, BadValue, Opaque, package_of
from ....values.text import text_of
from . import interpreter

OWN_EQUALITY = "an object with its own =="  # the kind of an Opaque that only the student's process could compare
_WHOLE = {type(None), bool, int, float, complex, str, bytes, bytearray, range}
_BASES = (int, float, str, bytes)


def evaluate(*code: Any) -> object:
    """The value, and words for what it was that makes a difference to comparing it."""
    value = interpreter.run(*code, {})  # type: ignore[call-arg]
    return [_operand(list(value) if isinstance(value, deque) else value, 0), _traits(value)]


def _traits(value: Any) -> list[str]:
    if isinstance(value, deque):
        return ["deque"]
    if package_of(type(value)) == "numpy" and hasattr(value, "mask"):
        return ["masked"] * bool(value.mask.any())
    if package_of(type(value)) != "pandas" or not hasattr(value, "isna") or not hasattr(value, "shape"):
        return []
    if type(value).__name__ == "MultiIndex":
        return []
    kinds = list(value.dtypes) if value.ndim == 2 else [value.dtype]
    has_gaps = bool(value.isna().any(axis=None)) if value.ndim == 2 else bool(value.isna().any())
    traits = ["pandas"]
    traits += ["masked"] * (has_gaps and any(repr(getattr(kind, "na_value", "")) == "<NA>" for kind in kinds))
    traits += ["own order"] * any(getattr(kind, "ordered", has_gaps and kind.kind == "O") for kind in kinds)
    return traits


def _operand(value: Any, depth: int) -> Any:
    kind = type(value)
    if kind in _WHOLE or kind.__name__ in ("Fraction", "Decimal"):
        return value
    if depth > MAX_DEPTH:
        raise BadValue("it is nested too deep, or contains itself")
    if package_of(kind) == "numpy" and hasattr(value, "shape") and getattr(value, "dtype", "O") != "O":
        return value.data if hasattr(value, "mask") else value
    if isinstance(value, _BASES):
        base: Any = next(base for base in _BASES if isinstance(value, base))
        return base.__getnewargs__(value)[0]
    if isinstance(value, list | tuple):
        items = [_operand(item, depth + 1) for item in value]
        return items if isinstance(value, list) else tuple(items)
    if hasattr(kind, "__array__"):
        return _array(value, depth)
    if isinstance(value, abc.Mapping):
        return {_operand(key, depth + 1): _operand(item, depth + 1) for key, item in value.items()}
    if isinstance(value, abc.Set):
        return frozenset(_operand(item, depth + 1) for item in value)
    if isinstance(value, numbers.Real) or getattr(value, "is_Number", None) is True:  # the second is sympy's
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    return Opaque(OWN_EQUALITY if _has_own_equality(value) else kind.__name__, text_of(value))


def _array(value: Any, depth: int) -> Any:
    import numpy

    if hasattr(value, "detach"):
        value = value.detach().float() if "bfloat16" in str(value.dtype) else value.detach()
    array = numpy.asarray(value)
    if array.dtype.kind in "mM" or type(value).__name__ == "MultiIndex":  # which pandas compares with text, or tuples
        return Opaque(OWN_EQUALITY, text_of(value))
    if array.dtype.kind != "O":
        return array
    return numpy.fromiter((_operand(item, depth + 1) for item in array.flat), object).reshape(array.shape)


def _has_own_equality(value: object) -> bool:
    """Whether it might equal a literal all the same."""
    kind = type(value)
    if hasattr(kind, "__dataclass_fields__") or isinstance(value, enum.Enum) or kind.__eq__ is object.__eq__:
        return False
    owner = package_of(kind)
    return kind.__name__ in ("UserList", "Period") or not (owner in sys.stdlib_module_names or owner == "pandas")
