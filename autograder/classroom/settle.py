"""What comes on top of the tests: staff's marks, lateness, and an adjustment."""

from datetime import datetime

from msgspec.structs import replace

from ..formats.times import read_time
from ..grading.result import Adjustment, Result, TestResult, earned
from ..spec.assignment import Assignment
from ..spec.course import Policy
from .handin import Handin
from .marks import Marks
from .roster import Person


def is_open(test: TestResult) -> bool:
    """Whether it is for staff to decide."""
    return test.verdict.outcome in ("awaiting", "unsettled")


def give_marks(result: Result, assignment: Assignment, marks: Marks) -> None:
    for test in filter(is_open, result.tests):
        comment, mark = marks.comments.get(test.key, ""), marks.points.get(test.key)
        if comment:
            test.verdict = replace(test.verdict, message=f"{test.verdict.message}\n\n{comment}".strip())
        if mark is not None:
            most = assignment.items[test.key].context.points
            test.earned = test.points * mark / most if most else mark
            test.verdict = replace(test.verdict, outcome="passed" if mark == most else "wrong")
            test.held_out &= assignment.items[test.key].test.check.runs_code


def time_of(person: Person, handin: Handin, policy: Policy, marks: Marks) -> datetime | None:
    """When the work came in, if that is known for sure."""
    kind, value = handin.ids[0]
    try:
        time = marks.submitted or handin.submitted
        if not time and kind == "moodle" and value in person.times:
            time = read_time(person.times[value])
        return time and policy.placed(time)
    except ValueError:
        return None


def adjust(
    result: Result, person: Person, handin: Handin, submitted: datetime | None, policy: Policy, marks: Marks
) -> int:
    """Returns the days late."""
    own_due = handin.due if handin.due and handin.due.tzinfo else None
    late = policy.lateness(person.aliases, submitted, earned(result.tests), result.points, own_due)
    result.charge(late)
    if handin.marked_late and not submitted:
        result.remarks.append("Canvas marks this late but gives no time, so there is no penalty.")
    times = {"submitted_at": submitted, "due_date": late.due}
    result.extra |= {name: time.isoformat() for name, time in times.items() if time}
    if late.due and submitted:
        result.extra["days_late"] = late.days
    if marks.adjustment:
        result.adjustments.append(Adjustment(marks.adjustment, marks.reason))
    elif marks.reason:
        result.notes.append(marks.reason)
    return late.days
