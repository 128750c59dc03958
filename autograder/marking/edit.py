"""One change by one marker. It is part of a transaction, so all its marks are saved or none is."""

from datetime import datetime, timezone

import msgspec

from ..course.marks import EVERYONE, Cell, Mark, standing
from ..errors import UsageError
from .sitting import Sitting, Student

_LONGEST = 10_000


class Asked(msgspec.Struct, kw_only=True, frozen=True):
    """What a page sends. Each `op` reads the fields that it needs."""

    op: str
    action: str  # the page's name for itself, a dash and a count, so that a change that is sent twice counts once
    seen: int = 0  # the store's revision when the page was opened
    student: str = ""  # a handle
    work: str = ""  # the work that the page shows
    test: str = ""
    part: str = ""
    id: str = ""  # of a comment, a group or an action
    revision: int = 0  # of a reusable comment, as the page has it
    text: str = ""
    value: str = ""
    file: str = ""  # a tab
    line: str = ""
    reuse: bool = False
    preview: bool = False
    chosen: dict[str, str] = {}

    def __post_init__(self) -> None:
        if "-" not in self.action or len(self.action) > 64 or len(self.id) > 80:
            raise ValueError("it is not from one of the app's pages")

    @property
    def words(self) -> str:
        if len(self.text) > _LONGEST:
            raise UsageError(f"That is longer than {_LONGEST:,} characters.")
        return self.text.replace("\r\n", "\n").strip()


class Conflict(Exception):
    """Others changed these since the page was opened, and what was asked would overwrite one."""

    def __init__(self, changes: list[tuple[str, Mark]]) -> None:
        self.changes = changes


class Edit:
    def __init__(self, sitting: Sitting, asked: Asked) -> None:
        self.sitting, self.asked = sitting, asked
        self._history: dict[str, list[Mark]] = {}

    def history(self, student: str) -> list[Mark]:
        if student not in self._history:
            self._history[student] = self.sitting.store.history(self.sitting.name, student)
        return self._history[student]

    def values(self, student: str) -> dict[Cell, str]:
        return {cell: mark.value for cell, mark in standing(self.history(student)).items()}

    def unseen(self, student: str) -> list[Mark]:
        """What others have done since the page was opened."""
        page = self.asked.action.rpartition("-")[0]
        later = [mark for mark in self.history(student) if mark.revision > self.asked.seen]
        latest = {mark.cell: mark for mark in later}
        return [mark for mark in latest.values() if mark.action.rpartition("-")[0] != page]

    def put(self, student: Student | None, cell: Cell, value: str, follows: bool = False) -> None:
        """Without a student, it is about the class. Raises Conflict."""
        whose = student.id if student else EVERYONE
        if self.values(whose).get(cell, "") == value:
            return
        unseen = self.unseen(whose)
        if any(mark.cell == cell for mark in unseen):
            raise Conflict([(whose, mark) for mark in unseen])
        work = ""
        if student:
            work = self.asked.work if student.handle == self.asked.student and self.asked.work else student.work
        if follows:  # nobody has looked at the work again
            work = next((mark.work for mark in reversed(self.history(whose)) if mark.cell == cell), work)
        self.add(whose, cell, value, work, follows=follows)

    def add(self, whose: str, cell: Cell, value: str, work: str, follows: bool = False, undoes: str = "") -> None:
        sitting = self.sitting
        mark = Mark(
            cell=cell,
            value=value,
            author=sitting.marker.name,
            time=datetime.now(timezone.utc),
            work=work,
            action=self.asked.action,
            follows=follows,
            undoes=undoes,
        )
        history = self.history(whose)
        history.append(sitting.store.add_mark(sitting.name, whose, mark))
