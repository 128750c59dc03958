"""Finds where a submission uses what some rules name."""

import ast
import builtins
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from . import calls
from .meanings import FOREIGN, UNKNOWN, Meaning, Program, is_library
from .scopes import COMPREHENSIONS, Instance, Scope, Unit, imported

CONSTRUCTS: dict[str, tuple[type, ...]] = {
    "loops": (ast.For, ast.AsyncFor, ast.While, *COMPREHENSIONS),
    "for": (ast.For, ast.AsyncFor),
    "while": (ast.While,),
    "comprehensions": COMPREHENSIONS,
    "recursion": (),
    "globals": (ast.Global,),
    "imports": (ast.Import, ast.ImportFrom),
    "classes": (ast.ClassDef,),
    "lambda": (ast.Lambda,),
    "if": (ast.If, ast.IfExp),
    "try": (ast.ExceptHandler,),
    "with": (ast.With, ast.AsyncWith),
    "break": (ast.Break,),
    "continue": (ast.Continue,),
    "yield": (ast.Yield, ast.YieldFrom),
}
OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"}
OPERATORS |= {ast.Pow: "**", ast.MatMult: "@"}
# How something is used: surely, perhaps, by an import and no more, or as a definition of the student's own.
SURE, PERHAPS, IMPORTED, OWN = "sure", "perhaps", "imported", "own"
GUARDED = "guarded"  # under `if __name__ == "__main__":`, surely or by an import
HIDDEN = "(hidden)"  # stands for a name that is worked out as the code runs

_BY_TEXT = ("builtins.eval", "builtins.exec", "builtins.__import__", "importlib.import_module")
_MOST_PLACES = 10


def set_up() -> None:
    warnings.simplefilter("ignore")


def find(
    sources: dict[str, bytes], files: list[str], function: str, rules: list[str], helpers: bool = True
) -> list[Any]:
    """The first places of each rule's uses, by kind of use; or why there is no telling.

    Without a `function`, that is in `files` and the student's modules that they import.
    """
    trees, faults = {}, {}
    try:
        for file, source in sources.items():
            try:
                trees[file] = ast.parse(source)
            except (SyntaxError, ValueError) as error:
                faults[file] = [getattr(error, "lineno", 0) or 1, str(getattr(error, "msg", error))[:300]]
        for file in files:
            if file in faults:
                return ["invalid", file, *faults[file]]
        program = Program(trees)
        modules = [program.files[file] for file in files]
        if not function:
            units = dict.fromkeys(calls.within(_with_imported(program, modules)), True)
            guarded = {(file, line) for file, tree in trees.items() for line in _guarded_lines(tree)}
            return ["found", _places(program, units, units, rules, guarded)]
        starts = _definitions(program, modules, function)
        if not starts:
            return ["undefined"]
        reached = calls.reached(program, starts)
        units = reached if helpers else dict.fromkeys(calls.within(starts), True)
        return ["found", _places(program, units, reached, rules, set())]
    except (RecursionError, MemoryError):
        return ["too much"]


def _guarded_lines(tree: ast.Module) -> Iterator[int]:
    for statement in tree.body:
        match statement:
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]), body):
                yield from range(statement.lineno, (body[-1].end_lineno or 0) + 1)


def _places(
    program: Program, units: dict[Unit, bool], reached: Iterable[Unit], rules: list[str], guarded: set[tuple[str, int]]
) -> dict[str, dict[str, list[Any]]]:
    """In `units`. Recursion may pass through all that is `reached`."""
    found: dict[str, dict[str, set[tuple[str, int]]]] = {rule: {} for rule in (*rules, HIDDEN)}

    def note(rule: str, how: str, unit: Unit, line: int) -> None:
        how = how if units[unit] or how == OWN else PERHAPS
        if how in (SURE, IMPORTED) and (unit.file, line) in guarded and rule != HIDDEN:
            how = GUARDED
        found[rule].setdefault(how, set()).add((unit.file, line))

    for unit in units:
        for node, scope in unit.nodes:
            for name, how in _uses(program, node, scope):
                for rule in _rules_for(name):
                    if rule in found:
                        note(rule, how, unit, getattr(node, "lineno", 1))
    for link, sure in calls.recursive(program, reached) if "recursion" in found else ():
        if link.source in units:
            note("recursion", SURE if sure else PERHAPS, link.source, link.line)
    return {rule: {how: sorted(at)[:_MOST_PLACES] for how, at in uses.items()} for rule, uses in found.items()}


