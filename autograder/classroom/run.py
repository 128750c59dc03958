"""Grades a class: each student's work as it is read, skipping what is unchanged, and saving each result at once."""

from collections.abc import Callable, Collection, Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from ..errors import GraderError, UsageError
from ..formats.files import digest, digest_files
from ..grading.cache import digest_path, grader_digest, scoring_digest
from ..grading.grader import Entry, Grader, attach, ungraded
from ..grading.result import Result
from ..reports.output import REPORTERS
from ..reports.render import environment
from ..spec.assignment import load
from ..spec.course import Policy
from ..spec.host import bundled
from ..submission.identify import UNIDENTIFIED, Identifier
from .ledger import Ledger
from .marks import Marks, MarkSheet
from .recorded import restore
from .roster import Person
from .settle import adjust, give_marks, is_open, time_of
from .summary import Summary, summarise
from .work import Work, gather


class Subject(NamedTuple):
    """An assignment, with what is the same for all who handed it in."""

    name: str
    policy: Policy
    basis: str
    sheet: MarkSheet | None = None  # None where there is no assignment to grade by
    error: str = ""


class Job(NamedTuple):
    person: Person
    work: Work
    subject: Subject
    marks: Marks
    submitted: datetime | None
    stamp: str


class ClassRun:
    def __init__(
        self, people: list[Person], identifier: Identifier, grader: Grader, ledger: Ledger, seed: int, marks: Path
    ) -> None:
        self.people, self.identifier, self.grader, self.ledger = people, identifier, grader, ledger
        self.course, self.seed, self.marks_folder = ledger.output.course, seed, marks
        self.subjects: dict[Path | None, Subject] = {}
        self.summaries: list[Summary] = []
        self.ran = 0  # results for which some student code ran
        self._waiting: dict[tuple[str, str], Job] = {}
        templates = [folder for folder in (self.course.folder / "templates", bundled("templates")) if folder.is_dir()]
        self._look = digest([grader_digest(), *map(digest_path, templates)])

    def grade(self, people: Collection[Person], fresh: bool, advance: Callable[[float], object]) -> None:
        """`advance` is called after each result, with the share of one student that it stands for."""
        shares: dict[str, float] = {}

        def done(summary: Summary) -> None:
            self.summaries.append(summary)
            advance(shares[summary.student])

        def entries() -> Iterator[Entry]:
            for person in people:
                works = gather(person, self.identifier)
                for work in works:
                    shares[person.id] = 1 / len(works)
                    started = self._start(self._job(person, work), fresh)
                    if isinstance(started, Summary):
                        done(started)
                    else:
                        yield started

        few = len(people) < self.grader.jobs
        for _, result in self.grader.grade_all(entries(), few, lambda: environment(self.course.folder)):
            done(self._finish(self._waiting.pop((result.student, result.assignment)), result))

    def subject(self, folder: Path | None) -> Subject:
        if folder not in self.subjects:
            name = folder.name if folder else UNIDENTIFIED
            policy = self.course.policy(name)
            _refuse_shared_extensions(name, policy, self.people)
            subject = Subject(name, policy, digest([self._look, repr(policy), *sorted(self.course.released(name))]))
            try:
                if folder:
                    assignment = load(folder, self.seed)
                    basis = digest([subject.basis, scoring_digest(assignment, self.grader.runner.digests(assignment))])
                    sheet = MarkSheet(self.marks_folder / f"{name}.csv", assignment, policy, self.people)
                    subject = subject._replace(basis=basis, sheet=sheet)
            except GraderError as error:
                subject = subject._replace(error=str(error))
            self.subjects[folder] = subject
        return self.subjects[folder]

    def _job(self, person: Person, work: Work) -> Job:
        subject, submission, handin = self.subject(work.folder), work.submission, work.handin
        marks = (subject.sheet and subject.sheet.marks.get(person.id)) or Marks()
        submitted = time_of(person, handin, subject.policy, marks)
        facts = (person.aliases, person.listed, submission.problem, submission.notes, work.remarks, work.error, marks)
        times = (submitted, handin.due, handin.marked_late)
        files = map(digest_files, (submission.files, submission.beside))
        stamp = digest([subject.basis, subject.error, repr((facts, times)), handin.recorded, *files])
        return Job(person, work, subject, marks, submitted, stamp)

    def _start(self, job: Job, fresh: bool) -> Summary | Entry:
        """The summary of a job that needs no tests run or scored, and else what to hand to the grader."""
        student, subject, work = job.person.id, job.subject, job.work
        if not fresh and (summary := self.ledger.unchanged(student, subject.name, job.stamp)):
            return summary
        if not subject.sheet:
            problem, error = work.submission.problem, work.error or subject.error
            return self._finish(job, ungraded(student, subject.name, self.seed, problem, error))
        entry = Entry(subject.sheet.assignment, work.submission, fresh)
        if work.error:
            return self._finish(job, self.grader.blank(entry, work.error))
        if work.handin.recorded:
            restore(result := self.grader.blank(entry), entry.assignment, work.handin.recorded)
            attach(result, work.submission)
            return self._finish(job, result)
        self._waiting[student, subject.name] = job
        return entry

    def _finish(self, job: Job, result: Result) -> Summary:
        person, work, subject, marks, submitted, stamp = job
        assignment = subject.sheet.assignment if subject.sheet else None
        to_mark = list(dict.fromkeys(test.key for test in result.tests if is_open(test) and test.points))
        result.remarks += [*work.remarks, *([] if person.listed else ["This student is not on the roster."])]
        days = 0
        if assignment and result.tests:
            give_marks(result, assignment, marks)
            days = adjust(result, person, work.handin, submitted, subject.policy, marks)
        result, files = self.ledger.output.render(result, assignment.registry.reporters if assignment else REPORTERS)
        summary = summarise(result)
        summary.name, summary.open, summary.days_late, summary.timed = person.name, to_mark, days, bool(submitted)
        summary.basis, summary.stamp = subject.basis, stamp if result.lasting and not summary.errors else ""
        self.ledger.save(summary, result, files)
        self.ran += bool(result.ran)
        return summary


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
