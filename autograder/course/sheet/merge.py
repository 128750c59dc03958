"""Takes what staff changed in the sheets into the store: all of it, or with any problem none."""

from collections.abc import Mapping
from datetime import datetime, timezone
from fractions import Fraction
from typing import NamedTuple

from ...errors import UsageError
from ...formats.text import printable
from ...formats.times import show_time
from ..marks import WHOLE, Cell, Mark, standing
from ..settings import Policy
from ..store import Store
from .columns import Column
from .file import REVISION, Names, SheetFile, up_to

INSIST = "mine"


class _Row(NamedTuple):
    file: SheetFile
    line: int
    start: int  # how many of its student's marks there were when it was written
    own: bool  # whether it is one marker's, who may go on changing what they gave
    insists: bool
    is_copy: bool  # then no run rewrites it, and its revision stays behind


class Merge:
    """`seen` is each student's work as staff last saw it."""

    def __init__(self, store: Store, assignment: str, policy: Policy, names: Names, seen: Mapping[str, str]) -> None:
        self.store, self.assignment, self.policy, self.names, self.seen = store, assignment, policy, names, seen
        self.notices: list[str] = []
        self.history: dict[str, list[Mark]] = {}
        self._taken: dict[int, tuple[SheetFile, int]] = {}  # where each new mark is, by its revision

    def take(self, files: list[SheetFile]) -> None:
        """The first is the sheet that runs write, and the rest are markers' own."""
        problems = []
        with self.store.transaction():
            self.history = self.store.marks(self.assignment)
            for file in files:
                self.notices += file.notices()
                for line, cells in file.sheet.rows:
                    try:
                        self._take_row(file, line, cells, own=file is not files[0])
                    except ValueError as error:
                        problems.append(f"{_place(file, line, cells)}: {error}.")
            if problems:
                raise UsageError("\n".join(problems[:20]))

    def _take_row(self, file: SheetFile, line: int, cells: list[str], own: bool) -> None:
        if cells == file.sheet.header:
            return
        if any(cells[len(file.names) :]):
            raise ValueError("the row has more cells than the header. Put text that holds a comma in quotes")
        person, named = file.owner(cells, self.names), file.cell(cells, REVISION)
        typed = {column: column.read(cells[at], self.policy) for at, column in file.columns.items()}
        if not person:
            if any(typed.values()):
                self.notices.append(f"{_place(file, line, cells)} matches no one student, so the row does not count.")
            return
        history = self.history.setdefault(person.id, [])
        row = _Row(file, line, up_to(named, history), own or not named, named.lower() == INSIST, own)
        for column, value in typed.items():
            if (value or history) and self._is_new(column, value, history, row):
                now, work = datetime.now(timezone.utc), self.seen.get(person.id, "")
                mark = Mark(cell=column.cell, value=value, author=printable(file.path.name), time=now, work=work)
                history.append(self.store.add_mark(self.assignment, person.id, mark))
                self._taken[history[-1].revision] = file, line
        marks = standing(history)
        if WHOLE[0] in marks and Fraction(marks[WHOLE[0]].value) and Cell("reason") not in marks:
            raise ValueError("an adjustment needs its reason, which the student is shown")

    def _is_new(self, column: Column, value: str, history: list[Mark], row: _Row) -> bool:
        """Whether a cell was changed here since its row's revision. Raises ValueError if it was elsewhere too."""
        file, line, start, own, insists, is_copy = row
        before = [mark.value for mark in history[:start] if mark.cell == column.cell]
        since = [mark for mark in history[start:] if mark.cell == column.cell]
        here, was = column.show(value, self.policy), column.show(before[-1] if before else "", self.policy)
        later = [column.show(mark.value, self.policy) for mark in since]
        if not since:
            return here != was
        last = since[-1]
        from_here = last.author == printable(file.path.name)
        goes_back = from_here and here != later[-1] and here in (was, *later) and last.revision not in self._taken
        if goes_back and insists and (is_copy or value):
            return True
        if goes_back and is_copy:
            raise ValueError(
                f"{column.name} is '{here}' again, as in an old copy, after this sheet gave '{later[-1]}'."
                f" Put that back, or type `{INSIST}` as this row's revision for the change to count"
            )
        if here == was:
            return False
        if here in later:
            if here != later[-1] and from_here:
                self.notices.append(
                    f"{file.path}:{line}: {column.name} is '{here}', as in an old copy. The later '{later[-1]}' stands."
                )
            return False
        if insists:
            return True
        if last.revision in self._taken:
            other, at = self._taken[last.revision]
            where = f"on line {at}" + ("" if other is file else f" of {other.path}")
        elif later[-1] == was or (own and from_here):
            return True
        else:
            where = f"from {last.author}, {show_time(last.time)}"
        raise ValueError(
            f"there are other marks {where}: {column.name} is '{later[-1]}' there and '{here}' here."
            f" Make them agree, or type `{INSIST}` as this row's revision for it to count"
        )


def _place(file: SheetFile, line: int, cells: list[str]) -> str:
    return f"{file.path}:{line}: {file.cell(cells, 'student') or 'this row'}"
