"""Small changes to the reference: an operator, a bound, a constant, a dropped statement."""

import ast
import copy
from collections.abc import Iterator
from typing import Any, NamedTuple

from .code import Definition, Trees, functions

_SWAPS: dict[type, tuple[type, ...]] = {
    **{ast.Lt: (ast.LtE, ast.Gt), ast.LtE: (ast.Lt, ast.GtE), ast.Gt: (ast.GtE, ast.Lt), ast.GtE: (ast.Gt, ast.LtE)},
    **{ast.Eq: (ast.NotEq,), ast.NotEq: (ast.Eq,), ast.In: (ast.NotIn,), ast.NotIn: (ast.In,)},
    **{ast.Is: (ast.IsNot,), ast.IsNot: (ast.Is,), ast.And: (ast.Or,), ast.Or: (ast.And,)},
    **{ast.Add: (ast.Sub,), ast.Sub: (ast.Add,), ast.Mult: (ast.Add,), ast.Pow: (ast.Mult,), ast.MatMult: (ast.Mult,)},
    **{ast.Div: (ast.FloorDiv, ast.Mult), ast.FloorDiv: (ast.Div,), ast.Mod: (ast.FloorDiv,)},
    **{ast.BitAnd: (ast.BitOr,), ast.BitOr: (ast.BitAnd,), ast.LShift: (ast.RShift,), ast.RShift: (ast.LShift,)},
}
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
_DROPPED = (ast.Expr, ast.Assign, ast.AugAssign, ast.Delete, ast.Raise, ast.Break, ast.Continue)
_LONG = 60  # characters of code


class Change(NamedTuple):
    file: str
    line: int
    text: str  # as in "`a < b` to `a <= b`"
    function: int | None  # the number of the one that it is in
    path: tuple[tuple[str, int | None], ...]  # the fields and positions that lead to the node
    new: ast.AST

    def apply(self, trees: Trees) -> None:
        holder: Any = trees[self.file]
        *way, (field, position) = self.path
        for name, at in way:
            holder = getattr(holder, name) if at is None else getattr(holder, name)[at]
        if position is None:
            setattr(holder, field, copy.deepcopy(self.new))
        else:
            getattr(holder, field)[position] = copy.deepcopy(self.new)


class _Place(NamedTuple):
    node: ast.AST
    parent: ast.AST
    path: tuple[tuple[str, int | None], ...]
    function: int | None


def changes(trees: Trees, with_main: bool) -> list[Change]:
    """In the order of the source. What stands under the main guard counts only `with_main`."""
    numbers: dict[ast.AST, int] = {function.node: number for number, function in enumerate(functions(trees))}
    found = []
    for file, tree in trees.items():
        waiting = [_Place(tree, tree, (), None)]
        while waiting:
            place = waiting.pop()
            for new in _others(place):
                line = getattr(place.node, "lineno", 0)
                found.append(Change(file, line, _described(place, new), place.function, place.path, new))
            waiting += reversed(list(_inner(place, numbers, with_main)))
    return found


def _inner(place: _Place, numbers: dict[ast.AST, int], with_main: bool) -> Iterator[_Place]:
    node = place.node
    if isinstance(node, ast.Raise | ast.Assert) or (_is_main_guard(node) and not with_main):
        return
    for name, field in ast.iter_fields(node):
        if name in ("annotation", "returns", "decorator_list", "pattern") or (name == "test" and _is_main_guard(node)):
            continue
        function = numbers[node] if isinstance(node, Definition) and name == "body" else place.function
        for at, child in enumerate(field) if isinstance(field, list) else [(None, field)]:
            if isinstance(child, ast.AST):
                yield _Place(child, node, (*place.path, (name, at)), function)


def _is_main_guard(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'"


def _others(place: _Place) -> Iterator[ast.AST]:
    node = place.node
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        yield from (_with(node, op=other()) for other in _SWAPS.get(type(node.op), ()))
    match node:
        case ast.Compare(ops=operators):
            for at, operator in enumerate(operators):
                for other in _SWAPS[type(operator)]:
                    yield _with(node, ops=[*operators[:at], other(), *operators[at + 1 :]])
        case ast.BoolOp(values=values):
            for at in range(len(values)):
                rest = values[:at] + values[at + 1 :]
                yield _with(node, values=rest) if rest[1:] else rest[0]
        case ast.UnaryOp(ast.Not() | ast.USub(), operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield ast.Constant(value + 1)
            yield ast.Constant(value - 1) if value >= 1 else ast.UnaryOp(ast.USub(), ast.Constant(1 - value))
        case ast.Constant(str(text)) if isinstance(place.parent, ast.Return | ast.Compare | ast.IfExp):
            yield ast.Constant(f"{text}?")
        case ast.Name(name, ast.Load()) if name in _OPPOSITES and place.path[-1][0] == "func":
            yield ast.Name(_OPPOSITES[name], ast.Load())
        case ast.Expr(ast.Constant()):
            pass
        case ast.If(orelse=[]) if not _is_main_guard(node):
            yield ast.Pass()
        case _ if isinstance(node, _DROPPED) and not isinstance(place.parent, ast.Module | ast.ClassDef):
            is_all_of_an_if = isinstance(place.parent, ast.If) and place.parent.body == [node]
            yield from () if is_all_of_an_if and not getattr(place.parent, "orelse", ()) else [ast.Pass()]


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _described(place: _Place, new: ast.AST) -> str:
    if isinstance(new, ast.Pass):
        return f"drop `{_brief(place.node)}`"
    around = f" in `{_brief(place.parent)}`" if isinstance(place.node, ast.Constant | ast.Name) else ""
    return f"`{_brief(place.node)}` to `{_brief(new)}`{around}"


def _brief(node: ast.AST) -> str:
    line = ast.unparse(node).partition("\n")[0]
    return line if len(line) <= _LONG else f"{line[:_LONG]}…"
