"""A result of release 0.1.0, whose files the store lacks. Marks and policies still apply, to the tests as recorded."""

import contextlib

import msgspec
from msgspec.structs import replace

from ..course.summary import Summary
from ..formats.files import digest
from ..formats.text import number
from ..formats.times import read_time
from ..grading.result import Result
from ..platforms.gradescope.recorded import recorded_tests
from ..submission.submission import Submission
from .finish import reported
from .subject import Facts, Subject

_TIMES = ("submitted_at", "due_date")
OLD_PAGE = "staff-0.1.0.html"  # it shows the student's source, which a new one cannot


def carried_over(subject: Subject, facts: Facts, summary: Summary) -> Summary:
    """Its reports stay as the release wrote them until its grade, its marks or the policy changes."""
    stamp = digest([subject.rules, repr((facts.history[-1:], facts.timing))])
    if summary.stamp == stamp:
        return summary
    tested = subject.store.result(subject.name, summary.student) or _recorded(subject, summary)
    if not tested:
        return summary
    submitted, due = (read_time(text) if (text := tested.extra.get(key)) else None for key in _TIMES)
    timing = facts.timing._replace(submitted=facts.marks.submitted or submitted, due=due)
    new, files = reported(subject, facts, replace(tested, extra={}), timing)
    if not summary.stamp and _grade(new) == _grade(summary):
        summary = replace(summary, stamp=stamp, open=new.open, title=new.title)
        subject.store.save(summary, tested)
        return summary
    place = subject.run.published.output.place(summary.student, subject.name)
    kept = {path.name: path.read_bytes() for path in (*place.glob("submitted-*"), *place.glob(OLD_PAGE))}
    if OLD_PAGE not in kept and (place / "staff.html").exists():
        kept[OLD_PAGE] = (place / "staff.html").read_bytes()
    new = replace(new, stamp=stamp, lacks_files=True, standings=summary.standings, mistakes=summary.mistakes)
    return subject.run.published.save(new, tested, kept | dict(files), summary)


def _grade(summary: Summary) -> tuple[bool, str]:
    return summary.score is None, number(summary.so_far)


def _recorded(subject: Subject, summary: Summary) -> Result | None:
    """None unless `results.json` has every test that the assignment has now."""
    path = subject.run.published.output.place(summary.student, subject.name) / "results.json"
    if subject.assignment and not summary.errors:
        with contextlib.suppress(OSError, msgspec.DecodeError, LookupError):
            data = path.read_bytes()
            tests, lacking = recorded_tests(subject.assignment, data)
            if tests and not lacking:
                extra = msgspec.json.decode(data)["extra_data"]
                submission = Submission(summary.student, {}, summary.problem)
                result = subject.run.grader.result(subject.assignment, submission, tests)
                remarks = [remark for remark in summary.remarks if remark != summary.problem]
                return replace(result, remarks=remarks, extra={key: extra.get(key) for key in _TIMES})
    return None
