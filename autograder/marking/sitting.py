"""One assignment as one marker has it, for the length of a request."""

import functools
from fractions import Fraction
from typing import NamedTuple

from werkzeug.exceptions import NotFound

from ..course.marks import EVERYONE, Cell, criteria
from ..course.notes import Note
from ..course.settings import Policy
from ..course.sheet.columns import Column
from ..course.store import Store
from ..course.summary import Summary
from ..errors import UsageError
from ..formats.files import digest
from ..submission.work import counting
from .desk import Desk
from .markers import Marker


class Student(NamedTuple):
    id: str
    handle: str  # stands for them in an address, and gives nothing away
    label: str  # what this marker knows them by
    section: str
    summary: Summary | None

    @property
    def work(self) -> str:
        return self.summary.work if self.summary else ""


class Reusable(NamedTuple):
    id: str
    note: Note
    revision: int


_known: dict[tuple[str, bool], tuple[int, dict[str, Student]]] = {}  # by assignment, and whether names are hidden


class Sitting:
    def __init__(self, desk: Desk, store: Store, marker: Marker, name: str) -> None:
        self.desk, self.store, self.marker, self.name = desk, store, marker, name
        self.seen = store.revision()  # before all else, so that a page never claims to show more than it does
        self.assignment = desk.assignment(name)

    @functools.cached_property
    def policy(self) -> Policy:
        return self.desk.policy(self.name)

    @functools.cached_property
    def students(self) -> dict[str, Student]:
        """By id. With names hidden, their order is hidden too."""
        place, state = (self.name, self.marker.hides_names), self.store.state(self.name)
        if place not in _known or _known[place][0] != state:
            _known[place] = state, self._read_students()
        return _known[place][1]

    def _read_students(self) -> dict[str, Student]:
        summaries = {summary.student: summary for summary in self.store.summaries(self.name)}
        found = []
        for one in self.store.students():
            handle = digest([self.desk.salt, self.name, one.id])[:12]
            label = f"Student {handle[:5]}" if self.marker.hides_names else one.name or one.id
            found.append(Student(one.id, handle, label, one.section, summaries.get(one.id)))
        found.sort(key=lambda student: student.handle if self.marker.hides_names else student.id)
        return {student.id: student for student in found}

    def student(self, handle: str) -> Student:
        for student in self.students.values():
            if student.handle == handle:
                return student
        raise NotFound("There is no such student now. A roster may have changed their id.")

    def partners(self, student: Student) -> list[Student]:
        """The others whose work this is too."""
        main = counting(self.store.work(self.name, student.id))
        others = [self.students[name] for name in (main.partners if main else ()) if name in self.students]
        return [other for other in others if other.id != student.id and other.work == student.work]

    @functools.cached_property
    def items(self) -> dict[str, list[Student]]:
        """Each test that is for staff to mark, with those for whom it is."""
        found: dict[str, list[Student]] = {key: [] for key in self.assignment.items}
        for student in self.students.values():
            for key in student.summary.open if student.summary and not student.summary.missing else ():
                found.get(key, []).append(student)
        return {key: students for key, students in found.items() if students}

    def title(self, test: str) -> str:
        item = self.assignment.items.get(test)
        return f"{item.question.title}: {item.test.name}" if item else test

    def parts(self, test: str) -> dict[str, Fraction]:
        """The most for each criterion; or, without several, for the test under an empty title."""
        if test not in self.assignment.items:
            raise UsageError(f"The assignment no longer has the test {test}.")
        item = self.assignment.items[test]
        return criteria(item) or {"": item.context.points}

    def column(self, test: str, part: str) -> Column:
        """A mark is read and shown as it is in a sheet."""
        most = self.parts(test) | {"": self.assignment.items[test].context.points}
        if part not in most:
            raise UsageError(f"The rubric no longer has the criterion '{part}'.")
        return Column(Cell("points", test, part), part or self.title(test), most[part])

    def done(self, test: str) -> set[str]:
        """Those who have their mark for it."""
        parts = self.parts(test).keys()
        return {one for one, given in self.store.marked(self.name, test).items() if "" in given or parts <= given}

    def reusable(self, test: str) -> list[Reusable]:
        """In the order in which they were made, so that each keeps its number key."""
        history = self.store.history(self.name, EVERYONE)
        latest = {mark.cell: mark for mark in history if mark.cell[:2] == ("note", test)}
        return [Reusable(cell.criterion, Note.of(m.value), m.revision) for cell, m in latest.items() if m.value]
