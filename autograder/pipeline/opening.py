"""One upload, read and identified: the work that it would be for each assignment. Nothing here touches the store."""

from datetime import datetime, timezone
from typing import NamedTuple

from msgspec.structs import replace

from ..errors import GraderError
from ..formats.files import Files, digest
from ..formats.text import printable
from ..platforms.moodle.times import Times
from ..submission.collect import Unpacked, Unreadable
from ..submission.identify import Identifier, is_like
from ..submission.upload import Upload
from ..submission.work import Work


class Opened(NamedTuple):
    work: Work  # for no assignment yet
    files: Files
    found: dict[str, Work]  # for each assignment that it is for
    doubt: str = ""  # why some or all of it fits none
    ambiguous: bool = False


def open_upload(student: str, upload: Upload, identifier: Identifier, times: Times, source: int, origin: str) -> Opened:
    """`source` and `origin` are the number and the path of the source that it came in."""
    chosen = identifier.chosen
    unpacked, problem, error = Unpacked({}, []), "", ""
    try:
        unpacked = upload.read()
    except Unreadable as refusal:
        problem = str(refusal)
    except GraderError as fault:
        error = str(fault)
    files = {name: digest([data]) for name, data in unpacked.files.items()}
    work = Work(
        student=student,
        assignment="",
        files=files,
        key=digest([repr((sorted(files.items()), problem, error, upload.serial, upload.submitted)), upload.recorded]),
        source=source,
        origin=origin,
        received=datetime.now(timezone.utc),
        sender=upload.ids[0],
        label=upload.label,
        chosen=bool(chosen),
        skipped=unpacked.skipped[:5],
        problem=problem,
        error=error,
        remarks=list(upload.remarks),
        submitted=upload.submitted,
        due=upload.due,
        doubt=upload.doubt,
        serial=upload.serial,
        partners=list(upload.partners),
        recorded=upload.recorded,
        reply_to=printable(upload.reply_to),
    )
    work = times.timed(work, alone=bool(chosen))
    if problem or error:
        folders = identifier.named_by(upload.label)
        return Opened(work, {}, {folder.name: work for folder in folders}, problem)
    identified = identifier.identify(student, upload.label, lambda: unpacked)
    found = {}
    for folder, submission in identified.submissions.items():
        main = [file for file in identifier.wanted_in(submission.files)[folder.name][:1] if file in submission.files]
        named = any(is_like(name, file) for file in main for name in files)
        found[folder.name] = replace(work, has_code=named, guessed=bool(main) and not named)
    return Opened(work, unpacked.files, found, identified.problem, identified.ambiguous)
