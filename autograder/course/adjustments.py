"""What comes on top of the tests: staff's marks, lateness, and an adjustment. Each gives a new result."""

from datetime import datetime
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from ..assignment.assignment import Assignment, Item
from ..checks.verdict import Verdict
from ..formats.text import number
from ..grading.result import Adjustment, Result, TestResult, earned
from ..submission.work import Work
from .late import Lateness
from .marks import Marks, criteria
from .settings import Policy


def is_open(test: TestResult) -> bool:
    """Whether it is for staff to decide."""
    return test.verdict.outcome in ("awaiting", "unsettled")


def with_marks(result: Result, assignment: Assignment, marks: Marks) -> Result:
    tests = [_marked(test, assignment.items[test.key], marks) if is_open(test) else test for test in result.tests]
    unused = marks.shares.keys() - {test.key for test in result.tests if is_open(test)}
    remarks = [
        f"The mark for {key} does not count, since its code settled it. Use `adjustment`." for key in sorted(unused)
    ]
    return replace(result, tests=tests, remarks=[*result.remarks, *marks.remarks, *remarks])


def _marked(test: TestResult, item: Item, marks: Marks) -> TestResult:
    verdict = test.verdict
    if parts := marks.parts.get(test.key):
        lines = [f"• {title}: {number(parts[title])} of {number(most)}" for title, most in criteria(item).items()]
        verdict = replace(verdict, message="\n".join(["Marked by staff.", *lines]))
    if comment := marks.comments.get(test.key):
        verdict = replace(verdict, message=f"{verdict.message}\n\n{comment}".strip())
    share = marks.shares.get(test.key)
    if share is None:
        return replace(test, verdict=verdict)
    return replace(
        test,
        earned=(test.points + test.bonus) * share,
        verdict=replace(verdict, outcome="passed" if share == 1 else "wrong"),
        held_out=test.held_out and item.test.check.runs_code,
    )


def with_nothing_handed_in(result: Result) -> Result:
    """Not even the points that everyone gets."""
    missing = Verdict("missing", result.problem)
    tests = [test if is_open(test) else replace(test, earned=Fraction(), verdict=missing) for test in result.tests]
    return replace(result, tests=tests)


def with_nothing_to_mark(result: Result) -> Result:
    """For work that is missing: what staff have not marked earns nothing."""
    tests = [
        replace(test, earned=Fraction(), verdict=replace(test.verdict, outcome="missing")) if is_open(test) else test
        for test in result.tests
    ]
    return replace(result, tests=tests)


class Timing(NamedTuple):
    """All that decides how late a student's work is."""

    ids: list[str]  # under which an extension counts: theirs, and their partners'
    submitted: datetime | None = None
    due: datetime | None = None  # the platform's
    doubt: str = ""
    free: int = 0  # the late days that they have left

    @classmethod
    def of(cls, ids: list[str], work: Work | None, policy: Policy, marks: Marks, free: int) -> "Timing":
        given = (marks.submitted or (work and work.submitted), work and work.due)
        try:
            submitted, due = (policy.placed(time) if time else None for time in given)
        except ValueError as error:
            return cls(ids, doubt=f"{error}.", free=free)
        return cls(ids, submitted, due, work.doubt if work and not marks.submitted else "", free)


def with_penalty(result: Result, late: Lateness) -> Result:
    """Less what lateness costs. Where it costs nothing, the student is still told of it."""
    if late.penalty:
        return replace(result, adjustments=[*result.adjustments, Adjustment(-late.penalty, late.reason)])
    if late.reason:
        return replace(result, notes=[*result.notes, late.reason])
    return result


def with_lateness(result: Result, timing: Timing, policy: Policy) -> Result:
    submitted = timing.submitted
    if timing.doubt and policy.penalty_per_day:
        return replace(result, held=f"{timing.doubt} There is no grade until the marks sheet says when it came in.")
    late = policy.lateness(timing.ids, submitted, earned(result.tests), result.points, timing.due, timing.free)
    extra = dict(result.extra)
    if submitted:
        extra["submitted_at"] = submitted.isoformat()
    if late.due:
        extra["due_date"] = late.due.isoformat()
    if late.due and submitted:
        extra["days_late"] = late.days
    remarks = [*result.remarks, timing.doubt] if timing.doubt else result.remarks
    return replace(with_penalty(result, late), remarks=remarks, extra=extra)


def with_adjustment(result: Result, marks: Marks) -> Result:
    """A reason without points is one too, so that it is released with the total."""
    if not marks.adjustment and not marks.reason:
        return result
    return replace(result, adjustments=[*result.adjustments, Adjustment(marks.adjustment or Fraction(), marks.reason)])
