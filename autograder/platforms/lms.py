"""A learning platform's own gradebook export, filled in so that it can be imported again."""

import re
from collections.abc import Callable

from ..course.gradebook import Gradebook
from ..course.roster import Roster
from ..course.settings import Course
from ..course.summary import Summary
from ..formats.sheets import Sheet, amount, csv_file, heading
from ..formats.text import count, number
from ..submission.match import names_it
from .moodle.worksheet import as_worksheet

_CANVAS_COLUMN = re.compile(r"(.*) \(\d+\)")
_DECORATION = re.compile(r"^\w+: (?=.*\(\w+\)$)| \((\d+|Real)\)$")  # Canvas's `X (12)`, Moodle's `Assignment: X (Real)`


class Filler:
    """Only cells for which there is a grade change. A blank, an excused student and other columns stay as they were."""

    def __init__(self, sheet: Sheet, roster: Roster, course: Course, notify: Callable[[str], object]) -> None:
        self.sheet, self.course, self.notify = sheet, course, notify
        self.header, self.rows = list(sheet.header), [list(row.cells) for row in sheet.rows]
        self.people = [roster.rows.get((sheet.path, row.line)) for row in sheet.rows]
        self.possible = next((row for row in self.rows if heading(row[0]) == "pointspossible"), None)
        self.comma = sheet.separator != "," and any(re.fullmatch(r"\d+,\d+", c) for row in self.rows for c in row)

    def filled(self, book: Gradebook, current: list[str]) -> bytes:
        """`current` are the assignments of this run."""
        if worksheet := as_worksheet(self.sheet):
            named = [name for name in current if self._is_for(self.sheet.path.stem, book.columns[name][0], True)]
            if len(names := current if len(current) == 1 else named) == 1:
                self._fill(worksheet.grade, book.columns[names[0]], self.rows[0][worksheet.grade + 1])
            else:
                self.notify(f"{self.sheet.path} is for one assignment, and was not filled in. Say which with -a.")
        else:
            for name in current:
                at = self._column(book.columns[name], alone=len(current) == 1)
                self._fill(at, book.columns[name], self.possible[at] if self.possible else "")
        if self.possible:
            self.possible[0] = "    Points Possible"
        return csv_file([self.header, *self.rows], self.sheet.separator)

    def _is_for(self, title: str, summary: Summary, loosely: bool) -> bool:
        given = self.course.policy(summary.assignment).lms_column
        names = [given] if given else [summary.assignment, summary.title]
        if loosely:
            return any(names_it(title.replace("/", " "), name) for name in names)
        return any(heading(name) in (heading(title), heading(_DECORATION.sub("", title))) for name in names)

    def _column(self, column: list[Summary], alone: bool) -> int:
        """By its name; else the export's only assignment, if that has no grades yet; else a new one."""
        first = column[0]
        named = [at for at, title in enumerate(self.header) if self._is_for(title, first, False)]
        theirs = [at for at, title in enumerate(self.header) if _CANVAS_COLUMN.fullmatch(title)]
        given = self.course.policy(first.assignment).lms_column
        if not named and not given and alone and len(theirs) == 1:
            graded = (row[theirs[0]] for row, person in zip(self.rows, self.people, strict=True) if person)
            named = [] if any(amount(cell) is not None for cell in graded) else theirs
        if len(named) == 1:
            return named[0]
        self.notify(
            f"{self.sheet.path} has {count(len(named), 'column')} named for {first.assignment}, so it gets a new one."
            " To fill an existing one, give its name as `lms_column` in course.yaml."
        )
        at = len(self.header)
        self.header.append(given or first.title)
        for row in self.rows:
            row.insert(at, self._cell(max(one.points for one in column)) if row is self.possible else "")
        return at

    def _fill(self, at: int, column: list[Summary], possible: str) -> None:
        points, most = max(summary.points for summary in column), float(amount(possible) or 0)
        scale = most / points if most and points and number(most) != number(points) else 1
        if scale != 1:
            self.notify(
                f"'{self.header[at]}' in {self.sheet.path} is out of {number(most)}, and {column[0].assignment} is"
                f" out of {number(points)}, so its grades are scaled."
            )
        scores = {summary.student: summary.score for summary in column}
        for row, person in zip(self.rows, self.people, strict=True):
            if person and (score := scores.get(person.id)) is not None and row[at].upper() not in ("EX", "N/A"):
                row[at] = self._cell(score * scale)

    def _cell(self, value: float) -> str:
        return number(value).replace(".", ",") if self.comma else number(value)
