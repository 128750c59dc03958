"""One sheet as staff saved it: whose each row is, what it says, and which revision it started from."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...assignment.assignment import Assignment
from ...errors import UsageError
from ...formats.files import digest
from ...formats.sheets import Sheet, amount, from_text, heading, read_sheet
from ...formats.text import number
from ..marks import Mark
from ..output import folder_name
from ..roster import Person
from .columns import OUT_OF, Column, columns_for, plain

REVISION = "revision"


def revision(history: list[Mark]) -> str:
    """Names a student's marks as they stand. It starts with a letter, so that a spreadsheet leaves it alone."""
    if not history:
        return "r0"
    return f"r{history[-1].revision}-{digest([history[-1].value, history[-1].time.isoformat()])[:4]}"


def up_to(named: str, history: list[Mark]) -> int:
    """How many of the marks a row had when it was written: none, if its revision is not one of this student's."""
    found = re.fullmatch(r"r(\d{1,18})-\w+", named.lower())
    for size, mark in enumerate(history, 1):
        if found and mark.revision == int(found[1]) and revision([mark]) == found[0]:
            return size
    return 0


class Names:
    """Finds the student that a row is for."""

    def __init__(self, people: list[Person]) -> None:
        self._ids = {person.id: person for person in people}
        self._folders = {folder_name(person.id): person for person in people}
        self._named: dict[str, list[Person]] = {}

    def whose(self, given: str, report: str) -> Person | None:
        """A spreadsheet saves `0042` as `42` and a long id as `1.2E+17`, but it leaves the report's path alone."""
        linked = self._folders.get(report.partition("/")[0])
        if linked and (given == linked.id or _is_mangled(given, linked.id)):
            return linked
        if given in self._ids:
            return self._ids[given]
        if not self._named:
            for person in self._ids.values():
                for alias in {alias.casefold().lstrip("0") for alias in person.aliases}:
                    self._named.setdefault(alias, []).append(person)
        named = self._named.get(given.casefold().lstrip("0"), [])
        return named[0] if len(named) == 1 else None


def _is_mangled(cell: str, student: str) -> bool:
    saved, meant = amount(cell), amount(student)
    grouped = re.sub(r"[,.\s]", "", cell).lstrip("0") == student.lstrip("0")
    return (saved is not None and saved == meant) or (student.isdigit() and (grouped or "e+" in cell.lower()))


def open_sheet(path: Path) -> Sheet:
    """One that is not there yet is as good as empty."""
    if not path.exists() or not path.stat().st_size:
        return Sheet(path, [], [], ",", [])
    return read_sheet(path, lambda cells: "student" in map(heading, cells), "the column `student`")


class SheetFile:
    def __init__(self, sheet: Sheet, assignment: Assignment) -> None:
        self.sheet, self.path = sheet, sheet.path
        self.names = list(map(plain, sheet.header))
        self._known = {plain(column.name): column for column in columns_for(assignment, assignment.items)}
        self.columns: dict[int, Column] = {}  # by position, each out of what its heading says
        for at, name in enumerate(self.names):
            if name in (*self._known, "student", REVISION) and self.names.count(name) > 1:
                raise UsageError(f"{self.path}: there are two columns named '{name}'.")
            if column := self._known.get(name):
                stated = OUT_OF.search(sheet.header[at])
                most = amount(stated[1]) if stated else column.most
                if most is None or most < 0:
                    raise UsageError(f"{self.path}: '{sheet.header[at]}' does not say what number it is out of.")
                self.columns[at] = column if number(most) == number(column.most) else column._replace(most=most)

    def cell(self, cells: list[str], name: str) -> str:
        return from_text(cells[self.names.index(name)]) if name in self.names else ""

    def owner(self, cells: list[str], names: Names) -> Person | None:
        return names.whose(self.cell(cells, "student"), self.cell(cells, "report"))

    def notices(self) -> Iterator[str]:
        for at, title in enumerate(self.sheet.header):
            if at in self.columns and self.columns[at] != (own := self._known[self.names[at]]):
                yield (
                    f"{self.path}: the marks under '{title}' are scaled to the {number(own.most)} that it is now worth."
                    f" If they are out of {number(own.most)}, change the heading."
                )
            elif at not in self.columns and OUT_OF.search(title) and any(row.cells[at] for row in self.sheet.rows):
                yield f"{self.path}: the column '{title}' is for no test, so its marks do not count."
