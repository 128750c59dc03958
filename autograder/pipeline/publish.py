"""The files about the class as a whole, written once every result is in."""

from collections.abc import Iterator
from pathlib import Path

from ..course.gradebook import Gradebook
from ..course.output import ANSWERS, GRADEBOOK, PAGE, UPLOAD
from ..course.roster import Roster
from ..errors import GraderError, describe
from ..formats.files import write_atomic
from ..formats.sheets import Sheet
from ..formats.text import count
from ..platforms.lms import Filler
from ..reports.overview import class_page
from ..submission.match import listing
from .class_run import ClassRun


def publish(run: ClassRun, book: Gradebook, roster: Roster, exports: list[Sheet]) -> tuple[list[Path], list[str]]:
    """Returns what was written, and what staff should be told."""
    folder, notices = run.store.output.folder, list(_notices(run, book))
    current = [subject.name for subject in run.subjects.values() if subject.name in book.columns]
    files = {folder / GRADEBOOK: book.grades_csv(), folder / ANSWERS: book.answers_csv()}
    for sheet in exports:
        (folder / UPLOAD).mkdir(exist_ok=True)
        filler = Filler(sheet, roster, run.course, notices.append)
        files[folder / UPLOAD / sheet.path.name] = filler.filled(book, current)
    for stale in (*folder.glob(".*.partial"), *([] if files[folder / ANSWERS] else [folder / ANSWERS])):
        stale.unlink(missing_ok=True)
    for path, data in files.items():
        if data:
            write_atomic(path, data)
    sheets = [subject.sheet for subject in run.subjects.values() if subject.sheet]
    for sheet_of in sheets:
        column = book.columns.get(sheet_of.assignment.name, [])
        students, tests = {one.student for one in column}, {key for one in column for key in one.open}
        keys = [key for key in sheet_of.assignment.items if key in tests]
        sheet_of.extend([person for person in run.people if person.id in students], keys)
    try:
        page = class_page(book, run.course, notices)
    except Exception as error:  # the course may have a template of its own
        raise GraderError(f"{PAGE} could not be made. {describe(error)}") from None
    write_atomic(folder / PAGE, page)
    return [folder / PAGE, *(path for path, data in files.items() if data), *(one.path for one in sheets)], notices


def withdraw_uploads(folder: Path, written: list[Path]) -> Iterator[str]:
    """Once scores have moved, an export that an earlier run filled in must not be imported."""
    for path in sorted({*(folder / UPLOAD).glob("*.csv")} - {*written}):
        path.unlink()
        yield f"Removed {path}, which was filled in before scores moved. Give --gradebook to make it again."


def _notices(run: ClassRun, book: Gradebook) -> Iterator[str]:
    if unknown := [person.id for person in run.people if not person.listed]:
        yield f"Not on the roster: {listing(unknown)}."
    for subject in run.subjects.values():
        if not (column := book.columns.get(subject.name)):
            continue
        name, policy, present = subject.name, subject.policy, {summary.student for summary in column}
        yield from subject.sheet.notices if subject.sheet else ()
        if missing := [person.id for person in run.people if person.id not in present and not person.uploads]:
            yield f"No submission for {name}: {listing(missing)}."
        if stale := sum(summary.basis != subject.basis for summary in column):
            yield f"{name} has changed since {count(stale, 'other student')} had it graded. Run again without --only."
        if policy.penalty_per_day and (untimed := sum(not summary.timed for summary in column)):
            yield (
                f"{name}: no time is known for {count(untimed, 'submission')}, so there is no late penalty for those."
                " Times can be typed in the marks sheet."
            )
        if policy.extensions:
            known = {alias.casefold() for person in run.people for alias in person.aliases}
            if strangers := [student for student in policy.extensions if student.casefold() not in known]:
                yield f"{name}: course.yaml has extensions that match no student: {listing(strangers)}."
    if others := sorted(book.columns.keys() - {subject.name for subject in run.subjects.values()}):
        yield f"The gradebook has {listing(others)} as last graded."
    if unused := sorted(run.course.settings.assignments.keys() - {*run.identifier.folders, *book.columns}):
        yield f"course.yaml has settings for {listing(unused)}, but there is no such assignment."
