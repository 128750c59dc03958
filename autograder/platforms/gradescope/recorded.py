"""The results that Gradescope recorded for an attempt whose files are not in its export."""

from fractions import Fraction
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ...assignment.assignment import Assignment, Item
from ...checks.verdict import OPEN, Observation, Outcome, Rank, Verdict, Visibility
from ...formats.tables import cell_value
from ...grading.grader import Grader
from ...grading.result import Result, TestResult
from ...grading.scoring import score, with_credit
from ...submission.submission import Submission


class _Extra(Struct):
    flags: list[str] | None = None
    ranks: list[Rank] | None = None
    written: str | None = None
    outcome: Outcome | None = None
    mistake: str | None = None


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
    tests: list[_Test] | None = None


def restored(grader: Grader, assignment: Assignment, submission: Submission, recorded: bytes) -> Result:
    """A result of the recorded tests. Their text is what students were shown, so it leaks nothing."""
    try:
        tests, lacking = recorded_tests(assignment, recorded)
    except msgspec.ValidationError as problem:
        error = f"The results that Gradescope recorded for this student cannot be read: {problem}"
        return replace(grader.result(assignment, submission, [], error), files={})
    attempt = msgspec.json.decode(recorded)["extra_data"].get("attempt")
    error = f"Attempt {attempt} counts, but the export has neither its files nor a result for {lacking}."
    result = grader.result(assignment, submission, tests, error if lacking else "")
    note = f"These are the results of your attempt {attempt}, the last that was graded."
    remark = f"Attempt {attempt} counts, and the export lacks its files: its recorded results stand."
    return replace(result, files={}, notes=[*result.notes, note], remarks=[*result.remarks, remark])


def recorded_tests(assignment: Assignment, recorded: bytes) -> tuple[list[TestResult], str]:
    """Those of a `results.json`, without staff's marks, and the key of a test that it lacks, if there is one."""
    found: dict[str, list[TestResult]] = {}
    for test in msgspec.json.decode(recorded, type=_Results, strict=False).tests or ():
        if item := _item(test, assignment):
            found.setdefault(item.key, []).append(_restored(test, item))
    tests, lacking = [], ""
    for key, item in assignment.items.items():
        if not item.test.check.runs_code:
            tests += score(item, Observation(), None)
        elif key in found:
            tests += with_credit(item, found[key])
        else:
            lacking = key
    return tests, lacking


def _item(test: _Test, assignment: Assignment) -> Item | None:
    """The test of the spec that it is, or is a part of. A notice is none."""
    name, place = test.name or "", (test.number or "").split(".")[:2]
    asked = [item for item in assignment.items.values() if name.startswith(f"{item.question.title}: ")]
    named = [item for item in asked if name == f"{item.question.title}: {item.test.name}"]
    return next(iter(named or [item for item in asked if item.number.split(".") == place or len(asked) == 1]), None)


def _restored(test: _Test, item: Item) -> TestResult:
    extra = test.extra_data or _Extra()
    outcome = extra.outcome or ("unsettled" if test.score is None else "passed" if test.status == "passed" else "wrong")
    verdict = Verdict(outcome, test.output or "", flags=extra.flags or [], written=extra.written)
    verdict.ranks = [replace(rank, value=cell_value(str(rank.value))) for rank in extra.ranks or ()]
    if outcome == "error":
        verdict.detail = "The attempt that counts met a grader error on Gradescope."
    return TestResult(
        key=item.key,
        question=item.question.id,
        number=test.number or item.number,
        name=(test.name or "").removeprefix(f"{item.question.title}: "),
        points=item.context.points if test.max_score is None else _exact(test.max_score),
        earned=None if outcome in OPEN or test.score is None else _exact(test.score),
        visibility=test.visibility or item.test.visibility,
        held_out=False,
        verdict=verdict,
        mistake=extra.mistake or "",
    )


def _exact(points: float) -> Fraction:
    return Fraction(points).limit_denominator(1_000_000)
