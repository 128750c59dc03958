"""What comes on top of the tests: staff's marks, lateness, and an adjustment. Each gives a new result."""

from datetime import datetime
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from ..assignment.assignment import Assignment, Item
from ..checks.verdict import Verdict
from ..grading.result import Adjustment, Comment, MarkedPart, Result, TestResult, earned
from ..submission.work import Work
from .late import Lateness
from .marks import Marks, criteria
from .notes import in_words, marked_part
from .settings import Policy
from .summary import brief


def is_open(test: TestResult) -> bool:
    """Whether it is for staff to decide."""
    return test.verdict.outcome in ("awaiting", "unsettled")


def with_marks(result: Result, assignment: Assignment, marks: Marks) -> Result:
    tests = [
        _marked(test, assignment.items[test.key], marks) if is_open(test) else _commented(test, marks)
        for test in result.tests
    ]
    unused = marks.shares.keys() - {test.key for test in result.tests if is_open(test)}
    remarks = [
        f"The mark for {key} does not count, since its code settled it. Use `adjustment`." for key in sorted(unused)
    ]
    return replace(result, tests=tests, remarks=[*result.remarks, *marks.remarks, *remarks])


def _marked(test: TestResult, item: Item, marks: Marks) -> TestResult:
    share, comment = marks.shares.get(test.key), marks.comments.get(test.key, "")
    if share is None:
        return test if test.key in marks.drafts else _with_marking(test, test.verdict.message, [], comment)
    most, given, notes = criteria(item), marks.parts.get(test.key, {}), marks.notes.get(test.key, [])
    parts = []
    for title, points in most.items():
        own = [note for note in notes if note.part == title]
        if given or own:
            parts.append(marked_part(title, given[title] / points if given else None, points, own))
    if others := [note for note in notes if note.part not in most]:
        parts.append(marked_part("", share, item.context.points, others))
    test = _with_marking(test, "Marked by staff." if given else test.verdict.message, parts, comment)
    return replace(
        test,
        earned=(test.points + test.bonus) * share,
        verdict=replace(test.verdict, outcome="passed" if share == 1 else "wrong"),
        held_out=test.held_out and item.test.check.runs_code,
        by_hand=True,
    )


def _commented(test: TestResult, marks: Marks) -> TestResult:
    """A comment on how a test failed is given for as long as it fails."""
    notes = [note for note in marks.notes.get(test.key, ()) if note.part == test.name]
    if not notes or not test.failed:
        return test
    parts = [marked_part("", None, test.points, notes)]
    if test.verdict.unusable:  # its message is shared with other tests, and is given once for them all
        return replace(test, marking=parts)
    return _with_marking(test, test.verdict.message, parts, "")


def _with_marking(test: TestResult, message: str, parts: list[MarkedPart], comment: str) -> TestResult:
    if comment:
        parts = [*parts, MarkedPart("", None, test.points, [Comment(comment)])]
    if not parts:
        return test
    return replace(test, marking=parts, verdict=replace(test.verdict, message=(message + in_words(parts)).strip()))


def with_cleared_flags(result: Result, marks: Marks, work: str) -> Result:
    """A flag is back if other work raises it. What keeps a grade blank cannot be cleared."""
    if not marks.cleared:
        return result
    flags = [flag for flag in result.flags if flag != result.held]
    return replace(result, cleared=[flag for flag in flags if marks.cleared.get(brief(flag)) == work])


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
