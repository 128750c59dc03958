"""Telling which expressions are claims, and which parts of one are sent."""

import ast

from .literals import dotted, is_literal
from .operations import (
    DISTANCES,
    FUNCTIONS,
    OPERATORS,
    SUMMARIES,
)


def is_claim(node: ast.expr) -> bool:
    """Whether it compares something with a literal, in a way that the judge can."""
    match node:
        case ast.Compare(left, operators, others):
            sides = [left, *others]
            known = all(type(operator) in OPERATORS for operator in operators)
            holders = [side for op, side in zip(operators, others, strict=True) if isinstance(op, ast.In | ast.NotIn)]
            return known and all(map(is_literal, holders)) and _has_answer(sides)
        case ast.BoolOp(_, parts):
            return any(map(is_claim, parts))
        case ast.UnaryOp(ast.Not(), inner):
            return is_claim(inner)
        case ast.Call(function, [first, second, *rest], keywords) if dotted(function) in FUNCTIONS:
            options = [*rest, *(keyword.value for keyword in keywords)]
            named = all(keyword.arg for keyword in keywords) and not (options and dotted(function).endswith("t_equal"))
            return named and all(map(is_literal, options)) and _has_answer([first, second])
        case ast.Call(function, [ast.BinOp(left, ast.Sub(), right)], []) if dotted(function) in DISTANCES:
            return _has_answer([left, right])
        case ast.Call(function, [inner], []) if dotted(function) in SUMMARIES:
            return is_claim(inner)
        case ast.Call(ast.Attribute(inner, "all" | "any"), [], []):
            return is_claim(inner)
    return False


def _has_answer(sides: list[ast.expr]) -> bool:
    """A dtype equals its name, which only the dtype knows."""
    theirs = [side for side in sides if not is_literal(side)]
    unfit = any(isinstance(side, ast.Starred) or ast.unparse(side).endswith(("dtype", "dtypes")) for side in theirs)
    return 0 < len(theirs) < len(sides) and not unfit


def sent_for(node: ast.expr) -> list[ast.expr]:
    """The parts of a claim that the student's process works out."""
    if is_literal(node):
        return []
    if not is_claim(node):
        return [node]
    match node:
        case ast.Call(function, [ast.BinOp(left, _, right)]) if dotted(function) in DISTANCES:
            parts = [left, right]
        case ast.Call(ast.Attribute(inner), []):
            parts = [inner]
        case ast.Call(_, parts):
            pass
        case _:
            parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
    return [sent for part in parts for sent in sent_for(part)]
