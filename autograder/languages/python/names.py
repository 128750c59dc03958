"""Which names in a test's code are the test's own, as the reference solution shows."""

import ast
import builtins
import functools
import symtable
from collections.abc import Iterator, Mapping
from typing import NamedTuple

BUILT_IN = "builtins"


class Names(NamedTuple):
    """What a solution's files bind at their top level."""

    defined: set[str]
    modules: dict[str, str]  # by `import`: the module that it names
    borrowed: dict[str, str]  # by `from ... import`: the statement that does it
    star: str  # an `import *` that may have bound anything else


def names_in(files: Mapping[str, bytes], own_modules: set[str]) -> Names:
    """What is imported from `own_modules`, or by a relative import, is the solution's own work."""
    defined: set[str] = set()
    modules: dict[str, str] = {}
    borrowed: dict[str, str] = {}
    star = ""
    for source in files.values():
        try:
            tree = ast.parse(source)
            tree.body = [node for node in tree.body if not _is_main_guard(node)]
            symbols = symtable.symtable(ast.unparse(tree), "", "exec").get_symbols()
        except (SyntaxError, ValueError):  # running it will say so
            continue
        bound = {symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()}
        defined |= {symbol.get_name() for symbol in symbols if symbol.is_assigned()}
        for name, module, statement in _imports(tree):
            if name == "*" and (not star or module.partition(".")[0] not in {"", *own_modules}):
                star = statement
            if name not in bound:
                continue
            if not module or module.partition(".")[0] in own_modules:
                defined.add(name)
            elif statement:
                borrowed[name] = statement
            else:
                modules[name] = module
    return Names(defined, modules, borrowed, star)


def _is_main_guard(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and not node.orelse and ast.unparse(node.test) == "__name__ == '__main__'"


def _imports(tree: ast.AST) -> Iterator[tuple[str, str, str]]:
    """Each name that is imported, its module, and the statement if the name is not that module's."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield alias.asname or alias.name.partition(".")[0], alias.name, ""
        elif isinstance(node, ast.ImportFrom):
            module = "" if node.level else node.module or ""
            for alias in node.names:
                yield alias.asname or alias.name, module, f"from {module} import {ast.unparse(alias)}"


def owned_by_tests(reference: Names, wanted: set[str]) -> dict[str, str]:
    """The names that are never the student's, each with BUILT_IN or, if it is `wanted`, the module that it is."""
    modules = {name: module for name, module in reference.modules.items() if name in wanted}
    theirs = reference.defined | reference.borrowed.keys()
    owned = {} if reference.star else {name: BUILT_IN for name in vars(builtins) if not name.startswith("_")}
    return {name: home for name, home in (owned | modules).items() if name not in theirs}


@functools.lru_cache(maxsize=4096)
def used(code: str) -> frozenset[str]:
    return frozenset(node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name))


def called(code: str) -> set[str]:
    calls = (node.func for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call))
    return {function.id for function in calls if isinstance(function, ast.Name)}


def unbound(code: str) -> set[str]:
    """The names that code uses without setting them anywhere."""
    bound = {"_"}
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name) | ast.FunctionDef(name) | ast.ClassDef(name):
                bound.add(name)
            case ast.alias(name, alias):
                bound.add(alias or name.partition(".")[0])
    return set(used(code)) - bound
