"""Who sees what. Templates are given a View, so that one for students has nothing in it to leak."""

import sys
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ..checks.verdict import Visibility
from ..course.settings import Course
from ..formats.files import Files, digest
from ..grading.result import Result, TestResult, earned, worth

_HARMLESS = (".pdf", ".png", ".jpg", ".docx", ".odt", ".pptx")


class Report(NamedTuple):
    """What a reporter is given: a result, and the course that it belongs to."""

    result: Result
    course: Course


class Section(NamedTuple):
    id: str
    title: str
    tests: list[TestResult]
    earned: Fraction
    points: Fraction
    awaiting: Fraction
    withheld: int


class View(NamedTuple):
    result: Result
    staff: bool
    sections: list[Section]
    withheld: int  # tests that are left out; if any are, so is the total
    reference: Files


def for_student(test: TestResult) -> TestResult:
    """A test without what is for staff, and without anything that could give a held-out input away."""
    verdict = replace(test.verdict, flags=[], charts=[], wrong={})
    if test.held_out or verdict.outcome == "error":
        verdict = replace(verdict, given="", expected=None, actual=None, detail="")
    return replace(test, verdict=verdict, output="" if test.held_out else test.output)


def said_once(result: Result, stand_alone: bool = False) -> Result:
    """The result with the reason why a file could not be prepared among its notes, and not under every test.

    Preparing sees no input, so the reason can be shown. But a limit that only hidden tests have stays theirs.
    Where tests have to `stand_alone`, as on Gradescope, each keeps its one sentence.
    """
    stopped = [test for test in result.tests if test.verdict.unusable]
    if not stopped:
        return result
    shown = [test for test in stopped if test.visibility == "visible" or test.verdict.outcome == "exception"]
    reasons = list(dict.fromkeys(map(_reason, shown)))

    def brief(test: TestResult) -> TestResult:
        verdict = test.verdict
        if not verdict.unusable or _reason(test) not in reasons:
            return replace(test, verdict=replace(verdict, unusable=""))
        message = verdict.message if stand_alone else f"Not run, since {verdict.unusable}."
        hint = test.hint if test.mistake else ""
        return replace(test, verdict=replace(verdict, message=message, given="", detail=""), hint=hint)

    return replace(result, notes=reasons + result.notes, tests=list(map(brief, result.tests)))


def _reason(test: TestResult) -> str:
    verdict = test.verdict
    message = verdict.message if verdict.outcome == "exception" else f"{verdict.unusable}. {verdict.message}"
    where = verdict.detail.rpartition("\n")[0] if verdict.detail.startswith("Traceback") else verdict.detail
    return f"{message}\n{where}".rstrip()  # the message has the traceback's last line


def staff_view(result: Result) -> View:
    result = said_once(result)
    return View(result, True, _sections(result, result.tests), 0, result.reference_files)


def student_view(report: Report) -> View:
    result, course = said_once(report.result), report.course
    released: frozenset[Visibility] = course.released(result.assignment)
    policy = course.policy(result.assignment)
    tests = [for_student(test) for test in result.tests if test.visibility in released]
    withheld = len(result.tests) - len(tests)
    error = "The grader failed" if result.errors else ""
    safe = replace(result, tests=tests, error=error, reference_files={}, attachments={}, extra={})
    if withheld:  # a penalty in proportion to the total would give the total away
        safe = replace(safe, adjustments=[])
    reference = result.reference_files if policy.published and policy.show_reference else {}
    return View(safe, False, _sections(result, tests), withheld, reference)


def _sections(result: Result, shown: list[TestResult]) -> list[Section]:
    groups: dict[str, list[TestResult]] = {name: [] for name in result.questions if result.tests}
    totals = dict.fromkeys(groups, 0)
    for test in shown:
        groups[test.question].append(test)
    for test in result.tests:
        totals[test.question] += 1
    return [
        Section(
            name,
            result.questions[name],
            tests,
            earned(tests),
            worth(tests),
            worth(test for test in tests if test.earned is None),
            totals[name] - len(tests),
        )
        for name, tests in groups.items()
    ]


def attachment_name(name: str) -> str:
    """Where beside `staff.html` a submitted file is kept. It loses any ending that a browser would run."""
    flat = "".join(c if c.isalnum() or c in "-_." else "_" for c in name)
    encoding = sys.getfilesystemencoding()
    flat = flat.encode(encoding, "replace")[-150:].decode(encoding, "ignore").replace("?", "_")
    if flat != name:  # two names may have come to one
        flat = f"{digest([name])[:6]}-{flat}"
    return f"submitted-{flat}" + ("" if Path(name).suffix.lower() in _HARMLESS else ".txt")
