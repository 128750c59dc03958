"""Grades a class: each student's work as it is read, skipping what is unchanged, and saving each result at once."""

from collections.abc import Callable, Collection, Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ..assignment.assignment import Assignment, load
from ..assignment.host import bundled
from ..course.adjustments import is_open, time_of, with_adjustment, with_lateness, with_marks
from ..course.marks import Marks, MarkSheet
from ..course.roster import Person
from ..course.settings import Course, Policy
from ..course.store import Store
from ..course.summary import Summary, summarise
from ..errors import GraderError, UsageError
from ..formats.files import digest, digest_files
from ..grading.digests import digest_path, grader_digest, scoring_digest
from ..grading.grader import Grader, ungraded
from ..grading.result import Result
from ..platforms.gradescope.recorded import restored
from ..reports.files import report_files
from ..reports.render import environment
from ..submission.gather import gather
from ..submission.identify import UNIDENTIFIED, Identifier
from ..submission.submission import Submission
from ..submission.upload import Upload


class Subject(NamedTuple):
    """An assignment, with what is the same for all who handed it in."""

    name: str
    policy: Policy
    basis: str
    sheet: MarkSheet | None = None  # None where there is no assignment to grade by
    error: str = ""


class Facts(NamedTuple):
    """What the course knows of a submission, besides its files."""

    person: Person
    upload: Upload
    subject: Subject
    marks: Marks
    submitted: datetime | None
    stamp: str  # a digest of all that its result depends on


class ClassRun:
    def __init__(
        self,
        course: Course,
        people: list[Person],
        identifier: Identifier,
        grader: Grader,
        store: Store,
        seed: int,
        marks: Path,
    ) -> None:
        self.people, self.identifier, self.grader, self.store = people, identifier, grader, store
        self.course, self.seed, self.marks_folder = course, seed, marks
        self.subjects: dict[Path | None, Subject] = {}
        self.summaries: list[Summary] = []
        self.ran = 0  # results for which some student code ran
        templates = [folder for folder in (self.course.folder / "templates", bundled("templates")) if folder.is_dir()]
        self._look = digest([grader_digest(), *map(digest_path, templates)])

    def grade(self, people: Collection[Person], fresh: bool, advance: Callable[[float], object]) -> None:
        """`advance` is called after each result, with the share of one student that it stands for."""
        shares: dict[str, float] = {}
        waiting: dict[tuple[str, str], Facts] = {}

        def done(summary: Summary) -> None:
            self.summaries.append(summary)
            advance(shares[summary.student])

        def to_run() -> Iterator[tuple[Assignment, Submission]]:
            for person in people:
                submissions = gather(person.id, person.uploads, self.identifier)
                shares[person.id] = 1 / len(submissions)
                for submission in submissions:
                    facts = self._facts(person, submission)
                    if summary := self._without_running(submission, facts, fresh):
                        done(summary)
                    elif facts.subject.sheet:
                        waiting[person.id, facts.subject.name] = facts
                        yield facts.subject.sheet.assignment, submission

        few = len(people) < self.grader.jobs
        for _, result in self.grader.grade_all(to_run(), few, fresh, lambda: environment(self.course.folder)):
            done(self._finish(result, waiting.pop((result.student, result.assignment))))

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

    def _facts(self, person: Person, submission: Submission) -> Facts:
        subject, upload = self.subject(submission.assignment), submission.upload
        assert upload
        marks = subject.sheet.marks.get(person.id, Marks()) if subject.sheet else Marks()
        submitted = time_of(person, upload, subject.policy, marks)
        words = (submission.problem, submission.notes, submission.remarks, submission.error)
        known = (person.aliases, person.listed, marks, submitted, upload.due, upload.marked_late)
        files = map(digest_files, (submission.files, submission.beside))
        stamp = digest([subject.basis, subject.error, repr((words, known)), upload.recorded, *files])
        return Facts(person, upload, subject, marks, submitted, stamp)

    def _without_running(self, submission: Submission, facts: Facts, fresh: bool) -> Summary | None:
        """The summary of a submission that needs no tests run or scored."""
        student, subject = submission.student, facts.subject
        if not fresh and (summary := self.store.unchanged(student, subject.name, facts.stamp)):
            return summary
        if not subject.sheet:
            result = ungraded(student, subject.name, self.seed, submission.problem, submission.error or subject.error)
            return self._finish(replace(result, remarks=list(submission.remarks)), facts)
        if submission.error:
            return self._finish(self.grader.result(subject.sheet.assignment, submission, [], submission.error), facts)
        if facts.upload.recorded:
            result = restored(self.grader, subject.sheet.assignment, submission, facts.upload.recorded)
            return self._finish(result, facts)
        return None

    def _finish(self, result: Result, facts: Facts) -> Summary:
        person, subject = facts.person, facts.subject
        assignment = subject.sheet.assignment if subject.sheet else None
        to_mark = list(dict.fromkeys(test.key for test in result.tests if is_open(test) and test.points))
        if not person.listed:
            result = replace(result, remarks=[*result.remarks, "This student is not on the roster."])
        if assignment and result.tests:
            result = with_marks(result, assignment, facts.marks)
            result = with_lateness(result, person, facts.upload, facts.submitted, subject.policy)
            result = with_adjustment(result, facts.marks)
        result, files = report_files(result, self.course, assignment.registry.reporters if assignment else None)
        summary = replace(
            summarise(result),
            name=person.name,
            open=to_mark,
            days_late=result.extra.get("days_late", 0),
            timed=bool(facts.submitted),
            basis=subject.basis,
            stamp=facts.stamp if result.lasting and not result.errors else "",
        )
        self.store.save(summary, files)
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
