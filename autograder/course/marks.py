"""The marks sheet of one assignment. Staff type in it; a run reads it, and only ever adds rows and columns."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from ..assignment.assignment import Assignment
from ..errors import UsageError
from ..formats.files import write_atomic
from ..formats.sheets import Sheet, amount, as_text, csv_file, csv_lines, from_text, heading, read_sheet
from ..formats.text import number
from ..formats.times import read_time
from .output import folder_name
from .roster import Person
from .settings import Policy

_OUT_OF = re.compile(r" *\(out of ([^()]*)\)$", re.I)
_LAST = ["adjustment", "reason", "submitted"]


class Marks(NamedTuple):
    """One student's row."""

    points: dict[str, Fraction] = {}  # by the test's key
    comments: dict[str, str] = {}
    adjustment: Fraction | None = None
    reason: str = ""
    submitted: datetime | None = None


def _column(title: str) -> str:
    return " ".join(_OUT_OF.sub("", unicodedata.normalize("NFKC", from_text(title))).casefold().split())


class MarkSheet:
    def __init__(self, path: Path, assignment: Assignment, policy: Policy, people: list[Person]) -> None:
        self.path, self.assignment, self.policy, self.people = path, assignment, policy, people
        self.marks: dict[str, Marks] = {}  # by student
        self.notices: list[str] = []
        self._named: dict[str, list[Person]] = {}
        self._ids = {person.id: person for person in people}
        self._folders = {folder_name(person.id): person for person in people}
        if sheet := self._sheet():
            self._read(sheet)

    def extend(self, students: Iterable[Person], tests: Iterable[str]) -> None:
        """Give these students a row, and these tests their columns, where they have none."""
        wanted = ["student", "name", "report"]
        for key in tests:
            wanted += [f"{key} (out of {number(self.assignment.items[key].context.points)})", f"{key} comment"]
        sheet = self._sheet()  # afresh, since staff may have saved it while the class was graded
        header = sheet.header if sheet else []
        added = [title for title in (*wanted, *_LAST) if _column(title) not in map(_column, header)]
        columns = list(map(_column, header + added))
        present = {self._whose(dict(zip(columns, row.cells, strict=False))) for row in sheet.rows} if sheet else set()
        rows = []
        for person in students:
            if person not in present:
                report = f"{folder_name(person.id)}/{self.assignment.name}/staff.html"
                cells = {"student": person.id, "name": person.name, "report": report}
                rows.append([as_text(cells.get(column, "")) for column in columns])
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if not sheet:
            write_atomic(self.path, csv_file([added, *rows]))
        elif added:
            kept = [[*cells[: len(header)], *[""] * len(added), *cells[len(header) :]] for _, cells in sheet.rows]
            text = csv_lines([*sheet.above, header + added, *kept, *rows], sheet.separator)
            write_atomic(self.path.resolve(), text.encode("ascii" if text.isascii() else "utf-8-sig"))
        elif rows:
            typed = self.path.read_bytes()
            gap = b"" if typed.endswith((b"\n", b"\r")) else b"\n"
            write_atomic(self.path.resolve(), typed + gap + csv_lines(rows, sheet.separator).encode())

    def _sheet(self) -> Sheet | None:
        if not self.path.exists() or not self.path.stat().st_size:
            return None
        return read_sheet(self.path, lambda cells: "student" in map(heading, cells), "the column `student`")

    def _read(self, sheet: Sheet) -> None:
        columns, tests = list(map(_column, sheet.header)), {_column(key): key for key in self.assignment.items}
        known = {"student", *_LAST, *tests, *(f"{test} comment" for test in tests)}
        if twice := [column for column in known if columns.count(column) > 1]:
            raise UsageError(f"{self.path}: there are two columns named '{twice[0]}'.")
        scales: dict[str, Fraction] = {}  # what a column is out of, where its test's points have changed since
        for at, title in enumerate(sheet.header):
            if not (out_of := _OUT_OF.search(title)):
                continue
            if key := tests.get(columns[at]):
                stated, most = amount(out_of[1]), number(self.assignment.items[key].context.points)
                if stated and number(stated) != most:
                    scales[key] = stated
                    self.notices.append(
                        f"{self.path}: the marks under '{title}' are scaled to the {most} that the test is now worth."
                        f" If they are out of {most}, change the heading."
                    )
            elif any(row.cells[at] for row in sheet.rows):
                self.notices.append(f"{self.path}: the column '{title}' is for no test, so its marks do not count.")
        problems, lines = [], dict[Person, int]()
        for line, cells in sheet.rows:
            row = dict(zip(columns, cells, strict=False))
            if cells == sheet.header or not any(row.get(column) for column in known - {"student"}):
                continue
            place = f"{self.path}:{line}: {row['student'] or 'this row'}"
            try:
                if any(cells[len(columns) :]):
                    raise ValueError("the row has more cells than the header. Put text that holds a comma in quotes")
                marks = self._marks(row, tests, scales)
            except ValueError as error:
                problems.append(f"{place}: {error}.")
                continue
            if not (person := self._whose(row)):
                self.notices.append(f"{place} matches no one student of this run, so the row does not count.")
            elif self.marks.setdefault(person.id, marks) != marks:
                problems.append(f"{place} has other marks on line {lines[person]}. Keep one row.")
            else:
                lines[person] = line
        if problems:
            raise UsageError("\n".join(problems[:20]))

    def _marks(self, row: dict[str, str], tests: dict[str, str], scales: dict[str, Fraction]) -> Marks:
        points, comments = {}, {}
        for column, key in tests.items():
            if cell := row.get(column):
                worth = self.assignment.items[key].context.points
                mark, most = amount(cell), scales.get(key, worth)
                if mark is None or not 0 <= mark <= max(most, Fraction(number(most))):
                    raise ValueError(f"the mark for {key} must be a number from 0 to {number(most)}, not '{cell}'")
                points[key] = worth if number(mark) == number(most) else mark * worth / (most or 1)
            if comment := row.get(f"{column} comment"):
                comments[key] = from_text(comment)
        typed, reason, time = (row.get(column, "") for column in _LAST)
        adjustment, most = amount(typed), self.assignment.points
        if typed and (adjustment is None or abs(adjustment) > most):
            raise ValueError(f"the adjustment must be a number from -{number(most)} to {number(most)}, not '{typed}'")
        if adjustment and not reason:
            raise ValueError("an adjustment needs its reason, which the student is shown")
        submitted = self.policy.placed(read_time(time)) if time else None
        return Marks(points, comments, adjustment, from_text(reason), submitted)

    def _whose(self, row: dict[str, str]) -> Person | None:
        """A spreadsheet saves `0042` as `42` and a long id as `1.2E+17`, but it leaves the report's path alone."""
        given = from_text(row["student"])
        linked = self._folders.get(from_text(row.get("report", "")).partition("/")[0])
        if linked and (given == linked.id or _is_mangled(given, linked.id)):
            return linked
        if given in self._ids:
            return self._ids[given]
        if not self._named:
            for person in self.people:
                for alias in {alias.casefold().lstrip("0") for alias in person.aliases}:
                    self._named.setdefault(alias, []).append(person)
        named = self._named.get(given.casefold().lstrip("0"), [])
        return named[0] if len(named) == 1 else None


def _is_mangled(cell: str, student: str) -> bool:
    saved, meant = amount(cell), amount(student)
    return (saved is not None and saved == meant) or (student.isdigit() and "e+" in cell.lower())
