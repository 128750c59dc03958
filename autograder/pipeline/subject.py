"""An assignment in a run, with what is the same for all its students."""

from collections import Counter
from datetime import datetime, timezone
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from ..assignment.assignment import Assignment, load
from ..assignment.host import bundled
from ..course.adjustments import Timing
from ..course.marks import Mark, Marks, settle, standing
from ..course.output import PAGE, folder_name
from ..course.published import Published
from ..course.roster import Person
from ..course.settings import Course, Policy
from ..course.sheet.sheets import Sheets
from ..errors import GraderError, UsageError
from ..formats.files import digest
from ..grading.digests import digest_path, grader_digest, scoring_digest
from ..grading.grader import Grader
from ..submission.identify import Identifier
from ..submission.work import Work, counting
from .timing import after_late_work, marks_for, own_due_dates, timed_work


class ClassRun(NamedTuple):
    """What one `class` works with."""

    course: Course
    seed: int
    people: dict[str, Person]
    identifier: Identifier
    grader: Grader
    published: Published
    marks: Path  # the folder of the sheets


class Facts(NamedTuple):
    """What the course knows of one student's submission, besides its files."""

    person: Person
    versions: list[Work]
    main: Work | None  # the one that counts
    history: list[Mark]
    marks: Marks
    timing: Timing
    zero: bool  # whether it is missing, and the course gives that a zero
    tested: str  # a digest of all that its tests' result depends on
    stamp: str  # and one of all that its reports do

    @property
    def is_marked(self) -> bool:
        return any(cell.kind in ("points", "adjustment") for cell in standing(self.history))


class Subject:
    """Making one reads its sheets into the store."""

    def __init__(self, run: ClassRun, name: str) -> None:
        self.run, self.name, self.store = run, name, run.published.store
        self.policy, self.error = run.course.policy(name), ""
        self.assignment: Assignment | None = None  # None where there is none to grade by
        self.sheets: Sheets | None = None
        self.summaries = {summary.student: summary for summary in self.store.summaries(name)}
        self._due = own_due_dates(self.store, name)
        self.days_used = Counter[str]()
        present = [
            student for student in sorted(self.store.handed_in(name)) if counting(self.store.work(name, student))
        ]
        self._next = dict(pairwise(present))
        people = list(run.people.values())
        _refuse_shared_extensions(name, self.policy, people)
        scoring = ""
        try:
            if folder := run.identifier.folders.get(name):
                assignment = load(folder, run.seed)
                scoring = scoring_digest(assignment, run.grader.runner.digests(assignment))
                self.assignment = assignment
        except GraderError as error:
            self.error = str(error)
        if self.assignment:
            self.sheets = Sheets(run.marks, self.assignment, self.policy, people)
            seen = {student: summary.work for student, summary in self.summaries.items()}
            self.sheets.take(self.store, seen, run.identifier.folders)
        templates = [folder for folder in (run.course.folder / "templates", bundled("templates")) if folder.is_dir()]
        self.rules = digest([repr(self.policy), *sorted(run.course.released(name))])
        self.basis = digest([grader_digest(), *map(digest_path, templates), self.rules, scoring])
        self._tests = digest([scoring, self.error, run.grader.runner.cache.token(), repr(run.identifier.wanted)])

    def count_late_days(self) -> None:
        """Call it once the assignments that are due earlier have been graded."""
        order = self.run.course.by_due_date()
        if self.run.course.settings.free_late_days and self.name in order:
            for earlier in order[: order.index(self.name)]:
                self.days_used.update({one.student: one.days_late for one in self.store.summaries(earlier)})

    def facts(self, person: Person, may_be_missing: bool) -> Facts:
        versions = self.store.work(self.name, person.id)
        main = counting(versions)
        history = self.sheets.history.get(person.id, []) if self.sheets else []
        marks = settle(history, self.assignment) if self.assignment else Marks()
        ids = list(person.aliases)
        for partner in main.partners if main else ():
            ids += self.run.people[partner].aliases if partner in self.run.people else [partner]
        free = max(0, self.run.course.settings.free_late_days - self.days_used[person.id])
        wanted = self.run.identifier.wanted_in({name for work in versions for name in work.files})
        timed = timed_work(versions, wanted.get(self.name, []))
        timing = Timing.of(ids, timed, self.policy, marks_for(timed, versions, marks, history), free)
        timing = after_late_work(timing, timed, versions, self.policy)
        zero = not main and may_be_missing and self.policy.zero_if_missing and person.listed
        zero = zero and self._is_overdue(person, free)
        tested = digest([self._tests, repr(versions)])[:32]
        known = (person.id, person.name, person.listed, history[-1:], timing, zero, self._next.get(person.id))
        stamp = digest([tested, self.basis, repr(known)])[:32]
        return Facts(person, versions, main, history, marks, timing, zero, tested, stamp)

    def links(self, student: str) -> dict[str, str]:
        """From their `staff.html`."""
        links = {"The class": f"../../{PAGE}"}
        if student in self._next:
            links["Next student"] = f"../../{quote(folder_name(self._next[student]))}/{quote(self.name)}/staff.html"
        return links

    def _is_overdue(self, person: Person, free: int) -> bool:
        """One member's extension covers the group."""
        group = [person, *person.partners]
        own = max((self._due[one.id] for one in group if one.id in self._due), default=None)
        try:
            return self.policy.overdue(
                [id for one in group for id in one.aliases], datetime.now(timezone.utc), free, own
            )
        except ValueError:  # the course has no time zone to place it in
            return False


def _refuse_shared_extensions(name: str, policy: Policy, people: list[Person]) -> None:
    """An extension under a name that two students have would go to both."""
    loose = policy.extensions.keys() - {person.id for person in people}
    owners: dict[str, list[str]] = {student.casefold(): [] for student in loose}
    for person in people:
        for alias in owners.keys() & {alias.casefold() for alias in person.aliases}:
            owners[alias].append(person.id)
    for student in sorted(loose):
        if len(ids := owners[student.casefold()]) > 1:
            raise UsageError(
                f"course.yaml: the extension for '{student}' in {name} could be for {' or '.join(ids)}."
                " Give one of those ids."
            )
