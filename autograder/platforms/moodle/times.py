"""When Moodle's work came in and was due. Its download does not say, but its grading worksheet does."""

import re
from datetime import datetime

from msgspec.structs import replace

from ...course.roster import Roster
from ...formats.sheets import Sheet
from ...formats.times import read_time
from ...submission.work import Work
from .worksheet import BLANK, Worksheet, as_worksheet, participant

_NEVER = datetime(9000, 1, 1)
_EXTENSION = re.compile(r"Extension granted until: (.*?\d:\d\d(?: ?[AP]M)?)")


class Times:
    def __init__(self, sheets: list[Sheet], roster: Roster) -> None:
        self.rows: dict[str, dict[str, tuple[str, str]]] = {}  # when submitted and due, by student and participant id
        for sheet in sheets:
            if worksheet := as_worksheet(sheet):
                for line, cells in sheet.rows:
                    if person := roster.rows.get((sheet.path, line)):
                        self.rows.setdefault(person.id, {})[participant(cells[0])] = _cells(worksheet, cells)

    def timed(self, work: Work, alone: bool) -> Work:
        """An old worksheet takes no time back. A group's rows are known only where there is one assignment `alone`."""
        rows, number = self.rows.get(work.student, {}), work.sender[1]
        group = work.partners if alone else []
        if group and len(rows) == 1:
            (number,) = rows
        if work.sender[0] != "moodle" or number not in rows:
            return work
        partners = [row for partner in group for row in self.rows.get(partner, {}).values()]
        try:
            submitted = _latest([rows[number][0]], work.submitted)
            due = _latest([row[1] for row in (rows[number], *partners)], work.due)
        except ValueError as error:
            return replace(work, doubt=f"In Moodle's worksheet, {str(error).partition('. Write')[0]}.")
        return replace(work, submitted=submitted, due=due, doubt="")

    def due(self, student: str) -> datetime | None:
        """One that cannot be read has not passed."""
        try:
            return _latest([due for _, due in self.rows.get(student, {}).values()], None)
        except ValueError:
            return _NEVER


def _cells(worksheet: Worksheet, cells: list[str]) -> tuple[str, str]:
    submitted, due = ("" if at is None else cells[at] for at in (worksheet.submitted, worksheet.due))
    extension = _EXTENSION.search(" ".join(cells[: worksheet.grade]))
    return submitted, extension[1] if extension else due


def _latest(cells: list[str], known: datetime | None) -> datetime | None:
    times = [read_time(cell) for cell in cells if cell not in BLANK]
    return max(filter(None, [*times, known]), key=lambda time: time.replace(tzinfo=None), default=None)
