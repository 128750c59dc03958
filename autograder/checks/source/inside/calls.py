"""Which of the student's code reaches which, and where that goes round in a circle."""

import ast
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .meanings import UNKNOWN, Program
from .scopes import Scope, Unit

_MOST_NAMESAKES = 50  # methods of one name, to which a call on an unknown object may go


class Link(NamedTuple):
    source: Unit
    target: Unit
    line: int
    sure: bool  # False where it takes an unknown object to be of one of the student's classes
    called: bool  # False where a function is only named, as in `map(f, items)`


def links(program: Program, unit: Unit) -> Iterator[Link]:
    for node, scope in unit.nodes:
        if not isinstance(node, ast.Name | ast.Attribute) or not isinstance(node.ctx, ast.Load):
            continue
        called = node in program.called
        for meaning in program.of(node, scope):
            if isinstance(meaning, Scope) and meaning.parent and node not in program.dotted:
                yield Link(unit, meaning, node.lineno, True, called)
        if isinstance(node, ast.Attribute) and UNKNOWN in (program.of(node.value, scope) or [UNKNOWN]):
            for method in program.methods.get(node.attr, [])[:_MOST_NAMESAKES]:
                yield Link(unit, method, node.lineno, False, called)
        for binding in program.bindings(node, scope)[-_MOST_NAMESAKES:] if isinstance(node, ast.Name) else ():
            if isinstance(binding.unit, Scope) or not isinstance(binding.value, ast.expr):
                continue
            if called or _is_table(binding.value):  # as after `f = partial(sorted)`, or `ways = {"up": sorted}`
                yield Link(unit, binding.unit, node.lineno, True, False)


def _is_table(value: ast.expr) -> bool:
    """Whether it is a list or dict that only names things, which may be functions."""
    items = value.values if isinstance(value, ast.Dict) else getattr(value, "elts", ())
    return bool(items) and all(isinstance(item, ast.Name | ast.Attribute | ast.Lambda) for item in items)


def within(units: Iterable[Unit]) -> list[Unit]:
    found = list(units)
    for unit in found:
        found += unit.inner
    return found


def reached(program: Program, starts: list[Unit]) -> dict[Unit, bool]:
    """All that these may run, and whether each is surely among it."""
    found: dict[Unit, bool] = {}
    waiting = {True: within(starts), False: list[Unit]()}
    for sure in (True, False):
        while waiting[sure]:
            unit = waiting[sure].pop()
            if unit in found:
                continue
            found[unit] = sure
            waiting[sure] += _run_with(unit)
            for link in links(program, unit):
                waiting[sure and link.sure].append(link.target)
    return found


def _run_with(unit: Unit) -> list[Unit]:
    """Of a class, the methods that Python calls by itself."""
    if isinstance(unit, Scope) and unit.is_class:
        return [inner for inner in unit.inner if _name(inner).startswith("__") and _name(inner).endswith("__")]
    return unit.inner


def _name(unit: Unit) -> str:
    return getattr(unit.node, "name", "") if isinstance(unit, Scope) else ""


def recursive(program: Program, units: Iterable[Unit]) -> Iterator[tuple[Link, bool]]:
    """The calls that may lead back to where they stand, and whether each surely does."""
    every: list[Link] = []
    for unit in units:
        for link in links(program, unit):
            if isinstance(link.target, Scope) and link.target.is_class:
                made = program.member(link.target, "__init__") if link.called else []
                every += [link._replace(target=one) for one in made if isinstance(one, Scope)]
            else:
                every.append(link)
        every += [Link(unit, inner, 0, True, True) for inner in unit.inner if not _name(inner)]
    maybe, surely = _circles(every), _circles([link for link in every if link.sure and link.called])
    for link in every:
        if link.line and maybe[link.source] is maybe[link.target]:
            yield link, link.sure and link.called and surely[link.source] is surely[link.target]


def _circles(every: list[Link]) -> dict[Unit, Unit]:
    """For each unit, one that stands for all that it reaches and is reached by. This is Kosaraju's method."""
    forward: dict[Unit, list[Unit]] = {}
    backward: dict[Unit, list[Unit]] = {}
    for link in every:
        forward.setdefault(link.source, []).append(link.target)
        backward.setdefault(link.target, []).append(link.source)
    finished, seen = [], set()
    waiting = [(unit, False) for unit in forward]
    while waiting:
        unit, is_done = waiting.pop()
        if is_done:
            finished.append(unit)
        elif unit not in seen:
            seen.add(unit)
            waiting += [(unit, True), *((target, False) for target in forward.get(unit, ()))]
    leaders: dict[Unit, Unit] = {}
    for leader in reversed(finished):
        members = [leader]
        for member in members:
            if member not in leaders:
                leaders[member] = leader
                members += backward.get(member, ())
    return leaders
