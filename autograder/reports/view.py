"""Who sees what. Templates are given a View, so that one for students has nothing in it to leak."""

import sys
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ..course.settings import Course
from ..formats.files import Files, digest
from ..grading.result import Result, TestResult, earned, worth
from .causes import Cause, causes
from .shown import for_student, student_result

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
    hidden: int  # of those, the ones that are never shown


class View(NamedTuple):
    result: Result
    staff: bool
    sections: list[Section]
    withheld: int  # tests that are left out; if any are, so is the total
    reference: Files
    hidden: int = 0  # tests that are never shown. Once grades are published, they are in the total and not `withheld`
    causes: list[Cause] = []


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
    return View(result, True, _sections(result, result.tests), 0, result.reference_files, 0, _causes(result))


def student_view(report: Report) -> View:
    result, course = said_once(report.result), report.course
    released, policy = course.released(result.assignment), course.policy(result.assignment)
    inputs = policy.published and policy.show_held_out
    tests = [for_student(test, inputs) for test in result.tests if test.visibility in released]
    hidden = sum(test.visibility == "hidden" for test in result.tests)
    withheld = 0 if policy.published else len(result.tests) - len(tests)
    sections = _sections(result, tests)
    if policy.published:
        sections = [section._replace(withheld=0) for section in sections if section.tests]
    reference = result.reference_files if policy.published and policy.show_reference else {}
    found = [
        cause._replace(tests=[for_student(test, inputs) for test in cause.tests])
        for cause in _causes(replace(result, tests=[test for test in result.tests if test.visibility in released]))
    ]
    shown = student_result(result, tests, totalled=not withheld)
    return View(shown, False, sections, withheld, reference, hidden, found)


def _causes(result: Result) -> list[Cause]:
    return [] if result.problem else causes(result.tests)


def _sections(result: Result, shown: list[TestResult]) -> list[Section]:
    groups: dict[str, list[TestResult]] = {name: [] for name in result.questions if result.tests}
    totals, hidden = dict.fromkeys(groups, 0), dict.fromkeys(groups, 0)
    for test in shown:
        groups[test.question].append(test)
    for test in result.tests:
        totals[test.question] += 1
        hidden[test.question] += test.visibility == "hidden"
    return [
        Section(
            name,
            result.questions[name],
            tests,
            earned(tests),
            worth(tests),
            worth(test for test in tests if test.earned is None),
            totals[name] - len(tests),
            min(hidden[name], totals[name] - len(tests)),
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
