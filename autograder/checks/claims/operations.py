"""The operators and functions that the judge applies in a claim, each with its own meaning and tolerances."""

import ast
import functools
import math
import operator
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from ...values.arrays import is_array

_MOST_PAIRS = 50_000_000  # that broadcasting may make of an answer and a literal


class Operation(NamedTuple):
    apply: Callable[..., Any]
    wants: str  # what the student's side must be, with {} for the literal
    turned: str = ""  # and where the literal comes first, if that matters


def _of_numpy(name: str) -> Callable[..., Any]:
    def apply(*arguments: object, **options: object) -> Any:
        return functools.reduce(getattr, name.split("."), import_module("numpy"))(*arguments, **options)  # type: ignore[operator]

    return apply


def _asserting(name: str) -> Callable[..., bool]:
    def apply(*arguments: object, **options: object) -> bool:
        try:
            _of_numpy(f"testing.{name}")(*arguments, **options)
        except AssertionError:
            return False
        return True

    return apply


def _assert_equal(first: object, second: object) -> object:
    """nose's and numpy's have one name, and agree wherever both work."""
    if is_array(first) or is_array(second):
        return _asserting("assert_equal")(first, second)
    return first == second


def _over_items(name: str, built_in: Callable[[Any], object]) -> Callable[[Any], object]:
    """A frame crosses as an array with two axes, which Python's own `all` would refuse."""
    return lambda value: _of_numpy(name)(value) if is_array(value) and value.ndim > 1 else built_in(value)


def require_small(*operands: Any) -> None:
    if any(map(is_array, operands)):
        shapes = map(_of_numpy("shape"), operands[:2])
        if math.prod(_of_numpy("broadcast_shapes")(*shapes)) > _MOST_PAIRS:
            raise MemoryError("it is too large to compare")


OPERATORS: dict[type[ast.cmpop], Operation] = {
    ast.Eq: Operation(operator.eq, "{}"),
    ast.NotEq: Operation(operator.ne, "anything but {}"),
    ast.Lt: Operation(operator.lt, "less than {}", "more than {}"),
    ast.LtE: Operation(operator.le, "at most {}", "at least {}"),
    ast.Gt: Operation(operator.gt, "more than {}", "less than {}"),
    ast.GtE: Operation(operator.ge, "at least {}", "at most {}"),
    ast.In: Operation(lambda item, among: item in among, "one of {}"),
    ast.NotIn: Operation(lambda item, among: item not in among, "none of {}"),
}
COMPARISONS = {
    "math.isclose": Operation(math.isclose, "about {}"),
    **{f"np.{name}": Operation(_of_numpy(name), "about {}") for name in ("isclose", "allclose")},
    **{f"np.{name}": Operation(_of_numpy(name), "{}") for name in ("array_equal", "equal")},
}
_TESTING = {"assert_array_equal": "{}", "assert_allclose": "about {}", "assert_array_almost_equal": "about {}"}
ASSERTIONS = {
    **{
        f"{home}{name}": Operation(_asserting(name), _TESTING[name])
        for name in _TESTING
        for home in ("", "np.testing.")
    },
    **{f"{home}assert_equal": Operation(_assert_equal, "{}") for home in ("", "nose.tools.")},
    "np.testing.assert_equal": Operation(_asserting("assert_equal"), "{}"),
    "np.testing.assert_almost_equal": Operation(_asserting("assert_almost_equal"), "about {}"),
}
FUNCTIONS = COMPARISONS | ASSERTIONS
DISTANCES: dict[str, Callable[[Any], object]] = {"abs": abs, "np.abs": _of_numpy("abs")}
# Of one argument. Where that holds the answer, the judge applies them.
SUMMARIES: dict[str, Callable[[Any], object]] = {
    "bool": bool,
    **{function.__name__: _over_items(function.__name__, function) for function in (all, any, sum, max)},
    **{f"np.{name}": _of_numpy(name) for name in ("all", "any", "sum", "max", "mean")},
}
# What those do to pandas' values, whose missing ones they skip.
SKIPPING = {f"np.{name}": _of_numpy(f"nan{name}") for name in ("sum", "max", "mean")}
