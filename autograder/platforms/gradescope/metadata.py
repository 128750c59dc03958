"""`submission_metadata.json`: who submitted, when, and what came before."""

from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ...course.adjustments import with_penalty
from ...course.late import LatePolicy
from ...errors import UsageError
from ...formats.files import read_text
from ...formats.times import read_time
from ...grading.result import Result, earned

MAX_BYTES = 256 << 20


def moment(text: str | None) -> datetime | None:
    """A time that names its zone. Any other would be a guess, and no student is late by a guess."""
    try:
        time = read_time(text or "")
    except ValueError:
        return None
    return time if time.tzinfo else None


class Dates(Struct):
    due_date: str | None = None


class User(Struct):
    name: str | None = None
    email: str | None = None
    sid: str | int | None = None
    assignment: Dates | None = None


class Previous(Struct):
    id: int | str | None = None
    submission_time: str | None = None
    score: float | str | None = None
    autograder_error: bool | None = None
    results: Any = None


class Metadata(Struct):
    id: int | str | None = None
    created_at: str | None = None
    assignment: Dates | None = None
    users: list[User] | None = None
    previous_submissions: list[Previous] | None = None

    @property
    def ids(self) -> list[str]:
        """All that the submitters go by."""
        return [str(name) for user in self.users or () for name in (user.sid, user.email, user.name) if name]

    @property
    def due(self) -> datetime | None:
        """The student's own due date. A group has one grade, and so takes the latest of its members'."""
        general = moment(self.assignment.due_date) if self.assignment else None
        own = [(user.assignment and moment(user.assignment.due_date)) or general for user in self.users or ()]
        return max(filter(None, own), default=general)

    def stamped(self, result: Result, policy: LatePolicy) -> Result:
        """Less what lateness costs, and with what that went by, for `class` to find in an export."""
        submitted = moment(self.created_at)
        late = policy.lateness(self.ids, submitted, earned(result.tests), result.points, self.due)
        times = {"submitted_at": submitted and submitted.isoformat(), "due_date": late.due and late.due.isoformat()}
        return replace(with_penalty(result, late), extra={**result.extra, "attempt": self.id, **times})


def read_metadata(path: Path) -> Metadata:
    try:
        return msgspec.json.decode(read_text(path, MAX_BYTES), type=Metadata)
    except msgspec.DecodeError as error:
        raise UsageError(f"{path}: {error}") from None
