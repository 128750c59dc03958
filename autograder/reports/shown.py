"""The list of what a student may see. A field that is not named here is empty in all that their pages are given."""

from fractions import Fraction
from typing import Any

from msgspec import Struct

from ..checks.verdict import Verdict
from ..grading.result import Result, TestResult

_VERDICT = ("outcome", "message", "credit", "measures", "confusion", "ranks", "written", "unusable")
_INPUTS = ("given", "expected", "actual", "detail")  # only where inputs are not held out
_TEST = ("key", "question", "number", "name", "points", "bonus", "earned", "visibility", "cpu")
_OWN_TEST = (*_TEST, "hint", "memory", "by_hand", "marking")
_RESULT = ("student", "assignment", "title", "seed_fingerprint", "questions", "problem", "notes", "files", "confined")
_HELD = "Staff have yet to settle when this work came in, so it has no grade."


class Totalled(Result, kw_only=True, frozen=True):
    """A published result, whose total counts tests that it leaves out."""

    totals: tuple[Fraction, Fraction, Fraction]

    @property
    def score(self) -> Fraction:
        return self.totals[0]

    @property
    def points(self) -> Fraction:
        return self.totals[1]

    @property
    def awaiting(self) -> Fraction:
        return self.totals[2]


def _fields(whole: Struct, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(whole, name) for name in names}


def for_student(test: TestResult, show_held_out: bool = False) -> TestResult:
    """Of the reference's run it has the outcome, the score, the metrics and the time."""
    held_out, theirs = test.held_out and not show_held_out, test.reference
    inputs = () if held_out or test.verdict.outcome == "error" else _INPUTS
    if theirs:
        verdict = Verdict(**_fields(theirs.verdict, ("outcome", "measures")))
        theirs = TestResult(**_fields(theirs, _TEST), held_out=True, verdict=verdict)
    return TestResult(
        **_fields(test, _OWN_TEST),
        held_out=held_out,
        verdict=Verdict(**_fields(test.verdict, _VERDICT + inputs)),
        output="" if held_out else test.output,
        reference=theirs,
    )


def student_result(result: Result, tests: list[TestResult], totalled: bool) -> Result:
    """`tests` are those that the student sees. Unless it is `totalled`, a penalty's size would give the total away."""
    fields: dict[str, Any] = _fields(result, _RESULT) | {
        "tests": tests,
        "error": "The grader failed" if result.errors else "",
    }
    if result.held:
        fields |= {"held": _HELD, "notes": [*result.notes, _HELD]}
    if not totalled:
        return Result(**fields)
    return Totalled(**fields, adjustments=result.adjustments, totals=(result.score, result.points, result.awaiting))
