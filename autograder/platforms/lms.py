"""A learning platform's own gradebook export, filled in so that it can be imported again."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ..course.output import UPLOAD
from ..course.published import Published
from ..course.roster import Person, Roster
from ..course.settings import Course
from ..course.store import Store
from ..course.summary import Summary
from ..errors import UsageError
from ..formats.sheets import Sheet, amount, as_text, csv_bytes, heading, verbatim
from ..formats.text import count, number
from ..submission.match import names_it
from .moodle.worksheet import as_worksheet
from .roster_file import read_roster, students

_CANVAS_COLUMN = re.compile(r"(.*) \(\d+\)")
_DECORATION = re.compile(r"^\w+: (?=.*\(\w+\)$)| \((\d+|Real)\)$")  # Canvas's `X (12)`, Moodle's `Assignment: X (Real)`
_ROUNDING = 0.00501  # the platforms export two decimals

Columns = Mapping[str, list[Summary]]  # by assignment


class Filled(NamedTuple):
    data: bytes
    grades: list[tuple[str, str, float]]  # each assignment, student and grade that is in it
    notices: list[str]


class Export:
    """Only cells for which there is a grade change, and only if they are empty or hold a grade of ours."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.worksheet = sheet, as_worksheet(sheet)
        self.header, *self.rows = verbatim(sheet)
        self.possible = next((row for row in self.rows if heading(row[0]) == "pointspossible"), None)
        cells = (cell for row in sheet.rows for cell in row.cells)
        self.comma = sheet.separator != "," and any(re.fullmatch(r"\d+,\d+", cell) for cell in cells)
        self.people: list[Person | None] = []
        self.overwrite = False
        self._grades: list[tuple[str, str, float]] = []
        self._notices: list[str] = []

    def match(self, roster: Roster, overwrite: bool) -> None:
        self.people = [roster.rows.get((self.sheet.path, row.line)) for row in self.sheet.rows]
        self.overwrite = overwrite

    def filled(self, book: Columns, current: list[str], regraded: list[str], course: Course, store: Store) -> Filled:
        """The run is about the `current` assignments. Others that it `regraded` go only where they are named."""
        path, alone = self.sheet.path, len(current) == 1
        if self.worksheet:
            named = [name for name, column in book.items() if _is_for(path.stem, column, course, True)]
            fitting = [name for name in named if name in (*current, *regraded)] if named or not alone else current
            if len(fitting) == 1:
                self._fill(self.worksheet.grade, book[fitting[0]], store.sent(fitting[0]))
            else:
                self._notices.append(f"{path} is for one assignment, and was not filled in. Say which with -a.")
        else:
            taken = {at for column in book.values() for at in self._named(column, course)}
            for name in current:
                sent = store.sent(name)
                self._fill(self._column(book[name], course, alone and not taken, sent), book[name], sent)
            for name in regraded:
                if len(places := self._named(book[name], course)) == 1:
                    self._fill(places[0], book[name], store.sent(name))
        if self.possible:
            self.possible[0] = "    Points Possible"
        return Filled(csv_bytes([self.header, *self.rows], self.sheet.separator), self._grades, self._notices)

    def stated(self, at: int) -> str | None:
        """What a column is out of, where the export says."""
        if self.worksheet:
            return self.rows[0][at + 1].strip() if at + 1 < len(self.header) else ""
        return (self.possible and self.possible[at].strip()) or None

    def scale(self, at: int, points: float) -> float | None:
        """What turns our points into the column's; None where there is no telling."""
        stated = self.stated(at)
        if stated is None:
            return 1
        most = _grade(stated)
        if most is None or most < 0 or (points and not most):
            return None
        return most / points if points and abs(most - points) > _ROUNDING else 1

    def _named(self, column: list[Summary], course: Course) -> list[int]:
        return [at for at, title in enumerate(self.header) if _is_for(title.strip(), column, course, False)]

    def _column(self, column: list[Summary], course: Course, alone: bool, sent: dict[str, list[float]]) -> int:
        """By its name; else the export's only assignment, if that has no grades but ours; else a new one."""
        first = column[0]
        named = self._named(column, course)
        theirs = [at for at, title in enumerate(self.header) if _CANVAS_COLUMN.fullmatch(title.strip())]
        given = course.policy(first.assignment).lms_column
        if not named and not given and alone and len(theirs) == 1:
            cells = [
                (row[theirs[0]], sent.get(one.id, [])) for row, one in zip(self.rows, self.people, strict=True) if one
            ]
            named = [] if any(_grade(cell) is not None and not _among(cell, ours) for cell, ours in cells) else theirs
            if named:
                self._notices.append(
                    f"{first.assignment} goes in '{self.header[named[0]]}', the only one in {self.sheet.path}."
                )
        if len(named) == 1:
            return named[0]
        self._notices.append(
            f"{self.sheet.path} has {count(len(named), 'column')} named for {first.assignment}, so it gets a new one."
            " To fill an existing one, give its name as `lms_column` in course.yaml."
        )
        at = len(self.header)
        self.header.append(as_text(given or first.title))
        for row in self.rows:
            row.insert(at, self._cell(_points(column)) if row is self.possible else "")
        return at

    def _fill(self, at: int, column: list[Summary], sent: dict[str, list[float]]) -> None:
        name, points, stated = column[0].assignment, _points(column), " ".join((self.stated(at) or "").split())
        place, scale = f"'{self.header[at].strip()}' in {self.sheet.path}", self.scale(at, points)
        if scale is None:
            self._notices.append(
                f"{place} was not filled in: '{stated}' is not a maximum that grades can be scaled to."
            )
            return
        if self.stated(at) is None and not self.possible:
            self._notices.append(f"{place} states no maximum. Its grades are out of {number(points)}.")
        if scale != 1:
            self._notices.append(f"{place} is out of {stated}, and {name} of {number(points)}, so grades are scaled.")
        scores = {summary.student: summary.score for summary in column}
        lists: dict[str, list[str]] = {}
        for row, person in zip(self.rows, self.people, strict=True):
            cell = row[at].strip()
            if not person or cell.upper() in ("EX", "N/A"):
                continue
            score, ours = scores.get(person.id), sent.get(person.id, [])
            if score is None:
                if _among(cell, ours):
                    lists.setdefault("has an earlier grade of those who now have none", []).append(person.id)
                continue
            grade = score * scale
            if self.worksheet and grade > (most := _grade(stated) or 0) + _ROUNDING:
                lists.setdefault("takes no more than its maximum, so these got that", []).append(person.id)
            if self.worksheet:
                grade = min(grade, most)
            if cell not in ("", "-") and not _among(cell, [grade, *ours]):
                what = "had grades that were overwritten" if self.overwrite else _KEPT
                lists.setdefault(what, []).append(f"{person.id} ({cell}, ours {number(grade)})")
                if not self.overwrite:
                    continue
            row[at] = self._cell(grade)
            self._grades.append((name, person.id, grade))
        self._notices += [f"{place} {what}: {', '.join(whose)}." for what, whose in lists.items()]

    def _cell(self, value: float) -> str:
        return number(value).replace(".", ",") if self.comma else number(value)


