"""What staff are told about the class as a whole."""

from collections.abc import Iterator

from ..course.gradebook import Gradebook
from ..formats.text import count
from ..submission.identify import UNIDENTIFIED
from ..submission.match import listing
from .subject import ClassRun, Subject


def notices_of(run: ClassRun, subjects: list[Subject], book: Gradebook) -> Iterator[str]:
    if unknown := [person.id for person in run.people.values() if not person.listed]:
        yield f"Not on the roster: {listing(unknown)}."
    for subject in subjects:
        if subject.name in book.columns:
            yield from _about(subject, book)
    sources = run.published.store.fact("sources of 0.1.0", dict[str, list[str]], {})
    for name, column in book.columns.items():
        if lacking := sum(summary.lacks_files for summary in column):
            where = listing(sources[name]) if sources.get(name) else "its source"
            yield f"{name}: the files of {count(lacking, 'submission')} were not kept. To regrade, give {where} again."
        elif len(sources.get(name, ())) > 1:
            store = run.published.store
            given = {work.origin for student in store.handed_in(name) for work in store.work(name, student)}
            if absent := [source for source in sources[name] if source not in given]:
                yield f"{name} was also graded from {listing(absent)}, which has not been given again."
    if gone := sorted(book.columns.keys() - {*run.identifier.folders, UNIDENTIFIED}):
        yield (
            f"{listing(gone)} counts in the total, though there is no such assignment now."
            " To take it out, put its folder back and use --remove."
        )
    if others := sorted(book.columns.keys() - {subject.name for subject in subjects}):
        yield f"The gradebook has {listing(others)} as last graded."
    if unused := sorted(run.course.settings.assignments.keys() - {*run.identifier.folders, *book.columns}):
        yield f"course.yaml has settings for {listing(unused)}, but there is no such assignment."


def _about(subject: Subject, book: Gradebook) -> Iterator[str]:
    name, policy, people = subject.name, subject.policy, subject.run.people.values()
    column = [summary for summary in subject.summaries.values() if not summary.missing]
    yield from subject.sheets.notices if subject.sheets else ()
    present = {summary.student for summary in column}
    absent = [line for line in book.lines if line.student not in present and UNIDENTIFIED not in line.results]
    if absent:
        named = [f"{line.student} ({line.name})" if line.name else line.student for line in absent]
        yield f"No submission for {name}: {listing(named)}."
    if found := [f"{line.student} ({listing(line.strays)})" for line in absent if line.strays]:
        yield f"Files that fit no assignment, from students with no {name}: {', '.join(found)}."
    if stale := sum(summary.basis != subject.basis and not summary.lacks_files for summary in column):
        yield f"{name} has changed since {count(stale, 'other student')} had it graded. Run again without --only."
    if policy.penalty_per_day and (untimed := sum(not summary.timed for summary in column)):
        yield (
            f"{name}: no time is known for {count(untimed, 'submission')}, so there is no late penalty for those."
            " Times can be typed in the marks sheet."
        )
    if policy.extensions:
        known = {alias.casefold() for person in people for alias in person.aliases}
        if strangers := [student for student in policy.extensions if student.casefold() not in known]:
            yield f"{name}: course.yaml has extensions that match no student: {listing(strangers)}."
