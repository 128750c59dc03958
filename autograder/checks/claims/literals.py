"""The expressions in a test that stand for one value whatever the student wrote."""

import ast
import math
from importlib import import_module
from typing import Any

_PLAIN = (ast.List, ast.Tuple, ast.Set, ast.Dict, ast.UnaryOp, ast.BinOp)
_MAKERS = {maker.__name__: maker for maker in (set, frozenset, list, tuple, sorted, range, float, int)}
_OF_NUMPY = {"array", "arange", "zeros", "ones", "sqrt", "nan", "inf", "pi", "e"}
_OF_MATH = {"sqrt", "nan", "inf", "pi", "e"}


def dotted(node: ast.expr) -> str:
    """Such as `np.isclose`, with `np` for `numpy`. Empty for anything but a name with dots."""
    if isinstance(node, ast.Name):
        return "np" if node.id == "numpy" else node.id
    if isinstance(node, ast.Attribute) and (owner := dotted(node.value)):
        return f"{owner}.{node.attr}"
    return ""


def is_literal(node: ast.expr) -> bool:
    if isinstance(node, ast.Constant):
        return node.value is not Ellipsis  # which stands for work not yet done
    if isinstance(node, _PLAIN):
        return all(is_literal(part) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))
    if isinstance(node, ast.Call):
        is_maker = dotted(node.func) in _MAKERS or _is_of_library(node.func)
        return is_maker and not node.keywords and all(map(is_literal, node.args))
    return _is_of_library(node)


def _is_of_library(node: ast.expr) -> bool:
    library, _, name = dotted(node).partition(".")
    return name in {"np": _OF_NUMPY, "math": _OF_MATH}.get(library, ())


def value_of(node: ast.expr) -> Any:
    """For a node that `is_literal`."""
    if isinstance(node, ast.Constant):
        return node.value
    names: dict[str, object] = {"__builtins__": _MAKERS, "math": math}
    if any(isinstance(part, ast.Name) and dotted(part) == "np" for part in ast.walk(node)):
        names["np"] = names["numpy"] = import_module("numpy")
    return eval(compile(ast.Expression(node), "<test>", "eval"), names)
