"""The record of a term: students, every version of their work, results, marks, and what was sent to the LMS."""

import sqlite3
import sys
import zlib
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from ..formats.files import Files
from ..grading.result import Result
from ..submission.work import Work
from . import database
from .database import inflate, pack, unpack
from .enrolment import Enrolled
from .marks import EVERYONE, Mark
from .output import STORE
from .summary import Summary

T = TypeVar("T")

_OF = "where assignment = ? and student = ?"
_MARK = "record, kind, test, criterion, given, action"


class Store:
    """Use it in a `with` block, which turns SQLite's errors into a GraderError.

    Any number may be open on one folder, one for each thread. Each method that writes is atomic.
    """

    def __init__(self, folder: Path) -> None:
        self.path = folder / STORE
        try:
            self._db = database.connect(self.path)
        except sqlite3.Error as error:
            raise database.explained(self.path, error) from None

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, _: object, error: object, __: object) -> None:
        self.close()
        if isinstance(error, sqlite3.Error):
            raise database.explained(self.path, error) from None

    def close(self) -> None:
        self._db.close()

    def transaction(self) -> AbstractContextManager[None]:
        """Makes several calls one change, with no other writer in between."""
        return database.transaction(self._db)

    def outlast_power_cuts(self) -> None:
        """For what people type, which no run can make again."""
        self._db.execute("pragma synchronous = full")

    def fact(self, name: str, kind: type[T], default: T) -> T:
        row = self._db.execute("select value from facts where name = ?", [name]).fetchone()
        return unpack(row[0], kind) if row else default

    def set_fact(self, name: str, value: object) -> None:
        self._db.execute("replace into facts values (?, ?)", [name, pack(value)])

    def unfinished(self) -> set[str]:
        """The assignments that the next run must grade, since none has finished with them."""
        return self.fact("unfinished", set[str], set())

    def leave_unfinished(self, assignments: set[str]) -> None:
        self.set_fact("unfinished", self.unfinished() | assignments)

    def finish(self) -> None:
        self.set_fact("unfinished", set())

    # Students

    def students(self) -> list[Enrolled]:
        return self.fact("students", list[Enrolled], [])

    def recorded(self, column: str) -> set[str]:
        """Each `student` or each `assignment` that has work, marks or results."""
        query = " union ".join(f"select {column} from {table}" for table in ("work", "marks", "results"))
        return {name for (name,) in self._db.execute(query)} - {EVERYONE}

    def set_students(self, students: list[Enrolled], renamed: Mapping[str, list[str]]) -> None:
        """All that was recorded under an old id goes to each of its new ones."""
        columns = {"work": "record", "marks": _MARK, "results": "summary", "sent": "grade", "tested": "record"}
        with self.transaction():
            self.set_fact("students", students)
            for table, column in columns.items() if renamed else ():
                key = {"work": "id", "marks": "revision"}.get(table)
                query = f"select {key or 'null'}, assignment, student, {column} from {table} where student = ?"
                rows = [row for old in renamed for row in self._db.execute(query, [old])]
                self._db.executemany(f"delete from {table} where student = ?", [[old] for old in renamed])
                for at in range(max(map(len, renamed.values()))):  # the first keeps the numbers, which sheets refer to
                    for number, assignment, old, *values in rows:
                        for new in renamed[old][at : at + 1]:
                            cells = [*([None if at else number] if key else []), assignment, new, *values]
                            self._db.execute(f"insert or ignore into {table} values ({_places(cells)})", cells)

    # Work

    def work(self, assignment: str, student: str) -> list[Work]:
        """Every version, removed ones too, in the order of arrival. `counting` picks the one that is graded."""
        rows = self._db.execute(f"select id, record from work {_OF} order by id", [assignment, student])
        return [replace(unpack(record, Work), id=number, student=student) for number, record in rows]

    def handed_in(self, assignment: str) -> set[str]:
        """Those who have any version of work for it."""
        return {name for (name,) in self._db.execute("select student from work where assignment = ?", [assignment])}

    def files(self, work: Work) -> Files:
        """As they were sent. `gather` finds the submission among them."""
        files = {}
        for name, digest in work.files.items():
            row = self._db.execute("select data from files where digest = ?", [digest]).fetchone()
            files[name] = inflate(row[0] if row else b"")
        return files

    def add_work(self, work: Work, files: Files) -> None:
        with self.transaction():
            for name, digest in work.files.items():
                if not self._db.execute("select 1 from files where digest = ?", [digest]).fetchone():
                    self._db.execute("insert into files values (?, ?)", [digest, zlib.compress(files[name], 1)])
            self._db.execute("insert into work values (null, ?, ?, ?)", [work.assignment, work.student, pack(work)])

    def update_work(self, work: Work) -> None:
        self._db.execute("update work set record = ? where id = ?", [pack(work), work.id])

    # Results

    def summaries(self, assignment: str | None = None) -> list[Summary]:
        """The grades, with marks and lateness, as `class` last worked them out."""
        where, values = ("where assignment = ?", [assignment]) if assignment else ("", [])
        found = []
        for student, data in self._db.execute(f"select student, summary from results {where}", values):
            summary = msgspec.json.decode(inflate(data), type=Summary)
            found.append(replace(summary, student=student, tests=sys.intern(summary.tests)))  # most share one copy
        return found

    def state(self, assignment: str) -> int:
        """A number that changes with the students or their summaries, and is far quicker to get than they are."""
        students = self._db.execute("select value from facts where name = 'students'").fetchone()
        results = self._db.execute("select student, summary from results where assignment = ?", [assignment])
        return hash((students, *results))

    def result(self, assignment: str, student: str) -> Result | None:
        """What the tests gave, before marks and lateness, and without any files."""
        row = self._db.execute(f"select record from tested {_OF}", [assignment, student]).fetchone()
        try:
            return replace(unpack(row[0], Result), student=student) if row else None
        except msgspec.ValidationError:  # a plugin's verdict broke the types, and is scored again instead
            return None

    def save(self, summary: Summary, result: Result | None = None) -> None:
        """Without a `result`, the one that is there stays."""
        whose = [summary.assignment, summary.student]
        with self.transaction():
            data = zlib.compress(msgspec.json.encode(summary), 1)
            self._db.execute("replace into results values (?, ?, ?)", [*whose, data])
            if result:
                record = pack(replace(result, files={}, own_files=None, attachments={}, reference_files={}))
                self._db.execute("replace into tested values (?, ?, ?)", [*whose, record])

    def drop_result(self, assignment: str, student: str) -> None:
        with self.transaction():
            for table in ("results", "tested"):
                self._db.execute(f"delete from {table} {_OF}", [assignment, student])

    # Marks

    def marks(self, assignment: str) -> dict[str, list[Mark]]:
        """By student, every mark ever given, oldest first. `standing` picks those that count."""
        found: dict[str, list[Mark]] = {}
        for student, mark in self._marks("where assignment = ? and student != ?", assignment, EVERYONE):
            found.setdefault(student, []).append(mark)
        return found

    def history(self, assignment: str, student: str) -> list[Mark]:
        return [mark for _, mark in self._marks(_OF, assignment, student)]

    def standing(self, assignment: str, kind: str) -> list[tuple[str, Mark]]:
        """The marks of one kind that count, each with its student."""
        latest = "select max(revision) from marks where assignment = ? and kind = ? group by test, student, criterion"
        return self._marks(f"where revision in ({latest}) and given and student != ?", assignment, kind, EVERYONE)

    def marked(self, assignment: str, test: str) -> dict[str, set[str]]:
        """By student, the criteria that have their points. It reads no record, and so is quick for a large class."""
        query = "select student, criterion, given, max(revision) from marks"
        query += " where assignment = ? and kind = 'points' and test = ? group by student, criterion"
        found: dict[str, set[str]] = {}
        for student, criterion, given, _ in self._db.execute(query, [assignment, test]):
            if given:
                found.setdefault(student, set()).add(criterion)
        return found

    def action(self, assignment: str, action: str) -> list[tuple[str, Mark]]:
        return self._marks("where assignment = ? and action = ?", assignment, action)

    def recent(self, assignment: str, before: int, most: int) -> list[tuple[str, Mark]]:
        found = "select revision from marks where assignment = ? and revision < ? order by revision desc limit ?"
        return self._marks(f"where revision in ({found})", assignment, before, most)

    def actions_since(self, assignment: str, revision: int) -> int:
        """How many changes to students' marks were made in the marking app."""
        query = "select count(distinct action) from marks"
        query += " where assignment = ? and revision > ? and action != '' and student != ?"
        return int(self._db.execute(query, [assignment, revision, EVERYONE]).fetchone()[0])

    def revision(self) -> int:
        return self._db.execute("select max(revision) from marks").fetchone()[0] or 0

    def _marks(self, where: str, *values: object) -> list[tuple[str, Mark]]:
        rows = self._db.execute(f"select revision, student, record from marks {where} order by revision", values)
        return [(student, replace(unpack(record, Mark), revision=revision)) for revision, student, record in rows]

    def add_mark(self, assignment: str, student: str, mark: Mark) -> Mark:
        """Returns it with its revision. To refuse one that another overtook, read `marks` in the same transaction."""
        cells: list[object] = [None, assignment, student, pack(mark), *mark.cell, bool(mark.value), mark.action]
        added = self._db.execute(f"insert into marks values ({_places(cells)})", cells)
        return replace(mark, revision=added.lastrowid or 0)

    def update_mark(self, mark: Mark) -> None:
        self._db.execute("update marks set record = ? where revision = ?", [pack(mark), mark.revision])

    # The LMS

    def sent(self, assignment: str) -> dict[str, list[float]]:
        """By student, each grade that was ever filled in, since there is no knowing which were imported."""
        found: dict[str, list[float]] = {}
        for student, grade in self._db.execute("select student, grade from sent where assignment = ?", [assignment]):
            found.setdefault(student, []).append(grade)
        return found

    def add_sent(self, grades: Iterable[tuple[str, str, float]]) -> None:
        """Each is an assignment, a student, and the grade on the LMS's own scale."""
        with self.transaction():
            self._db.executemany("insert or ignore into sent values (?, ?, ?)", grades)


def _places(cells: list[object]) -> str:
    return ", ".join("?" * len(cells))
