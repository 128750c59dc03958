"""What comes on top of the tests: staff's marks, lateness, and an adjustment. Each gives a new result."""

from datetime import datetime

from msgspec.structs import replace

from ..assignment.assignment import Assignment, Item
from ..formats.times import read_time
from ..grading.result import Adjustment, Result, TestResult, earned
from ..submission.upload import Upload
from .late import Lateness
from .marks import Marks
from .roster import Person
from .settings import Policy


def is_open(test: TestResult) -> bool:
    """Whether it is for staff to decide."""
    return test.verdict.outcome in ("awaiting", "unsettled")


def with_marks(result: Result, assignment: Assignment, marks: Marks) -> Result:
    tests = [_marked(test, assignment.items[test.key], marks) if is_open(test) else test for test in result.tests]
    return replace(result, tests=tests)


def _marked(test: TestResult, item: Item, marks: Marks) -> TestResult:
    verdict = test.verdict
    if comment := marks.comments.get(test.key):
        verdict = replace(verdict, message=f"{verdict.message}\n\n{comment}".strip())
    mark, most = marks.points.get(test.key), item.context.points
    if mark is None:
        return replace(test, verdict=verdict)
    return replace(
        test,
        earned=test.points * mark / most if most else mark,
        verdict=replace(verdict, outcome="passed" if mark == most else "wrong"),
        held_out=test.held_out and item.test.check.runs_code,
    )


def time_of(person: Person, upload: Upload, policy: Policy, marks: Marks) -> datetime | None:
    """When the work came in, if that is known for sure."""
    kind, value = upload.ids[0]
    try:
        time = marks.submitted or upload.submitted
        if not time and kind == "moodle" and value in person.times:
            time = read_time(person.times[value])
        return time and policy.placed(time)
    except ValueError:
        return None


def with_penalty(result: Result, late: Lateness) -> Result:
    """Less what lateness costs. Where it costs nothing, the student is still told of it."""
    if late.penalty:
        return replace(result, adjustments=[*result.adjustments, Adjustment(-late.penalty, late.reason)])
    if late.reason:
        return replace(result, notes=[*result.notes, late.reason])
    return result


def with_lateness(result: Result, person: Person, upload: Upload, submitted: datetime | None, policy: Policy) -> Result:
    own_due = upload.due if upload.due and upload.due.tzinfo else None
    late = policy.lateness(person.aliases, submitted, earned(result.tests), result.points, own_due)
    remarks, extra = list(result.remarks), dict(result.extra)
    if upload.marked_late and not submitted:
        remarks.append("Canvas marks this late but gives no time, so there is no penalty.")
    if submitted:
        extra["submitted_at"] = submitted.isoformat()
    if late.due:
        extra["due_date"] = late.due.isoformat()
    if late.due and submitted:
        extra["days_late"] = late.days
    return replace(with_penalty(result, late), remarks=remarks, extra=extra)


def with_adjustment(result: Result, marks: Marks) -> Result:
    if marks.adjustment:
        return replace(result, adjustments=[*result.adjustments, Adjustment(marks.adjustment, marks.reason)])
    if marks.reason:
        return replace(result, notes=[*result.notes, marks.reason])
    return result
