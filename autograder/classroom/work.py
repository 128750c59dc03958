"""A student's handins, from however many sources, into one piece of work for each assignment."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from ..errors import GraderError
from ..submission.collect import Upload
from ..submission.identify import Identifier
from ..submission.match import Submission, names_it
from .handin import Handin
from .roster import Person


class Work(NamedTuple):
    folder: Path | None  # the assignment's, where there is telling which it is for
    submission: Submission
    handin: Handin  # the one that counts
    remarks: tuple[str, ...] = ()  # for staff
    error: str = ""  # why it could not be read, where that is not the student's fault


def gather(person: Person, identifier: Identifier) -> list[Work]:
    found: dict[Path, list[Work]] = {}
    loose: list[Work] = []  # for no assignment that can be told, such as a report without code
    unclear: list[Work] = []
    for handin in person.handins:
        uploads: list[Upload] = []

        def read(handin: Handin = handin, uploads: list[Upload] = uploads) -> Upload:
            uploads.append(handin.read())
            return uploads[0]

        try:
            submissions, problem, ambiguous = identifier.identify(person.id, handin.label, read)
        except GraderError as error:
            return [Work(identifier.chosen, Submission(person.id, {}), handin, error=str(error))]
        for folder, submission in submissions.items():
            found.setdefault(folder, []).append(Work(folder, submission, handin))
        if problem:
            files = uploads[0].files if uploads else {}
            work = Work(None, Submission(person.id, {}, problem, beside=files), handin)
            (unclear if ambiguous else loose).append(work)
    works = []
    for folder, own in found.items():
        extras = [work for work in loose if not _for_another(work, folder, identifier)]
        works.append(_joined(own, extras, identifier.wanted[folder.name]))
    unclear += [work for work in works if not work.folder] + ([] if found else loose)
    works = [work for work in works if work.folder]
    if unclear:
        problem = " ".join(dict.fromkeys(work.submission.problem for work in unclear))
        works.append(Work(None, Submission(person.id, {}, problem), unclear[0].handin))
    return works


def _for_another(work: Work, folder: Path, identifier: Identifier) -> bool:
    named = [name for name in identifier.wanted if names_it(work.handin.label, name)]
    return bool(named) and folder.name not in named


def _joined(own: list[Work], extras: list[Work], wanted: list[str]) -> Work:
    """The last attempt that has the code counts, and the rest lies beside it."""
    if len(own) == 1 and not extras:
        return own[0]._replace(remarks=own[0].handin.remarks)
    coded = [work for work in own if {*wanted[:1]} & {*work.submission.files}] or own[:1]
    times = [work.handin.submitted for work in coded]
    timed = [time for time in times if isinstance(time, datetime)]
    main = coded[times.index(max(timed))] if len(timed) == len(coded) else coded[-1]
    submission, remarks = main.submission, list(main.handin.remarks)
    if rivals := [work for work in coded if work.submission.files != submission.files]:
        labels = " and ".join(work.handin.label or work.handin.ids[0][1] for work in (rivals[-1], main))
        if len(timed) < len(coded) and rivals[-1].handin.source == main.handin.source:
            problem = f"{labels} are both this student's, and differ. Remove the one that does not count."
            return Work(None, Submission(submission.student, {}, problem), main.handin)
        remarks.append(f"There is more than one attempt, in {labels}. The later was graded.")
    files, beside = dict(submission.files), dict(submission.beside)
    for other in [work for work in (*own, *extras) if work not in coded]:
        theirs = other.submission.beside | other.submission.files
        files = {name: theirs[name] for name in wanted if name in theirs} | files
        beside |= theirs
        if not theirs:
            remarks.append(f"Nothing could be used from {other.handin.label}. {other.submission.problem}")
        if other.handin.marked_late:
            remarks.append(f"Canvas marks what is in {other.handin.label} as late.")
    notes = tuple(note for note in submission.notes if note.partition(" is missing.")[0] not in files)
    return main._replace(
        submission=submission._replace(files=files, beside=beside, notes=notes), remarks=tuple(remarks)
    )
