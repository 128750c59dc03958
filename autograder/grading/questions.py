"""A question's `all_or_nothing` and `requires`.

Only a settled failure forfeits points, and no mark undoes one. So the rules can be applied again after staff's marks.
A test is told only of failures that students see as soon as they see it. What later ones cost is a result of its own.
"""

from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from ..assignment.assignment import Assignment, Item
from ..assignment.spec import Question
from ..checks.verdict import Verdict
from ..formats.text import number
from .result import Result, TestResult, earned
from .scoring import GIVEN

_SHOWN = {"visible": 0, "after_due_date": 1, "after_published": 2, "hidden": 3}  # in this order
_ALL_OR_NOTHING = "It earns nothing, since this question needs all its tests to pass."


class _Gate(NamedTuple):
    """A test that must not fail, and its question."""

    test: TestResult
    question: Question

    @property
    def closed(self) -> bool:
        return self.test.failed and self.test.verdict.outcome != "not run"


def with_question_rules(result: Result, assignment: Assignment) -> Result:
    firsts = {item.question.id: item for item in reversed(assignment.items.values())}
    if not any(item.question.all_or_nothing or item.question.requires for item in firsts.values()):
        return result
    own: dict[str, list[TestResult]] = {}
    for test in result.tests:
        if not _is_forfeit(test, firsts[test.question]):
            own.setdefault(test.question, []).append(test)

    tests: list[TestResult] = []
    needed: dict[str, set[str]] = {}  # the questions that each requires, however indirectly
    for name, results in own.items():
        question = firsts[name].question
        needed[name] = {other for direct in question.requires for other in (direct, *needed.get(direct, ()))}
        deciding = [other for other in needed if other in needed[name] or (other == name and question.all_or_nothing)]
        gates = [gate for other in deciding for gate in _gates(firsts[other].question, own[other], assignment)]
        tests += _ruled(firsts[name], results, gates)
    return replace(result, tests=tests)


def _gates(question: Question, tests: list[TestResult], assignment: Assignment) -> list[_Gate]:
    """Extra credit is optional, unless the whole question is."""
    optional = {key for key, item in assignment.items.items() if item.test.extra_credit and not question.extra_credit}
    return [_Gate(test, question) for test in tests if test.key not in optional]


def _ruled(first: Item, tests: list[TestResult], gates: list[_Gate]) -> list[TestResult]:
    closed = [gate for gate in gates if gate.closed]
    shown = [_after(test, [gate for gate in closed if not _later(gate.test, test)]) for test in tests]
    last = max((gate.test for gate in gates), key=lambda test: _SHOWN[test.visibility], default=None)
    if not last or not any(_later(last, test) for test in tests):
        return shown
    # It is there whether or not anything is lost, since students can count the results that they do not see.
    change = earned(_after(test, closed) for test in shown) - earned(shown)
    verdict = Verdict("passed")
    if change:
        rule = "This question needs all its tests to pass"
        if closed[0].question is not first.question:
            rule = f"{closed[0].question.title} must pass first"
        verdict = Verdict("wrong", f"{rule}, so the {number(-change)} that its other tests show does not count.")
    forfeit = TestResult(
        key=first.key,
        question=first.question.id,
        number=_forfeit_number(first),
        name="All or nothing" if first.question.all_or_nothing else "Earlier questions",
        points=Fraction(),
        earned=change,
        visibility=last.visibility,
        held_out=True,
        verdict=verdict,
    )
    return [*shown, forfeit]


def _after(test: TestResult, closed: list[_Gate]) -> TestResult:
    """The test, given these failures. Those of earlier questions come first."""
    verdict = test.verdict
    if not closed or verdict.message == GIVEN or verdict.outcome == "error":
        return test
    if verdict.outcome == "missing" or verdict.unusable:  # which is worth knowing now
        return test if closed[0].question.id == test.question else replace(test, earned=Fraction())
    if closed[0].question.id != test.question:
        return _not_counted(test, f"Not counted, since {closed[0].question.title} must pass first.")
    if test.earned is None:
        return _not_counted(test, _ALL_OR_NOTHING)
    if test.earned <= 0:
        return test
    message = f"{verdict.message}\n{_ALL_OR_NOTHING}".strip()
    return replace(test, earned=Fraction(), verdict=replace(verdict, message=message))


def _not_counted(test: TestResult, message: str) -> TestResult:
    verdict = Verdict("not run", message, flags=test.verdict.flags, written=test.verdict.written)
    return replace(test, earned=Fraction(), verdict=verdict, output="", hint="", mistake="")


def _later(one: TestResult, other: TestResult) -> bool:
    return _SHOWN[one.visibility] > _SHOWN[other.visibility]


def _forfeit_number(first: Item) -> str:
    return f"{first.number.partition('.')[0]}.0"


def _is_forfeit(test: TestResult, first: Item) -> bool:
    return test.number == _forfeit_number(first) and test.name in ("All or nothing", "Earlier questions")
