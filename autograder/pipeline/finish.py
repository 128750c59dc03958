"""From what the tests gave to a student's grade, reports and record."""

from collections.abc import Mapping

from msgspec.structs import replace

from ..course.adjustments import (
    Timing,
    is_open,
    with_adjustment,
    with_cleared_flags,
    with_lateness,
    with_marks,
    with_nothing_handed_in,
    with_nothing_to_mark,
)
from ..course.doubts import strays, with_doubts
from ..course.marks import marked_earlier
from ..course.own_files import own_files
from ..course.summary import Summary, summarise
from ..formats.files import digest, digest_files
from ..formats.text import printable
from ..grading.questions import with_question_rules
from ..grading.result import Result
from ..reports.files import report_files
from ..submission.submission import Submission
from .subject import Facts, Subject


def finish(subject: Subject, facts: Facts, submission: Submission, tested: Result) -> Summary:
    run, main, result = subject.run, facts.main, tested
    wanted = run.identifier.wanted_in(submission.files)
    if not main:
        result = with_nothing_handed_in(result)
    elif subject.assignment:
        result = with_doubts(result, submission, subject.assignment.files_in(submission.files), main.guessed)
    result = replace(result, own_files=own_files(submission, subject.name, run.identifier))
    work = work_digest(submission, result)
    if result.errors:
        work = subject.summaries[result.student].work if result.student in subject.summaries else ""
    elif result.tests:
        for mark in facts.history:
            if not mark.work:
                subject.store.update_mark(replace(mark, work=work))
        result = replace(result, remarks=[*result.remarks, *marked_earlier(facts.history, work)])
    summary, files = reported(subject, facts, result, facts.timing, work)
    lasting = tested.lasting and not summary.errors
    summary = replace(
        summary,
        missing=not main,
        strays=[*map(printable, strays(submission, wanted))] if main and not main.chosen else [],
        reply_to=(main.sender[0], main.reply_to) if main and main.reply_to else None,
        work=work,
        tested=facts.tested if lasting else "",
        stamp=facts.stamp if lasting else "",
    )
    if not main:  # it needs no attention, and only the gradebook says so
        own = [[flag for flag in flags if flag != summary.problem] for flags in (summary.flags, summary.remarks)]
        summary = replace(summary, problem="", flags=own[0], remarks=own[1])
    return run.published.save(summary, tested, files, subject.summaries.get(result.student))


def work_digest(submission: Submission, result: Result) -> str:
    """Names what a marker saw."""
    return digest([digest_files(submission.files), digest_files(result.attachments)])[:32]


def reported(
    subject: Subject, facts: Facts, result: Result, timing: Timing, work: str = ""
) -> tuple[Summary, Mapping[str, str | bytes]]:
    """With the marks and the course's policies applied."""
    assignment = subject.assignment
    to_mark = list(dict.fromkeys(test.key for test in result.tests if is_open(test) and (test.points or test.bonus)))
    if not facts.person.listed:
        result = replace(result, remarks=[*result.remarks, "This student is not on the roster."])
    if assignment and result.tests:
        result = with_marks(result, assignment, facts.marks)
        if facts.zero:
            result = with_nothing_to_mark(result)
        result = with_question_rules(result, assignment)
        result = with_adjustment(with_lateness(result, timing, subject.policy), facts.marks)
    result = replace(with_cleared_flags(result, facts.marks, work), links=subject.links(result.student))
    result, files = report_files(result, subject.run.course, assignment.registry.reporters if assignment else None)
    summary = replace(
        summarise(result, assignment.items if assignment else {}),
        name=facts.person.name,
        open=to_mark,
        days_late=result.extra.get("days_late", 0),
        timed=bool(timing.submitted or timing.doubt),
        marks=digest([repr(facts.marks)])[:8],
        basis=subject.basis,
    )
    return summary, files
