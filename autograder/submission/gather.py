"""A student's uploads, from however many sources, into one submission for each assignment."""

from collections.abc import Iterable
from pathlib import Path

from ..errors import GraderError
from .identify import Identifier
from .match import names_it
from .submission import Submission
from .upload import Upload

Sent = tuple[Submission, Upload]  # and the upload that it came in


def gather(student: str, uploads: Iterable[Upload], identifier: Identifier) -> list[Submission]:
    found: dict[Path, list[Sent]] = {}
    loose: list[Sent] = []  # for no assignment that can be told, such as a report without code
    unclear: list[Sent] = []
    for upload in uploads:
        try:
            identified = identifier.identify(student, upload.label, upload.read)
        except GraderError as error:
            return [Submission(student, {}, assignment=identifier.chosen, upload=upload, error=str(error))]
        for folder, submission in identified.submissions.items():
            found.setdefault(folder, []).append((submission, upload))
        if identified.problem:
            rest = Submission(student, {}, identified.problem, beside=identified.files)
            (unclear if identified.ambiguous else loose).append((rest, upload))

    submissions = []
    for folder, own in found.items():
        extras = [(rest, upload) for rest, upload in loose if not _for_another(upload, folder, identifier)]
        submission, upload = _joined(own, extras, identifier.wanted[folder.name])
        if submission.assignment:
            submissions.append(submission._replace(upload=upload))
        else:
            unclear.append((submission, upload))
    if not found:
        unclear += loose
    if unclear:
        problem = " ".join(dict.fromkeys(submission.problem for submission, _ in unclear))
        submissions.append(Submission(student, {}, problem, upload=unclear[0][1]))
    return submissions


def _for_another(upload: Upload, folder: Path, identifier: Identifier) -> bool:
    named = [name for name in identifier.wanted if names_it(upload.label, name)]
    return bool(named) and folder.name not in named


def _joined(own: list[Sent], extras: list[Sent], wanted: list[str]) -> Sent:
    """The last attempt that has the code counts, and the rest lies beside it."""
    coded = [sent for sent in own if wanted and wanted[0] in sent[0].files] or own[:1]
    times = [upload.submitted for _, upload in coded if upload.submitted]
    timed = len(times) == len(coded)
    submission, upload = coded[times.index(max(times))] if timed else coded[-1]
    remarks = upload.remarks
    if rivals := [rival for other, rival in coded if other.files != submission.files]:
        labels = " and ".join(one.label or one.ids[0][1] for one in (rivals[-1], upload))
        if not timed and rivals[-1].source == upload.source:
            problem = f"{labels} are both this student's, and differ. Remove the one that does not count."
            return Submission(submission.student, {}, problem), upload
        remarks += (f"There is more than one attempt, in {labels}. The later was graded.",)
    submission = submission._replace(remarks=remarks)
    for sent in (*own, *extras):
        if sent not in coded:
            submission = _with_more(submission, *sent, wanted)
    return submission, upload


def _with_more(submission: Submission, other: Submission, upload: Upload, wanted: list[str]) -> Submission:
    theirs = other.beside | other.files
    files = {name: theirs[name] for name in wanted if name in theirs} | submission.files
    notes = tuple(note for note in submission.notes if note.partition(" is missing.")[0] not in files)
    remarks = submission.remarks
    if not theirs:
        remarks += (f"Nothing could be used from {upload.label}. {other.problem}",)
    if upload.marked_late:
        remarks += (f"Canvas marks what is in {upload.label} as late.",)
    return submission._replace(files=files, beside=submission.beside | theirs, notes=notes, remarks=remarks)
