"""An assignment's sheets: reading them all, and writing its own one again from the store."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from ...assignment.assignment import Assignment
from ...formats.files import write_atomic
from ...formats.sheets import Sheet, as_text, csv_bytes
from ...formats.tables import Row
from ...submission.match import names_it
from ..marks import Mark, standing
from ..output import folder_name
from ..roster import Person
from ..settings import Policy
from ..store import Store
from .columns import columns_for, plain
from .file import REVISION, Names, SheetFile, open_sheet, revision
from .merge import Merge


class Sheets:
    def __init__(self, folder: Path, assignment: Assignment, policy: Policy, people: list[Person]) -> None:
        self.path, self.assignment, self.policy = folder / f"{assignment.name}.csv", assignment, policy
        self.names = Names(people)
        self.notices: list[str] = []
        self.history: dict[str, list[Mark]] = {}  # by student
        self._read = self._contents()
        self._file = SheetFile(open_sheet(self.path), assignment)

    def take(self, store: Store, seen: Mapping[str, str], assignments: Collection[str]) -> None:
        """Raises UsageError for a bad mark, or one that was changed in two places."""
        files = [self._file]
        for path in sorted(self.path.parent.glob("[!.~]*")):
            if path == self.path or (owner := self._owner(path, assignments)) not in (self.assignment.name, ""):
                continue
            if not owner:
                self.notices.append(f"{path} is not read. If it has marks, put their assignment in its name.")
            elif path.suffix.lower() == ".csv":
                files.append(SheetFile(open_sheet(path), self.assignment))
            else:
                self.notices.append(f"{path} is not read. Save it as CSV (UTF-8).")
        merge = Merge(store, self.assignment.name, self.policy, self.names, seen)
        merge.take(files)
        self.notices += merge.notices
        self.history = merge.history

    def _owner(self, path: Path, assignments: Collection[str]) -> str | None:
        """By the reports that it links to, or else by its name. It is empty for a sheet of no assignment."""
        if path.suffix.lower() not in (".csv", ".xlsx", ".xls", ".ods", ".numbers") or not path.is_file():
            return None
        data = path.read_bytes()
        if b"/staff.html" in data:
            return self.assignment.name if f"/{self.assignment.name}/staff.html".encode() in data else None
        named = [name for name in assignments if names_it(path.stem, name)]
        return max(named, key=len, default="")

    def write(self, students: Iterable[Person], tests: Collection[str]) -> None:
        """Give these students a row and these tests their columns. The order, and staff's own columns, stay."""
        if self._contents() != self._read:
            self.notices.append(f"{self.path} was saved during this run. Run again for those marks to count.")
            return
        marked = {mark.cell.test for history in self.history.values() for mark in history}
        file = self._widened([key for key in self.assignment.items if key in tests or key in marked])
        rows = [(file.owner(row.cells, self.names), row.cells) for row in file.sheet.rows]
        present = {person for person, _ in rows}
        for person in students:
            if person not in present:
                report = f"{folder_name(person.id)}/{self.assignment.name}/staff.html"
                own = {"student": person.id, "name": person.name, "report": report}
                rows.append((person, [as_text(own.get(name, "")) for name in file.names]))
        lines = [self._current(file, cells, owner) if owner else cells for owner, cells in rows]
        if file.sheet.header != self._file.sheet.header or lines != [row.cells for row in self._file.sheet.rows]:
            data = csv_bytes([*file.sheet.above, file.sheet.header, *lines], file.sheet.separator)
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_atomic(self.path.resolve(), data)

    def _widened(self, tests: list[str]) -> SheetFile:
        """With the columns that it lacks, and the revision last."""
        sheet, names = self._file.sheet, self._file.names
        wanted = ["student", "name", "report", *(column.title for column in columns_for(self.assignment, tests))]
        added = [as_text(title) for title in wanted if plain(title) not in names]
        kept = [at for at, name in enumerate(names) if name != REVISION]
        header = [*(sheet.header[at] for at in kept), *added, REVISION]
        rows = [
            Row(line, [*(cells[at] for at in kept), *[""] * len(added), self._file.cell(cells, REVISION)])
            for line, cells in sheet.rows
            if cells != sheet.header
        ]
        return SheetFile(Sheet(sheet.path, header, rows, sheet.separator, sheet.above), self.assignment)

    def _current(self, file: SheetFile, cells: list[str], person: Person) -> list[str]:
        """A cell that already says what stands is left as it was typed."""
        history = self.history.get(person.id, [])
        marks, cells = standing(history), [*cells[:-1], revision(history)]
        for at, column in file.columns.items() if history else ():
            stands = column.show(marks[column.cell].value if column.cell in marks else "", self.policy)
            if stands != column.show(column.read(cells[at], self.policy), self.policy):
                comma = file.sheet.separator == ";" and column.cell.kind in ("points", "adjustment")
                cells[at] = as_text(stands.replace(".", ",") if comma else stands)
        return cells

    def _contents(self) -> bytes:
        return self.path.read_bytes() if self.path.exists() else b""
