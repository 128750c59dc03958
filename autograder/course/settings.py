"""`course.yaml`: what the staff of a course share."""

from datetime import datetime, timezone
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from ..checks.verdict import Visibility
from ..formats.typed_yaml import Reader
from .late import InheritedZone, LatePolicy

FILE = "course.yaml"


class Policy(LatePolicy, kw_only=True):
    """What the course has decided about one assignment."""

    published: Annotated[bool, Meta(description="Whether grades are out")] = False
    show_reference: Annotated[bool, Meta(description="Whether reports then show the reference's source")] = False
    show_held_out: Annotated[bool, Meta(description="Whether they then show held-out inputs")] = False
    zero_if_missing: Annotated[bool, Meta(description="Whether work that is overdue and absent gets a zero")] = False
    lms_column: Annotated[str | None, Meta(description="Its name in the learning platform's gradebook")] = None


class CourseFile(Struct, kw_only=True, forbid_unknown_fields=True):
    seed_fingerprint: str | None = None
    time_zone: InheritedZone = None
    roster: Annotated[str | None, Meta(description="A CSV file of the students, from this folder")] = None
    free_late_days: Annotated[int, Meta(ge=0, description="Days that each student may be late in the term")] = 0
    assignments: dict[str, Policy] = {}


class Course(NamedTuple):
    folder: Path
    settings: CourseFile

    def policy(self, assignment: str) -> Policy:
        return self.settings.assignments.get(assignment) or Policy(time_zone=self.settings.time_zone)

    def by_due_date(self) -> list[str]:
        """The assignments in which lateness costs something, in the order in which they use up free days."""
        dues = {
            name: policy.due_for(()) for name, policy in self.settings.assignments.items() if policy.penalty_per_day
        }
        return sorted(dues, key=lambda name: (dues[name] or datetime.max.replace(tzinfo=timezone.utc), name))

    def released(self, assignment: str) -> frozenset[Visibility]:
        """The visibilities that students may see by now."""
        policy = self.policy(assignment)
        if policy.published:
            return frozenset({"visible", "after_due_date", "after_published"})
        if policy.due and policy.closed(datetime.now(timezone.utc)):
            return frozenset({"visible", "after_due_date"})
        return frozenset({"visible"})


def find_course(start: Path) -> Course:
    """The nearest `course.yaml` at or above a folder. Without one, that folder is the course's."""
    for folder in (start, *start.parents):
        if (folder / FILE).is_file():
            return Course(folder, Reader(folder / FILE).load(CourseFile))
    return Course(start, CourseFile())
