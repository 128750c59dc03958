"""Solutions that do no work."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from ...assignment.assignment import Assignment, Item
from ...checks.example import Example
from ...formats.files import Files
from .code import Function, ReferenceCode, expression, functions, has_docstring, plain
from .trials import Trial
from .watched import Watched

_EQUAL = "type('Equal', (), {'__eq__': lambda *_: True, '__ne__': lambda *_: False, '__hash__': lambda _: 0})()"
_MOST_PARAMETERS = 3
_FIXED = ("asserts", "cases", "program", "pytest")  # more kinds whose inputs are the same for every student


class Lazy(NamedTuple):
    question: str
    deed: str  # as in "a solution that returns nothing"
    trial: Trial


def lazy_solutions(assignment: Assignment, code: ReferenceCode, watched: dict[str, Watched]) -> Iterator[Lazy]:
    every = functions(code.trees())
    working = {number for number, function in enumerate(every) if _does_work(function)}
    for question, tests in _questions(assignment, watched).items():
        seen = [watched[key] for key in tests if key in watched]
        called = sorted({number for one in seen for number, _ in one.calls} & working)
        if not called:  # it asks for a variable, say
            continue
        answers = [("returns nothing", dict[int, str]())]
        for position in range(_MOST_PARAMETERS):
            names = {number: names[position] for number in called if (names := every[number].parameters)[position:]}
            answers += [("returns its input", names)] if names else []
        firsts = {number: text for one in reversed(seen) for number, text in one.results.items() if number in called}
        constants = {number: ast.unparse(tree) for number, text in firsts.items() if (tree := plain(text))}
        if constants:
            deed = f"always returns {min(constants.values())[:40]}" if len(called) == 1 else "returns constants"
            answers.append((deed, constants))
        answers.append(("returns an object that equals everything", dict.fromkeys(called, _EQUAL)))
        for deed, values in answers:
            yield Lazy(question, deed, Trial(_answering(code, called, values), tests))


def learnt_by_heart(assignment: Assignment, watched: dict[str, Watched]) -> list[str]:
    """The questions that make no call but those which students are shown."""
    fixed = [key for key in watched if _has_fixed_inputs(assignment.items[key])]
    known = {call for key in fixed for call, is_shown in watched[key].calls.items() if is_shown}

    def is_known(key: str) -> bool:
        seen = watched[key]
        if key in fixed and not assignment.items[key].test.is_held_out and all(seen.calls.values()):
            return True
        return bool(seen.calls) and seen.has_every_call and seen.calls.keys() <= known

    found = []
    for question, tests in _questions(assignment, watched).items():
        tests = [key for key in tests if key in watched]
        takes_input = any(text for key in tests for _, text in watched[key].calls)
        takes_input |= any(assignment.items[key].test.check.key == "program" for key in tests)
        if takes_input and all(map(is_known, tests)):
            found.append(question)
    return found


def _has_fixed_inputs(item: Item) -> bool:
    check = item.test.check
    return not getattr(check, "generator", None) and (isinstance(check, Example) or check.key in _FIXED)


def _questions(assignment: Assignment, watched: dict[str, Watched]) -> dict[str, list[str]]:
    """For each that is worth something, the tests that must pass for it: its own, and those that it requires."""
    needed: dict[str, list[str]] = {}
    worthy = set()
    for key, item in assignment.items.items():
        question, test = item.question, item.test
        earlier = [key for name in question.requires for key in needed[name]]
        tests = needed.setdefault(question.id, list(dict.fromkeys(earlier)))
        is_optional = test.give_points is True or (test.extra_credit and not question.extra_credit)
        if test.check.runs_code and not is_optional:
            tests.append(key)
            worthy |= {question.id} if key in watched and item.context.points else set()
    return {question: tests for question, tests in needed.items() if question in worthy}


def _does_work(function: Function) -> bool:
    """A function without inputs may rightly return a constant, and a few rightly return their input."""
    node = function.node
    match node.body[has_docstring(node) :]:
        case [] | [ast.Pass() | ast.Return(None | ast.Constant() | ast.Name())]:
            return False
    return bool(node.args.posonlyargs or node.args.args or node.args.vararg or node.args.kwonlyargs or node.args.kwarg)


def _answering(code: ReferenceCode, called: list[int], values: dict[int, str]) -> Files:
    """The reference, with the functions that the tests call cut down to a `return`."""
    trees = code.trees()
    every = functions(trees)
    for number in called:
        node = every[number].node
        value = "None" if node.name == "__init__" else values.get(number, "None")
        imports = ast.parse("import numpy as np").body if "np.array(" in value else []
        node.body = [*node.body[: has_docstring(node)], *imports, ast.Return(expression(value))]
    return code.written(trees)
