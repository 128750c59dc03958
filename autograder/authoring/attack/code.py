"""The reference as syntax trees, and solutions that are written from those."""

import ast
import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...assignment.assignment import Assignment
from ...checks.student_tests.check import StudentTests
from ...formats.files import Files
from .inside import watch

Trees = dict[str, ast.Module]
Definition = ast.FunctionDef | ast.AsyncFunctionDef
_WATCH = "_autograder_watch"


class Function(NamedTuple):
    file: str
    node: Definition
    parent: ast.AST

    @property
    def parameters(self) -> list[str]:
        """The positional ones that a caller gives."""
        names = [argument.arg for argument in (*self.node.args.posonlyargs, *self.node.args.args)]
        is_static = any(getattr(decorator, "id", "") == "staticmethod" for decorator in self.node.decorator_list)
        return names[1:] if isinstance(self.parent, ast.ClassDef) and not is_static else names


class ReferenceCode:
    """The reference's Python files that students hand in, other than their tests."""

    def __init__(self, assignment: Assignment) -> None:
        self.files = assignment.reference
        checks = [item.test.check for item in assignment.items.values()]
        tests = {check.tests for check in checks if isinstance(check, StudentTests)}
        self.names = []
        for name in assignment.files_in(self.files):
            if name.endswith(".py") and name in self.files and name not in tests and name not in assignment.provided:
                with contextlib.suppress(SyntaxError, ValueError):  # then no test imports it
                    ast.parse(self.files[name])
                    self.names.append(name)

    def trees(self) -> Trees:
        """New ones, to be changed."""
        return {name: ast.parse(self.files[name]) for name in self.names}

    def written(self, trees: Trees) -> Files:
        texts = {name: ast.unparse(ast.fix_missing_locations(tree)).encode() for name, tree in trees.items()}
        return self.files | texts | {f"{_WATCH}.py": Path(watch.__file__).read_bytes()}


def functions(trees: Trees) -> list[Function]:
    """In an order that numbers them alike in every copy."""
    pairs = ((file, parent) for file, tree in trees.items() for parent in ast.walk(tree))
    return [
        Function(file, node, parent)
        for file, parent in pairs
        for node in ast.iter_child_nodes(parent)
        if isinstance(node, Definition)
    ]


def own_nodes(function: Definition) -> Iterator[ast.AST]:
    """Those of its body, without the functions that it defines."""
    waiting: list[ast.AST] = list(function.body)
    for node in waiting:
        yield node
        if not isinstance(node, Definition):
            waiting += ast.iter_child_nodes(node)


def expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def call_watch(name: str, *arguments: object) -> ast.Call:
    call = expression(f"__import__('{_WATCH}').{name}({', '.join(map(repr, arguments))})")
    assert isinstance(call, ast.Call)
    return call


def count_turns(trees: Trees, most: int) -> None:
    """So that a loop without an end costs a moment, and not the test's time limit."""
    for node in [node for tree in trees.values() for node in ast.walk(tree)]:
        if isinstance(node, ast.While):
            node.test = ast.BoolOp(ast.And(), [call_watch("turn", most), node.test])


def has_docstring(node: ast.AST) -> bool:
    return isinstance(node, Definition | ast.ClassDef | ast.Module) and ast.get_docstring(node) is not None


def plain(text: str) -> ast.expr | None:
    """A repr as code, if it is one of literals and numpy's arrays."""
    try:
        tree = expression(text)
    except (SyntaxError, ValueError):
        return None
    for node in list(ast.walk(tree)):
        match node:
            case ast.Call(ast.Name("array"), [_], []):
                node.func = expression("np.array")
            case ast.Name(name) if name not in ("array", "set"):
                return None
            case ast.Constant(value) if value is Ellipsis:
                return None
    return tree
