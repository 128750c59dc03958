"""What may have cost a student points through no fault in their code, for staff to look at."""

import re
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from msgspec.structs import replace

from ..formats.files import Files
from ..grading.result import Result
from ..submission.identify import is_like
from ..submission.match import listing
from ..submission.submission import Submission

_DOCUMENTS = (".doc", ".docx", ".odt", ".pages", ".pdf", ".ppt", ".pptx", ".rtf", ".tex")
_SYNTAX = re.compile(r"\b(Syntax|Indentation|Tab)Error\b")


def with_doubts(result: Result, submission: Submission, wanted: list[str], guessed: bool) -> Result:
    remarks, attachments = list(result.remarks), dict(result.attachments)
    if not result.problem and any(test.failed for test in result.tests):
        remarks += [*_other_files(submission, wanted), *_not_started(result), *(submission.notes if guessed else ())]
    everything = submission.beside | submission.files
    documents = {name: data for name, data in everything.items() if name.lower().endswith(_DOCUMENTS)}
    for pattern in sorted({test.verdict.attachments for test in result.tests} - {""}):
        if documents and not submission.matching(pattern):
            remarks.append(f"There is no {pattern} to mark, but there is {listing(list(documents))}.")
            attachments |= documents
    return replace(result, remarks=list(dict.fromkeys(remarks)), attachments=attachments)


def _other_files(submission: Submission, wanted: list[str]) -> Iterator[str]:
    """A file that is missing, or one that was passed over though it is named much like the one that was graded."""
    everything = submission.beside | submission.files
    for file in wanted:
        graded = submission.files.get(file)
        if graded is None:
            yield f"{file} is missing. The submission holds: {listing(list(everything))}."
            continue
        rivals = [name for name in everything if name not in wanted and is_like(name, file)]
        if differing := [name for name in rivals if everything[name] != graded]:
            yield f"{file} was graded, and not {listing(differing)}."


def _not_started(result: Result) -> Iterator[str]:
    for verdict in (test.verdict for test in result.tests if test.failed):
        if verdict.unusable and verdict.outcome != "missing":
            yield f"Tests did not run, since {verdict.unusable}. {verdict.message.partition(chr(10))[0]}"
            return
        if verdict.outcome == "exception" and (found := _SYNTAX.search(verdict.message)):
            yield f"Tests failed with a {found[0]}."
            return


def strays(submission: Submission, wanted: Mapping[str, list[str]]) -> list[str]:
    """Code that no assignment asks for and that the submission does not use. It may be misnamed work for another."""
    asked = {PurePosixPath(file.lower()).name for files in wanted.values() for file in files}
    endings = {PurePosixPath(file).suffix for file in asked}
    files: Files = submission.beside | submission.files
    paths = {name: PurePosixPath(name.lower()) for name in files}
    used = b"".join(files[name][:200_000] for name, path in paths.items() if path.name in asked)[:1_000_000].lower()
    code = [name for name, path in paths.items() if path.suffix in endings and path.name not in asked][:20]
    return [name for name in code if paths[name].stem.encode(errors="replace") not in used]
