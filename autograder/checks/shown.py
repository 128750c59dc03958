"""What a transcript shows as a result, read as a value: a literal, or what numpy and PyTorch print."""

import ast
import functools
import re
from typing import Any, NamedTuple

from ..values.tolerance import Tolerance

_GRAD_FN = re.compile(r",\s*grad_fn=<\w+>")
_NUMBER = re.compile(r"\d\.(\d*)(e[-+]?\d+)?")
_CONSTANTS = {"nan": float("nan"), "inf": float("inf"), "True_": True, "False_": False}
_SCALAR_TYPE = re.compile(r"(u?int|float|complex)\d+|str_|bytes_")
_LONG_FLOAT = re.compile(r"(?<![\w.'])-?\d{1,20}\.\d{10,20}(e[-+]\d\d)?(?![\w'])")
_TYPE_OR_ZONE = re.compile(r"(?<=dtype: )(?:int|float|bool|category|datetime|timedelta)|(?<=:\d\d)[-+]\d\d:\d\d")
_WRAPPED_SCALAR = re.compile(r"\bnp\.(?:(?:(?:u?int|float)\d+|str_)\(([^()]{1,200})\)|(True|False)_)")
_TEXT_DTYPE = re.compile(r"(?:(?<=dtype: )|(?<=dtype='))str\b")
_TIME_UNIT = re.compile(r"64\[[mu]?s")
_HALF = 0.51  # of the last digit, and a little more for a value that lies on the boundary


class Shown(NamedTuple):
    value: object
    is_literal: bool
    digits: int = 0  # the most after the point, in any of its arrays
    scientific: bool = False

    @property
    def rounding(self) -> Tolerance:
        """How far a value may lie from what is shown of it."""
        gap = _HALF * 10.0**-self.digits
        return Tolerance(gap, 0) if self.scientific else Tolerance(0, gap)


@functools.lru_cache(maxsize=4096)
def read(text: str) -> Shown | None:
    text = _GRAD_FN.sub("", text)
    try:
        (statement,) = ast.parse(text).body
        if not isinstance(statement, ast.Expr):
            return None
        value = _value(statement.value)
    except (ValueError, SyntaxError, TypeError, ArithmeticError, MemoryError, RecursionError):
        return None
    nodes = list(ast.walk(statement))
    names = [_name(node) for node in nodes if isinstance(node, ast.Name | ast.Attribute)]
    in_arrays = "".join(ast.get_source_segment(text, node) or "" for node in nodes if _is_array(node))
    numbers = _NUMBER.findall(in_arrays)
    digits = max((len(decimals) for decimals, _ in numbers), default=0)
    return Shown(value, set(names) <= {"set"}, digits, any(exponent for _, exponent in numbers))


def same_form(expected: str, actual: str, of_library: bool) -> bool:
    """Whether the reprs of two equal values differ only in what no assignment is about.

    That is the last digits of a float and the order in a dict or a set; for a library's value, all but its kind of
    dtype and its time zone.
    """
    if of_library:
        return set(_TYPE_OR_ZONE.findall(expected.lower())) == set(_TYPE_OR_ZONE.findall(actual.lower()))
    expected, actual = (_LONG_FLOAT.sub(_rounded, text) for text in (expected, actual))
    unordered = "{" in expected and "OrderedDict" not in expected
    return sorted(expected) == sorted(actual) if unordered else expected == actual


def as_once_printed(text: str) -> str:
    """Without the names of types that NumPy 2 and pandas 3 print otherwise than their predecessors."""
    text = _WRAPPED_SCALAR.sub(lambda scalar: scalar[1] or scalar[2], text)
    return _TIME_UNIT.sub("64[ns", _TEXT_DTYPE.sub("object", text))


def _rounded(number: re.Match[str]) -> str:
    return repr(round(float(f"{float(number[0]):.9g}"), 9) + 0.0)


def _name(node: ast.AST) -> str:
    """Without `np.` or `torch.` before it."""
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _is_array(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and _name(node.func) in ("array", "tensor")


def _value(node: ast.expr | None) -> Any:
    match node:
        case ast.List(items):
            return list(map(_value, items))
        case ast.Tuple(items):
            return tuple(map(_value, items))
        case ast.Set(items):
            return set(map(_value, items))
        case ast.Dict(keys, values):
            return dict(zip(map(_value, keys), map(_value, values), strict=True))
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand)
        case ast.Name() | ast.Attribute() if _name(node) in _CONSTANTS:
            return _CONSTANTS[_name(node)]
        case ast.Call(ast.Attribute(attr=kind), [argument], []) if _SCALAR_TYPE.fullmatch(kind):
            return _typed(_value(argument), kind)[()]
        case ast.Call(function, [argument], keywords) if _is_array(node):
            options = {keyword.arg: _name(keyword.value) for keyword in keywords}
            if "shape" in options or "size" in options:  # it is empty, or abbreviated
                raise ValueError
            return _typed(_value(argument), options.get("dtype", "float32" if _name(function) == "tensor" else ""))
    value = ast.literal_eval(node or "?")
    if value is Ellipsis:
        raise ValueError
    return value


def _typed(value: object, kind: str) -> Any:
    """As an array, which keeps how precise its floats are."""
    import numpy

    array = numpy.array(value, dtype=object if kind == "object" else None)
    return array.astype(kind) if kind in ("float16", "float32") and array.dtype.kind == "f" else array
