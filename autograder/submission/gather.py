"""The versions of a student's work for one assignment, into the submission that is graded."""

from collections.abc import Callable
from pathlib import Path

from ..formats.files import Files
from .collect import Unpacked
from .identify import Identifier
from .match import Matcher, listing
from .submission import Submission
from .work import Work, counting, newest


def gather(versions: list[Work], read: Callable[[Work], Files], identifier: Identifier) -> Submission:
    """The newest version that has the code counts, and those without code, such as a report, lie beside it.

    It has no `assignment` where there is no telling what to grade.
    """
    versions = [work for work in versions if not work.removed]
    main = counting(versions)
    assert main
    student, folder = main.student, identifier.folders.get(main.assignment)
    if errors := [work.error for work in versions if work.error]:
        return Submission(student, {}, assignment=folder, error=errors[-1])
    if not folder:
        return Submission(student, {}, " ".join(dict.fromkeys(work.problem for work in versions)))

    def opened(work: Work) -> Submission:
        if work.problem or not identifier.wanted[work.assignment]:
            return Submission(student, {}, work.problem)
        if work.guessed and work is not main:
            return Submission(student, {}, beside=read(work))
        label = "" if work.chosen else work.label
        unpacked = Unpacked(read(work), work.skipped)
        matcher = Matcher(unpacked, label, identifier.wanted, identifier.provided, identifier.starter)
        return matcher.submission(student, work.assignment)

    submission = opened(main)
    remarks = [*submission.remarks, *main.remarks]
    others = [work for work in versions if work.has_code and work is not main]
    for work in others:
        tied = work.source == main.source and not (work.submitted and main.submitted)
        if tied and opened(work).files != submission.files:
            both = f"{work.title} and {main.title} are both this student's, and differ."
            return Submission(student, {}, f"{both} Remove the one that does not count.")
    if rivals := [work for work in others if work.origin != main.origin and work.files != main.files]:
        remarks.append(f"There is more than one attempt, in {rivals[-1].title} and {main.title}. The later was graded.")
    submission = submission._replace(assignment=folder, remarks=tuple(remarks))
    for work in versions:
        if not work.has_code and work is not main:
            wanted = identifier.wanted_in(submission.files)[main.assignment]
            submission = _with_more(submission, opened(work), work, main, wanted)
    if not submission.matching("*.pdf") and (earlier := [work for work in others if any(map(_is_report, work.files))]):
        reports = {name: data for name, data in read(newest(earlier)).items() if _is_report(name)}
        remark = f"The newest attempt has no PDF, so {listing(list(reports))} is kept from an earlier one."
        return submission._replace(beside=submission.beside | reports, remarks=(*submission.remarks, remark))
    return submission


def _with_more(submission: Submission, other: Submission, work: Work, main: Work, wanted: list[str]) -> Submission:
    theirs, newer = other.beside | other.files, work.replaces(main)
    files = {name: theirs[name] for name in wanted if name in theirs} | submission.files
    remarks = submission.remarks
    if newer:
        has_report = any(map(_is_report, files))
        files |= {name: data for name, data in theirs.items() if name in wanted or (has_report and _is_report(name))}
        endings = {Path(name).suffix for name in wanted}
        if code := [name for name in theirs if name not in files and Path(name).suffix in endings]:
            remarks += (f"{work.title} came later and holds {listing(code)}, which was not graded.",)
    if not theirs and (newer or work.source == main.source):
        remarks += (f"Nothing could be used from {work.title}. {other.problem}",)
    if work.doubt:
        remarks += (f"{work.title}: {work.doubt}",)
    notes = tuple(note for note in submission.notes if note.partition(" is missing.")[0] not in files)
    beside = submission.beside | theirs if newer or main.has_code else theirs | submission.beside
    return submission._replace(files=files, beside=beside, notes=notes, remarks=remarks)


def _is_report(name: str) -> bool:
    return name.lower().endswith(".pdf")
