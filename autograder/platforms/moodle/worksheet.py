"""Moodle's grading worksheet. Its headings are in the site's language, so its columns are known by what they hold."""

import re
from typing import NamedTuple

from ...formats.sheets import Sheet, heading

_PARTICIPANT = re.compile(r"[^\d@,]+?(\d+)")
_TIME = re.compile(r"\d{4}\D.{0,30}\d:\d\d")
BLANK = ("", "-")


class Worksheet(NamedTuple):
    grade: int  # the maximum, or the scale, is in the next column
    submitted: int | None
    due: int | None  # only where some student has a date of their own


def participant(cell: str) -> str:
    found = _PARTICIPANT.fullmatch(cell)
    return found[1] if found else ""


def as_worksheet(sheet: Sheet) -> Worksheet | None:
    if not sheet.rows or not all(participant(row.cells[0]) for row in sheet.rows):
        return None
    places = {heading(title): at for at, title in enumerate(sheet.header)}
    if places.get("identifier") == 0 and "grade" in places:
        return Worksheet(places["grade"], places.get("lastmodifiedsubmission"), places.get("duedate"))
    # After the maximum come the workflow's state if there is one, whether the grade can change, and the two times.
    for submitted, title in enumerate(sheet.header[:-1]):
        if submitted > 4 and re.search("[(（]", title):
            for at in (submitted - 2, submitted - 3):
                cells = {row.cells[at] for row in sheet.rows}
                if at > 2 and len(cells) == 1 and re.search(r"^[\d.,\s]+$|\n", cells.pop()):
                    return Worksheet(at - 1, submitted, _due(sheet, at - 1))
    return None


def _due(sheet: Sheet, grade: int) -> int | None:
    """It lies between the opening date and the cut-off date, either of which may be blank for everyone."""
    dates = []
    for at in range(2, grade):
        cells = {row.cells[at] for row in sheet.rows} - {*BLANK}
        if all(_TIME.search(cell) and len(cell) < 60 for cell in cells):
            dates.append((at, bool(cells)))
    first = next((at for at, filled in dates if filled), None)
    if first is None:
        return None
    blank_before = (first - 1, False) in dates
    return first + 1 if not blank_before and first + 1 in dict(dates) else first