_KEPT = "has grades that we did not put there, which are kept unless you give --overwrite"


def _points(column: list[Summary]) -> float:
    return max(summary.points for summary in column)


def _grade(cell: str) -> float | None:
    """A platform may group thousands, and then always writes decimals too."""
    grouped = re.fullmatch(r"(\d{1,3}(?:[,. \xa0\u202f]\d{3})+)[.,](\d\d)", cell.strip())
    value = amount(f"{re.sub('[^0-9]', '', grouped[1])}.{grouped[2]}" if grouped else cell.strip())
    return None if value is None else float(value)


def _among(cell: str, grades: list[float]) -> bool:
    value = _grade(cell)
    return value is not None and any(abs(value - grade) <= _ROUNDING for grade in grades)


def _is_for(title: str, column: list[Summary], course: Course, loosely: bool) -> bool:
    given = course.policy(column[0].assignment).lms_column
    names = [given] if given else {name for summary in column for name in (summary.assignment, summary.title)}
    if loosely:
        return any(names_it(title.replace("/", " "), name) for name in names)
    return any(heading(name) in (heading(title), heading(_DECORATION.sub("", title))) for name in names)


def take_sent(published: Published, people: list[Person], renamed: Mapping[str, list[str]]) -> None:
    """Release 0.1.0 did not record what it sent. That is each cell in `upload/` that has its student's grade."""
    store, graded = published.store, dict[str, list[Summary]]()
    for summary in store.summaries():
        graded.setdefault(renamed.get(summary.student, [summary.student])[0], []).append(summary)
    ids = {alias: person.id for person in people for alias in person.aliases}
    for path in (published.output.folder / UPLOAD).glob("*.csv"):
        try:
            export = Export(read_roster(path))
            listed = {row.line: [*(value for _, value in row.ids), row.name] for row in students(export.sheet)}
        except UsageError:
            continue
        places = [export.worksheet.grade] if export.worksheet else range(len(export.header))
        for line, cells in export.sheet.rows:
            student = next((ids[name] for name in listed.get(line, ()) if name in ids), "")
            for summary in graded.get(student, ()):
                scales = {at: export.scale(at, summary.points) or 1 for at in places if summary.score is not None}
                grades = [summary.so_far * by for at, by in scales.items() if _among(cells[at], [summary.so_far * by])]
                store.add_sent((summary.assignment, summary.student, grade) for grade in grades)
