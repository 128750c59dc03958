"""A list of students as a file: staff's own, or a platform's gradebook export."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..course.roster import Listed
from ..errors import UsageError
from ..formats.sheets import Sheet, from_text, heading, read_sheet
from ..submission.upload import KINDS, Id
from .moodle.worksheet import as_worksheet, participant

_COLUMNS = {
    "any": r"id|identifier|student",
    "sid": r"(s|sis|sisuser|student|university|roster)(id|number|no|identifier)|idnumber",
    "canvas": r"canvas(user)?(id)?",
    "moodle": r"(moodle|participant)(id)?",
    "login": r"(sis)?login(id)?|user(name|id)?|netid|folder|github(username|id)?",
    "email": r"(student)?e?mail(address)?",
    "name": r"(full|student)?name",
    "first": r"(first|given)name",
    "last": r"(last|family|sur)name",
    "group": r"(group|team)(name)?",
}
_NOT_STUDENTS = {"pointspossible", "manualposting", "muted"}


def _meaning(title: str) -> str:
    return next((meaning for meaning, names in _COLUMNS.items() if re.fullmatch(names, heading(title))), "")


def _is_header(cells: list[str]) -> bool:
    return any(map(_meaning, cells)) or sum("(" in cell for cell in cells) >= 2


def read_roster(path: Path) -> Sheet:
    return read_sheet(path, _is_header, "a column of ids, such as `id`, `email` or `login`")


def _meanings(sheet: Sheet) -> list[str]:
    meanings, names = list(map(_meaning, sheet.header)), list(map(heading, sheet.header))
    if worksheet := as_worksheet(sheet):
        # Any column before the grade may be the group's, in another language. Blind marking leaves out the names.
        meanings[: worksheet.grade] = ["moodle", *(known or "group" for known in meanings[1 : worksheet.grade])]
        if worksheet.grade > 2 and names[1] != "status":
            meanings[1] = "name"
        return ["email" if at > 1 and "@" in sheet.rows[0].cells[at] else known for at, known in enumerate(meanings)]
    if "student" in names and not {"name", "first"} & {*meanings} and ("id" in names or "sid" in meanings):
        meanings[names.index("student")] = "name"
    if "id" in names and ("sisloginid" in names or "sisuserid" in names or {"student", "section"} <= {*names}):
        meanings[names.index("id")] = "canvas"
        return ["" if meaning == "any" else meaning for meaning in meanings]
    if not {*KINDS} & {*meanings}:
        raise UsageError(f"{sheet.path}: it needs a column of ids, such as `id`, `email` or `login`.")
    return meanings


def _plain(cell: str) -> str:
    """A column of ids with a gap in it gets saved as numbers with a point."""
    return re.sub(r"^(\d+)\.0$", r"\1", from_text(cell))


def students(sheet: Sheet) -> Iterator[Listed]:
    meanings, titles = _meanings(sheet), list(map(heading, sheet.header))
    from_canvas = ("canvas", "id") in zip(meanings, titles, strict=True)
    order = sorted(KINDS, key=lambda kind: not (from_canvas and kind == "canvas"))
    for line, cells in sheet.rows:
        known = [(meanings[at], title, _plain(cells[at])) for at, title in enumerate(titles) if heading(cells[at])]
        fields = {meaning: cell for meaning, _, cell in known}
        ids: list[Id] = [
            (kind, participant(cell) or cell if kind == "moodle" else cell)
            for kind in order
            for meaning, _, cell in known
            if meaning == kind
        ]
        if not ids or heading(cells[0]) in _NOT_STUDENTS or cells == sheet.header:
            continue
        name = fields.get("name") or f"{fields.get('first', '')} {fields.get('last', '')}".strip()
        others = [cell for meaning, title, cell in known if not meaning and re.search("(id|key|name|login)$", title)]
        groups = [cell for meaning, _, cell in known if meaning == "group"]
        yield Listed(line, ids, name, groups, others)
