"""The tests' own inputs as short scripts, and variations on those."""

import ast
import contextlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from random import Random
from typing import Any, NamedTuple

from ...assignment.assignment import Assignment, Item
from ...checks.cases import Cases
from ...checks.example import Example
from ...values.text import show
from .code import Trees, functions, plain
from .watched import Watched

_MOST_SCRIPTS, _MOST_TEXT = 600, 40_000  # and characters in all
_MOST_STARTS, _LONG = 24, 600  # scripts to vary, and the characters of one
_NUMPY = "import numpy as np"


class Script(NamedTuple):
    """Statements to type at the prompt."""

    steps: tuple[str, ...]
    test: str  # the one that it comes from, whose setup it needs


def scripts(assignment: Assignment, trees: Trees, watched: dict[str, Watched]) -> list[Script]:
    """The tests' own, then those with one value changed, and then with two."""
    by_test = [sorted(_own(assignment.items[key], trees, seen), key=_size) for key, seen in watched.items()]
    starts: dict[tuple[str, ...], Script] = {}
    for script in in_turn(by_test):
        if _size(script) <= _LONG and len(starts) < _MOST_STARTS:
            starts.setdefault(script.steps, script)
    values = Values(trees)
    found, random = dict(starts), Random(0)

    def add(varied: Iterable[Script], share: float) -> None:
        used = sum(map(_size, found.values()))
        for script in varied:
            if len(found) >= share * _MOST_SCRIPTS or used >= share * _MOST_TEXT:
                return
            used += _size(script) if script.steps not in found else 0
            found.setdefault(script.steps, script)

    add(in_turn([_varied(script, values) for script in sorted(starts.values(), key=_size)]), 3 / 4)
    once = random.choices(list(found.values()), k=_MOST_SCRIPTS // 2) if found else []
    add((twice for script in once for twice in islice(_varied(script, values, random), 1)), 1)
    return list(found.values())


def _size(script: Script) -> int:
    return sum(map(len, script.steps))


def in_turn(lists: list[Any]) -> Iterator[Any]:
    return (item for item in chain.from_iterable(zip_longest(*lists)) if item is not None)


def _own(item: Item, trees: Trees, seen: Watched) -> Iterator[Script]:
    check = item.test.check
    if isinstance(check, Example):
        for steps in _threads([node for source in check.sources() for node in ast.parse(source).body]):
            yield _script(steps, item)
    elif isinstance(check, Cases):
        for case in check.cases(item.context)[:_MOST_STARTS]:
            values = {name: plain(show(value)) for name, value in case.inputs.items()}
            if all(values.values()):
                given = [f"{name} = {ast.unparse(value)}" for name, value in values.items() if value]
                yield _script(ast.parse("\n".join([*given, check.code])).body, item)
    else:
        every = functions(trees)
        for number, text in seen.calls:
            function = every[number]
            call = plain(f"set({text})") if isinstance(function.parent, ast.Module) else None
            if isinstance(call, ast.Call):
                call.func = ast.Name(function.node.name)
                yield _script([ast.Expr(call)], item)


def _script(steps: list[ast.stmt], item: Item) -> Script:
    texts = list(map(ast.unparse, steps))
    needs_numpy = any("np.array(" in text for text in texts) and _NUMPY not in texts
    return Script((*[_NUMPY] * needs_numpy, *texts), item.key)


def _threads(steps: list[ast.stmt]) -> Iterator[list[ast.stmt]]:
    """Each expression of a transcript that stands alone, and then all the rest together."""
    imports = [step for step in steps if isinstance(step, ast.Import | ast.ImportFrom)]
    nodes = [node for step in steps for node in ast.walk(step)]
    bound = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    bound |= {"_", *(step.name for step in steps if isinstance(step, ast.FunctionDef | ast.ClassDef))}
    rest = []
    for step in steps:
        names = {node.id for node in ast.walk(step) if isinstance(node, ast.Name)}
        if isinstance(step, ast.Expr) and not names & bound:
            yield [*(one for one in imports if _imports_any(one, names)), step]
        else:
            rest.append(step)
    if any(isinstance(step, ast.Expr) for step in rest):
        yield rest


def _imports_any(statement: ast.Import | ast.ImportFrom, names: set[str]) -> bool:
    return any((alias.asname or alias.name.partition(".")[0]) in {*names, "*"} for alias in statement.names)


class Values:
    """What to try in place of a value: first what the reference itself mentions."""

    def __init__(self, trees: Trees) -> None:
        nodes = [node for tree in trees.values() for node in ast.walk(tree)]
        told = {node.value for node in nodes if isinstance(node, ast.Expr)}
        constants: list[Any] = [node.value for node in nodes if isinstance(node, ast.Constant) and node not in told]
        self.numbers = list(dict.fromkeys(value for value in constants if type(value) in (int, float)))[:20]
        divides = any(isinstance(node, ast.Mod | ast.FloorDiv) for node in nodes)
        self.divisors = sorted((n for n in self.numbers if divides and type(n) is int and n > 2), reverse=True)
        self.texts = list(dict.fromkeys(value for value in constants if type(value) is str and len(value) < 20))[:10]

    def instead_of(self, value: Any, others: list[Any]) -> list[Any]:
        """`others` are the values beside it, since many a fault shows only where two are equal."""
        alike = [other for other in others if type(other) is type(value)][:4]
        if isinstance(value, bool):
            return [not value]
        if isinstance(value, int | float):
            return self._numbers(value, alike)
        if isinstance(value, str):
            changed = [value[:1], value[1:], value[:-1], value * 2, value[::-1], value.swapcase(), f"{value} ", ""]
            return [*self.texts, *alike, *changed, *(value + text for text in self.texts)]
        if isinstance(value, list):
            longer = [value + value[:1], value + value[-1:], value + value]
            return [value[:-1], value[1:], value[:1], value[::-1], *longer, value[1:] + value[:1], *alike, []]
        if isinstance(value, dict):
            return [dict(list(value.items())[1:]), dict(reversed(value.items())), {}]
        return []

    def _numbers(self, value: Any, alike: list[Any]) -> list[Any]:
        multiples = [(value // divisor + step) * divisor for divisor in self.divisors for step in (1, 0)]
        near = [number + step for step in (0, 1, -1) for number in self.numbers]
        halves = [value + 0.5, value / 2] if isinstance(value, float) else []
        tried = [*multiples, *alike, *near, value + 1, value - 1, value + 2, value - 2, *halves, 2 * value, 2, 1, 0]
        tried = [float(one) if isinstance(value, float) else one for one in (*tried, -value, -1)]
        return sorted(tried, key=lambda one: (one < 0) != (value < 0))  # a new sign may be outside the task


def _varied(script: Script, values: Values, random: Random | None = None) -> Iterator[Script]:
    """The script with one value changed, in every way; or with `random`, in any order."""
    tree = ast.parse("\n".join(script.steps))
    slots = list(_slots(tree))
    others = [value for _, _, value in slots]
    ways = [[(at, new) for new in values.instead_of(value, others) if new != value] for at, value in enumerate(others)]
    chosen = list(in_turn(ways))
    for at, new in random.sample(chosen, len(chosen)) if random else chosen:
        holder, position, _ = slots[at]
        old = holder[position]
        holder[position] = ast.parse(repr(new), mode="eval").body
        steps = tuple(map(ast.unparse, tree.body))
        holder[position] = old
        yield script._replace(steps=steps)


def _slots(tree: ast.Module) -> Iterator[tuple[Any, Any, Any]]:
    """The literals that are inputs: each with what holds it, its place there, and its value."""
    waiting: list[tuple[Any, Any, bool]] = [(tree.body, at, False) for at in range(len(tree.body))]
    for holder, position, is_input in waiting:
        node = holder[position]
        if is_input and isinstance(node, ast.expr):
            with contextlib.suppress(ValueError, TypeError):
                yield holder, position, ast.literal_eval(node)
        if isinstance(node, ast.UnaryOp | ast.JoinedStr | ast.Starred):
            continue
        for name, field in ast.iter_fields(node):
            if name in ("slice", "keys"):
                continue
            inner = is_input or name in ("args", "keywords", "iter") or isinstance(node, ast.Assign)
            if isinstance(field, list):
                waiting += [(field, at, inner) for at, child in enumerate(field) if isinstance(child, ast.AST)]
            elif isinstance(field, ast.AST):
                waiting.append((vars(node), name, inner))
