"""Deciding a claim with the student's values."""

import ast
import contextlib
import warnings
from collections.abc import Callable
from itertools import pairwise
from operator import methodcaller
from typing import Any, NamedTuple

from ...languages.python.inside.operands import OWN_EQUALITY
from ...values.arrays import is_array
from ...values.base import Incomparable, Opaque
from ...values.compare import Comparison, walk
from ...values.text import cut, show
from ...values.tolerance import Tolerance
from .claim import is_claim
from .literals import dotted, is_literal, value_of
from .operations import (
    DISTANCES,
    FUNCTIONS,
    OPERATORS,
    SKIPPING,
    SUMMARIES,
    Operation,
    require_small,
)

ADVICE = "If a right answer is so too, set `as_written: true`."
_ORDER = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_EXACT = Comparison(Tolerance(0, 0))


class Unmet(NamedTuple):
    expected: str
    actual: str
    detail: str


class _Refused(Exception):
    """An operator cannot take the student's value."""


class Decision:
    """`ask` gives the value of an expression in the student's process, and its traits. Raises Incomparable."""

    def __init__(self, ask: Callable[[str], tuple[object, list[object]]]) -> None:
        self._ask = ask
        self._negated = False
        self._traits: list[object] = []  # of the last value
        self._actual: object = None  # the last value that was asked for
        self._wanted: tuple[str, object] = "{}", True  # and how it was last compared, with what

    def unmet(self, claim: ast.expr, only_bool: bool) -> Unmet | None:
        """With `only_bool`, an array that holds one True will not do."""
        try:
            result = self._value(claim)
            if not (only_bool and is_array(result) and result.ndim) and self._apply(bool, result):
                return None
            detail = self._difference()
        except _Refused as refusal:
            detail = f"It cannot be compared with that: {cut(str(refusal), 200)}"
        if "masked" in self._traits:
            raise Incomparable(f"The answer has missing values, which only its own library can compare. {ADVICE}")
        wants, literal = self._wanted
        return Unmet(wants.format(show(literal)), show(self._actual), detail)

    def _difference(self) -> str:
        with contextlib.suppress(Incomparable):
            if self._wanted[0] == "{}":
                return _EXACT.difference(self._wanted[1], self._actual) or ""
        return ""

    def _value(self, node: ast.expr) -> Any:
        if is_literal(node):
            return value_of(node)
        if not is_claim(node):
            return self._asked(ast.unparse(node))
        match node:
            case ast.Compare():
                return self._chain(node)
            case ast.BoolOp(operator, parts):
                combine = all if isinstance(operator, ast.And) else any
                return combine(map(self._truth, parts))
            case ast.UnaryOp(_, inner):
                self._negated ^= True
                truth = self._truth(inner)
                self._negated ^= True
                return not truth
            case ast.Call(ast.Attribute(inner, method), []):
                value = self._value(inner)
                by_column = "pandas" in self._traits and is_array(value) and value.ndim == 2
                return self._apply(methodcaller(method, *[0] * by_column), value)
        assert isinstance(node, ast.Call)
        return self._call(node)

    def _call(self, node: ast.Call) -> Any:
        name, first = dotted(node.func), node.args[0]
        if name in SUMMARIES:
            value = self._value(first)
            return self._apply((SKIPPING if "pandas" in self._traits else {}).get(name, SUMMARIES[name]), value)
        if name in DISTANCES:
            assert isinstance(first, ast.BinOp)
            distance = Operation(lambda left, right: DISTANCES[name](left - right), "about {}")
            return self._compare(distance, [first.left, first.right], self._value(first.left), self._value(first.right))
        options = {str(keyword.arg): value_of(keyword.value) for keyword in node.keywords}
        return self._compare(FUNCTIONS[name], node.args, *map(self._value, node.args), **options)

    def _chain(self, node: ast.Compare) -> Any:
        left, result = self._value(node.left), True
        for operator, sides in zip(node.ops, pairwise([node.left, *node.comparators]), strict=True):
            if not self._apply(bool, result):
                break
            right = self._value(sides[1])
            if isinstance(operator, _ORDER) and "own order" in self._traits:
                raise Incomparable(f"Only pandas knows the order of the answer's values. {ADVICE}")
            result, left = self._compare(OPERATORS[type(operator)], list(sides), left, right), right
        return result

    def _compare(self, operation: Operation, sides: list[ast.expr], *values: Any, **options: Any) -> Any:
        literal_first = is_literal(sides[0])
        if not is_claim(sides[literal_first]):  # in `abs(x - 3) < 0.1`, it is the 3 that was expected
            wants = operation.turned if literal_first and operation.turned else operation.wants
            self._wanted = f"not {wants}" if self._negated else wants, values[not literal_first]
        with contextlib.suppress(ValueError):  # shapes that do not fit are the operation's own business
            self._apply(require_small, *values, errors=(MemoryError,))
        return self._apply(operation.apply, *values, **options)

    def _truth(self, node: ast.expr) -> bool:
        if is_claim(node) or is_literal(node):
            return bool(self._apply(bool, self._value(node)))
        self._wanted = "{}", not self._negated
        return self._asked(f"not not ({ast.unparse(node)})") is True

    def _asked(self, source: str) -> object:
        value, self._traits = self._ask(source)
        self._actual = value
        if any(isinstance(part, Opaque) and part.kind == OWN_EQUALITY for part in walk(value)):
            raise Incomparable(f"`{source}` gives {OWN_EQUALITY}. {ADVICE}")
        return value

    @staticmethod
    def _apply(function: Callable[..., Any], *values: object, errors: Any = Exception, **options: object) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return function(*values, **options)
        except errors as error:
            raise _Refused(error) from None