def _rules_for(name: str) -> Iterator[str]:
    """`numpy.linalg.solve` falls under `numpy.linalg` and `numpy` too."""
    yield name
    if name.startswith("builtins.") and (bare := name.split(".")[1]) not in CONSTRUCTS:
        yield bare
    while name := name.rpartition(".")[0]:
        yield name


def _uses(program: Program, node: ast.AST, scope: Scope) -> Iterator[tuple[str, str]]:
    yield from ((name, SURE) for name, kinds in CONSTRUCTS.items() if isinstance(node, kinds))
    if isinstance(node, ast.BinOp | ast.AugAssign) and type(node.op) in OPERATORS:
        yield OPERATORS[type(node.op)], SURE
    if isinstance(node, ast.Import | ast.ImportFrom):
        for name in imported(node, scope.file):
            yield from ((str(meaning), IMPORTED) for meaning in program.named(name) if is_library(meaning))
    if not isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call):
        return
    if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        return
    for meaning in program.of(node, scope):
        if is_library(meaning):
            yield str(meaning), SURE
        elif isinstance(meaning, Scope) and (name := getattr(meaning.node, "name", "")) and _is_free(name):
            yield name, OWN
    if isinstance(node, ast.Attribute) and (how := _as_method(program, node, scope)):
        yield f".{node.attr}", how
    if isinstance(node, ast.Call) and _hides_a_name(program, node, scope):
        yield HIDDEN, SURE


def _is_free(name: str) -> bool:
    return name not in CONSTRUCTS and not hasattr(builtins, name)


def _as_method(program: Program, node: ast.Attribute, scope: Scope) -> str:
    """How it is used as the method of an object, if it is."""
    answers = {_method_of(program, owner, node) for owner in program.of(node.value, scope) or [UNKNOWN]}
    if len(answers) == 1:
        return answers.pop()
    if node.attr in program.methods:
        return PERHAPS
    return SURE if SURE in answers else ""


def _method_of(program: Program, owner: Meaning, node: ast.Attribute) -> str:
    kind = owner.of if isinstance(owner, Instance) else owner
    if isinstance(kind, Scope) and not kind.is_class:
        return ""
    if isinstance(kind, Scope) and program.member(kind, node.attr):
        return OWN
    if isinstance(kind, str) and is_library(kind):  # `os.path.join` is no method, but `str.join` is
        is_module = kind.islower() and not kind.startswith(("builtins.", "sys.", "string.", "numpy.ndarray"))
        return "" if is_module else SURE
    if kind == UNKNOWN and node.attr in program.methods:
        return PERHAPS
    is_data = node.attr in program.stored and (isinstance(kind, Scope) or node not in program.called)
    return "" if is_data and kind != FOREIGN else SURE


def _hides_a_name(program: Program, call: ast.Call, scope: Scope) -> bool:
    callees = program.of(call.func, scope)
    if "builtins.getattr" in callees and len(call.args) > 1 and not isinstance(call.args[1], ast.Constant):
        return any(map(is_library, program.of(call.args[0], scope)))
    return any(name in callees for name in _BY_TEXT) and not all(isinstance(one, ast.Constant) for one in call.args[:1])


def _with_imported(program: Program, modules: list[Scope]) -> list[Scope]:
    found = list(modules)
    for module in found:
        nodes = (node for unit in calls.within([module]) for node, _ in unit.nodes)
        for node in (node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)):
            for name in {part for full in imported(node, module.file) for part in _rules_for(full)}:
                own = (one for one in program.named(name) if isinstance(one, Scope) and not one.parent)
                found += [one for one in own if one not in found]
    return found


def _definitions(program: Program, modules: list[Scope], function: str) -> list[Unit]:
    """The code of a function, a class or a method, however it came by its name."""
    owners, found = modules, list[Unit]()
    for name in function.split("."):
        found = [binding.unit for owner in owners for binding in owner.bindings.get(name, ())]
        found = [unit for unit in found if not isinstance(unit, Scope) or unit not in owners]
        owners = [one for owner in owners for one in program.member(owner, name) if isinstance(one, Scope)]
    return [*found, *owners]
