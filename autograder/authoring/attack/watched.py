"""One run of the reference, rewritten to say what each test does with it."""

import ast
import re
from typing import NamedTuple

from ...assignment.assignment import Assignment
from ...formats.files import Files
from ...grading.grader import Grader
from ...grading.result import TestResult
from .code import ReferenceCode, call_watch, count_turns, functions, has_docstring, own_nodes
from .inside.watch import END, START

Call = tuple[int, str]  # a function's number, and the arguments as text
_MARK = re.compile(f"{START}([A-Z])(\\d+) ([^{START}{END}]*){END}")


class Watched(NamedTuple):
    """What one test does."""

    entered: set[int] | None  # the functions that run; None where there is no telling
    calls: dict[Call, bool]  # those that the test makes itself, each with whether students are shown it
    results: dict[int, str]  # the first from each function
    has_every_call: bool
    turns: int  # of `while` loops, to the power of ten below

    def runs(self, function: int | None) -> bool:
        return function is None or self.entered is None or function in self.entered


_UNSEEN = Watched(None, {}, {}, has_every_call=False, turns=0)


def watch(assignment: Assignment, grader: Grader, code: ReferenceCode, tests: list[str]) -> dict[str, Watched]:
    """A test that the reference fails once it is written out anew, for looking at its comments, say, is left out."""
    found = {}
    for key, results in _passed(assignment, grader, _rewritten(code), tests).items():
        found[key] = _read([(result.output, not result.held_out) for result in results])
        if assignment.items[key].test.check.key == "pytest":  # what runs as it is collected is in no test's output
            found[key] = found[key]._replace(entered=None)
    disturbed = [key for key in tests if key not in found]
    found |= dict.fromkeys(_passed(assignment, grader, code.written(code.trees()), disturbed), _UNSEEN)
    return {key: found[key] for key in tests if key in found}


def most_turns(assignment: Assignment, grader: Grader, code: ReferenceCode, watched: dict[str, Watched]) -> int | None:
    """Of `while` loops, after which a changed reference is taken to have no end: over ten times what a test needs."""
    if not any(isinstance(node, ast.While) for tree in code.trees().values() for node in ast.walk(tree)):
        return None
    enough = 10 * max(10, *(seen.turns for seen in watched.values()))
    uncounted = [key for key, seen in watched.items() if not seen.turns]  # not every check keeps all output
    for turns in (enough, 100 * enough):
        trees = code.trees()
        count_turns(trees, turns)
        if len(_passed(assignment, grader, code.written(trees), uncounted)) == len(uncounted):
            return 10 * turns
    return None


def _passed(assignment: Assignment, grader: Grader, files: Files, tests: list[str]) -> dict[str, list[TestResult]]:
    seen = grader.runner.start(assignment, files, tests, workers=grader.jobs).result()
    scored = {key: grader.reference(assignment).score(key, seen[key]) for key in tests}
    fine = ("passed", "unsettled")
    return {key: results for key, results in scored.items() if all(one.verdict.outcome in fine for one in results)}


def _rewritten(code: ReferenceCode) -> Files:
    trees = code.trees()
    for number, function in enumerate(functions(trees)):
        node, arguments = function.node, function.node.args
        for inner in list(own_nodes(node)):
            if isinstance(inner, ast.Return) and inner.value:
                call = call_watch("leave", number)
                call.args.append(inner.value)
                inner.value = call
        parameters = [*function.parameters, *([f"*{arguments.vararg.arg}"] if arguments.vararg else ())]
        parameters += [f"{argument.arg}=" for argument in arguments.kwonlyargs]
        parameters += [f"**{arguments.kwarg.arg}"] if arguments.kwarg else ()
        node.body.insert(has_docstring(node), ast.Expr(call_watch("enter", number, tuple(parameters))))
    count_turns(trees, 0)
    return code.written(trees)


def _read(outputs: list[tuple[str, bool]]) -> Watched:
    entered, turns = set(), 0
    calls: dict[Call, bool] = {}
    results: dict[int, str] = {}
    is_whole = not any(" cut]" in output for output, _ in outputs)
    has_every_call = is_whole
    for output, is_shown in outputs:
        for letter, digits, text in _MARK.findall(output):
            number = int(digits)
            if letter == "F":
                entered.add(number)
            elif letter == "C":
                calls[number, text] = is_shown or calls.get((number, text), False)
            elif letter == "R":
                results.setdefault(number, text)
            elif letter == "T":
                turns = max(turns, number)
            else:
                has_every_call = False
    return Watched(entered if is_whole and entered else None, calls, results, has_every_call, turns if is_whole else 0)
