"""A competition's two phases: which test each one runs, and when."""

from datetime import datetime, timedelta, timezone
from typing import NamedTuple

from ...assignment.assignment import Assignment, Item
from ...checks.data import Dataset
from ...course.late import LatePolicy
from ...errors import UsageError
from ...formats.times import show_time
from ...ml.competition import Competition

_USUAL_LENGTH, _FINAL_LENGTH = timedelta(days=28), timedelta(days=1)


class Phase(NamedTuple):
    name: str
    item: Item
    check: Competition
    start: datetime  # in UTC, as Codabench takes them
    end: datetime

    @property
    def rows(self) -> Dataset:
        return self.check.rows(self.item.context)


def phases(assignment: Assignment, policy: LatePolicy, opens: datetime | None, closes: datetime | None) -> list[Phase]:
    """By default the public phase runs from now to the due date, or for four weeks if none lies ahead."""
    try:
        start, end = (time and policy.placed(time) for time in (opens, closes))
    except ValueError as error:
        raise UsageError(f"{error}, or write the time with its offset, as in 2031-03-04 23:59 -08:00.") from None
    start = start or datetime.now(timezone.utc).replace(minute=0, second=0)
    due = policy.due_for(())
    end = end or (due + policy.grace.value if due and due > start else start + _USUAL_LENGTH)
    if end <= start:
        raise UsageError(f"The competition would close, at {show_time(end)}, before it opens, at {show_time(start)}.")
    start, end = (time.astimezone(timezone.utc).replace(microsecond=0) for time in (start, end))
    return [
        Phase("public", *_test(assignment, "public"), start, end),
        Phase("final", *_test(assignment, "private"), end + timedelta(seconds=1), end + _FINAL_LENGTH),
    ]


def _test(assignment: Assignment, part: str) -> tuple[Item, Competition]:
    checks = [(item, item.test.check) for item in assignment.items.values()]
    found = [(item, check) for item, check in checks if isinstance(check, Competition) and check.part == part]
    if len(found) != 1:
        raise UsageError(
            "Codabench needs one `competition` test with `part: public`, and one with `part: private`."
            f" {assignment.name} has {len(found) or 'none'} with `part: {part}`."
        )
    if type(found[0][1]).run is not Competition.run:
        raise UsageError(f"{found[0][0].key} runs entries by a plugin's code, which Codabench's ingestion cannot have.")
    return found[0]
