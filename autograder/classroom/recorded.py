"""The results that Gradescope recorded for an attempt whose files are not in its export."""

from fractions import Fraction
from typing import Literal

import msgspec
from msgspec import Struct

from ..checks.verdict import OPEN, Outcome, Verdict, Visibility
from ..grading.result import Result, TestResult
from ..spec.assignment import Assignment


class _Extra(Struct):
    outcome: Outcome | None = None
    mistake: str | None = None
    attempt: str | None = None


class _Test(Struct):
    name: str | None = None
    number: str | None = None
    score: float | None = None
    max_score: float | None = None
    status: Literal["passed", "failed"] | None = None
    output: str | None = None
    visibility: Visibility | None = None
    extra_data: _Extra | None = None


class _Results(Struct):
    extra_data: _Extra
    tests: list[_Test] | None = None


def restore(result: Result, assignment: Assignment, recorded: bytes) -> None:
    """Fill a blank result with the recorded tests. They are as students were shown them, so they leak nothing."""
    result.files = {}
    try:
        results = msgspec.json.decode(recorded, type=_Results, strict=False)
    except msgspec.ValidationError as error:
        result.error = f"The results that Gradescope recorded for this student cannot be read: {error}"
        return
    items = {item.number: item for item in assignment.items.values()}
    named = {f"{item.question.title}: {item.test.name}": item for item in items.values()}
    titles = {f"{item.question.title}: ": item for item in items.values()}
    for test in results.tests or ():
        name, extra = test.name or "", test.extra_data or _Extra()
        item = named.get(name) or items.get(".".join((test.number or "").split(".")[:2]))
        item = item or next((item for title, item in titles.items() if name.startswith(title)), None)
        if not extra.outcome and not item:  # a notice, or the late penalty, which is worked out afresh
            continue
        if not item:
            result.error = f"Gradescope recorded the test '{name}', which this assignment no longer has."
            return
        outcome = extra.outcome or (
            "awaiting" if test.score is None else "wrong" if test.status == "failed" else "passed"
        )
        result.tests.append(
            TestResult(
                key=item.key,
                question=item.question.id,
                number=test.number or item.number,
                name=name.removeprefix(f"{item.question.title}: "),
                points=item.context.points if test.max_score is None else _exact(test.max_score),
                earned=None if outcome in OPEN or test.score is None else _exact(test.score),
                visibility=test.visibility or item.test.visibility,
                held_out=False,
                verdict=Verdict(outcome, test.output or "", detail="On Gradescope." if outcome == "error" else ""),
                mistake=extra.mistake or "",
            )
        )
    attempt = results.extra_data.attempt
    if not result.tests:
        result.error = f"Attempt {attempt} counts, but the export has neither its files nor its results."
    result.notes.append(f"These are the results of your attempt {attempt}, the last that was graded.")
    result.remarks.append(f"Attempt {attempt} counts, and the export lacks its files: its recorded results stand.")


def _exact(points: float) -> Fraction:
    return Fraction(points).limit_denominator(1_000_000)
