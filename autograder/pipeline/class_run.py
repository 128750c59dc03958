"""Grades what the store holds for one assignment, skipping what is unchanged, and saving each result at once."""

from collections.abc import Callable, Collection, Iterator

from msgspec.structs import replace

from ..assignment.assignment import Assignment
from ..course.roster import Person
from ..course.summary import Summary
from ..grading.grader import ungraded
from ..grading.result import Result
from ..platforms.gradescope.recorded import restored
from ..reports.render import environment
from ..submission.gather import gather
from ..submission.identify import UNIDENTIFIED
from ..submission.submission import Submission
from .finish import finish
from .subject import Facts, Subject
from .without_files import carried_over


def grade_subject(subject: Subject, people: Collection[Person], fresh: bool, advance: Callable[[], object]) -> int:
    """Brings `subject.summaries` up to date. Returns for how many some student code ran."""
    run, store = subject.run, subject.store
    folder = run.identifier.folders.get(subject.name)
    waiting: dict[str, Facts] = {}
    unidentified = {summary.student for summary in store.summaries(UNIDENTIFIED)}
    given_again: set[str] = set()  # those whose unidentified work of release 0.1.0 is done with
    if subject.name == UNIDENTIFIED and any(summary.lacks_files for summary in subject.summaries.values()):
        given_again.update(*map(store.handed_in, store.recorded("assignment")))
    subject.count_late_days()

    def done(student: str, summary: Summary | None) -> None:
        if summary:
            subject.summaries[student] = summary
        elif student in subject.summaries:
            run.published.remove(subject.summaries.pop(student))
        advance()

    def to_run() -> Iterator[tuple[Assignment, Submission]]:
        for person in people:
            facts, before = subject.facts(person, person.id not in unidentified), subject.summaries.get(person.id)
            if before and before.lacks_files and not facts.versions and person.id not in given_again:
                done(person.id, carried_over(subject, facts, before))
            elif not (facts.main or facts.zero or facts.is_marked or (subject.error and before and before.missing)):
                done(person.id, None)
            elif before and before.stamp == facts.stamp and not fresh and run.published.intact(before):
                done(person.id, before)
            else:
                submission = Submission(person.id, {}, "Nothing was handed in.", assignment=folder)
                if facts.main:
                    submission = gather(facts.versions, store.files, run.identifier)
                reuse = bool(before and before.tested == facts.tested and not fresh)
                if result := _without_running(subject, facts, submission, reuse):
                    done(person.id, finish(subject, facts, submission, result))
                elif subject.assignment:
                    waiting[person.id] = facts
                    yield subject.assignment, submission

    ran, few = 0, len(people) < run.grader.jobs
    for submission, result in run.grader.grade_all(to_run(), few, fresh, lambda: environment(run.course.folder)):
        done(result.student, finish(subject, waiting.pop(result.student), submission, result))
        ran += bool(result.ran)
    return ran


def _without_running(subject: Subject, facts: Facts, submission: Submission, reuse: bool) -> Result | None:
    """The result of a submission that needs no tests run or scored."""
    grader, assignment = subject.run.grader, subject.assignment
    if not assignment or not submission.assignment:
        error = submission.error or subject.error
        result = ungraded(submission.student, subject.name, subject.run.seed, submission.problem, error)
        return replace(result, title=assignment.spec.title if assignment else subject.name)
    if submission.error:
        return grader.result(assignment, submission, [], submission.error)
    if facts.main and facts.main.recorded:
        return restored(grader, assignment, submission, facts.main.recorded)
    if reuse and (stored := subject.store.result(subject.name, submission.student)):
        return replace(grader.result(assignment, submission, stored.tests), extra=stored.extra, shown=stored.shown)
    return None
