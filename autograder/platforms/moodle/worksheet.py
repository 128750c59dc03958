"""Moodle's grading worksheet. Its headings are in the site's language, so its columns are known by what they hold."""

import re
from typing import NamedTuple

from ...formats.sheets import Sheet, amount, heading

_PARTICIPANT = re.compile(r"[^\d@,]+?(\d+)")


class Worksheet(NamedTuple):
    grade: int  # the maximum is in the next column
    submitted: int | None


def participant(cell: str) -> str:
    found = _PARTICIPANT.fullmatch(cell)
    return found[1] if found else ""


def as_worksheet(sheet: Sheet) -> Worksheet | None:
    if not sheet.rows or not all(participant(row.cells[0]) for row in sheet.rows):
        return None
    names = list(map(heading, sheet.header))
    if names[0] == "identifier" and "grade" in names:
        time = "lastmodifiedsubmission"
        return Worksheet(names.index("grade"), names.index(time) if time in names else None)
    for at in range(len(names) - 4, 2, -1):  # after the maximum: whether it can change, and the two times
        cells = {row.cells[at] for row in sheet.rows}
        if len(cells) == 1 and amount(cells.pop()) and "(" in sheet.header[at + 2]:
            return Worksheet(at - 1, at + 2)
    return None
