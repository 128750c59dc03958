"""The files about the class as a whole, written once every result is in."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..course.gradebook import Gradebook
from ..course.output import ANSWERS, GRADEBOOK, PAGE, similar_page
from ..course.roster import Person
from ..course.summary import Summary
from ..errors import GraderError, describe
from ..formats.files import write_atomic
from ..platforms.feedback import feedback_zips
from ..platforms.lms import Export
from ..reports.overview import class_page
from ..reports.render import render
from ..submission.identify import UNIDENTIFIED
from .notices import notices_of
from .subject import ClassRun, Subject


class Move(NamedTuple):
    student: str
    assignment: str
    before: float | None
    after: float | None
    gone: bool = False


class GradedClass(NamedTuple):
    summaries: list[Summary]  # of this run
    book: Gradebook
    moves: list[Move]  # since the last run that finished
    written: list[Path]
    notices: list[str]
    ran: int = 0  # results for which some student code ran


def publish(
    run: ClassRun,
    subjects: list[Subject],
    current: list[str],
    exports: list[Export],
    only: list[Person],
    notices: list[str],
) -> GradedClass:
    """`current` are the assignments to fill in."""
    published, store, folder = run.published, run.published.store, run.published.output.folder
    book = Gradebook(list(run.people.values()), store.summaries())
    notices, written = list(notices), [folder / PAGE, folder / GRADEBOOK]
    published.sweep({subject.name: subject.summaries.values() for subject in subjects})
    write_atomic(folder / GRADEBOOK, book.grades_csv())
    if answers := book.answers_csv():
        write_atomic(folder / ANSWERS, answers)
        written.append(folder / ANSWERS)
    else:
        (folder / ANSWERS).unlink(missing_ok=True)

    current = [name for name in current if name in book.columns]
    regraded = [one.name for one in subjects if one.name in book.columns and one.name not in (*current, UNIDENTIFIED)]
    for export in exports:
        filled = export.filled(book.columns, current, regraded, run.course, store)
        notices += filled.notices
        store.add_sent(filled.grades)
        written.append(published.upload(export.sheet.path.name, filled.data, [*current, *regraded]))
    for path in published.withdrawn:
        notices.append(f"Removed {path}, which was filled in before grades changed. Give --gradebook to make it again.")
    for subject in subjects:
        written += feedback_zips(published, subject.name, list(subject.summaries.values()), notices.append)
        if subject.sheets:
            rows = [person for person in run.people.values() if person.listed or person.id in subject.summaries]
            subject.sheets.write(rows, {key for summary in subject.summaries.values() for key in summary.open})
            written.append(subject.sheets.path)

    notices = list(dict.fromkeys([*notices, *notices_of(run, subjects, book)]))
    try:
        page = class_page(book, run.course, notices)
    except Exception as error:  # the course may have a template of its own
        raise GraderError(f"{PAGE} could not be made. {describe(error)}") from None
    write_atomic(folder / PAGE, page)
    for path in (folder / similar_page(name) for name in book.columns):
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomic(path, render(run.course.folder, "not_compared.html"))
    with store.transaction():
        moves = sorted(move for subject in subjects if subject.name != UNIDENTIFIED for move in _moves(subject))
        if not only:
            store.finish()
    chosen = {person.id for person in only} or run.people
    summaries = [one for subject in subjects for one in subject.summaries.values() if one.student in chosen]
    return GradedClass(summaries, book, moves, written, notices)


def _moves(subject: Subject) -> Iterator[Move]:
    scores = {student: summary.score for student, summary in subject.summaries.items()}
    for student, before in subject.store.fact(f"told {subject.name}", dict[str, float | None], {}).items():
        if student in subject.run.people and (student not in scores or scores[student] != before):
            yield Move(student, subject.name, before, scores.get(student), student not in scores)
    subject.store.set_fact(f"told {subject.name}", scores)
