"""What an audit says, and how it is printed."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from ..formats.text import printable
from ..grading.result import Result, TestResult

Level = Literal["ok", "note", "warn", "FAIL"]
_MOST_DETAILS = 12


class Finding(NamedTuple):
    level: Level
    subject: str
    summary: str
    details: Sequence[str] = ()

    def __str__(self) -> str:
        shown = list(self.details[:_MOST_DETAILS])
        if len(self.details) > len(shown):
            shown.append(f"and {len(self.details) - len(shown)} more")
        lines = [textwrap.indent(detail, " " * 10) for detail in shown]
        return printable("\n".join([f"  {self.level:<4}  {self.subject}: {self.summary}", *lines]))


def label(test: TestResult) -> str:
    return f"{test.question}/{test.name}"


def labels(tests: Iterable[TestResult], most: int = 8) -> str:
    names = list(dict.fromkeys(map(label, tests)))
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def explain(test: TestResult) -> str:
    """Why a test failed, for staff."""
    verdict = test.verdict
    parts = {"Input: ": verdict.given, "Expected: ": verdict.expected, "Got: ": verdict.actual, "": verdict.detail}
    lines = [textwrap.indent(title + text[:1000], "  ") for title, text in parts.items() if text]
    return "\n".join([f"{label(test)}: {verdict.message}", *lines])


def errors(result: Result) -> list[str]:
    """Each grader error once, with the tests that met it."""
    found = []
    for error in result.errors:
        tests = [test for test in result.tests if test.verdict.outcome == "error" and test.verdict.detail == error]
        found.append(f"{labels(tests, 3)}: {error}" if tests else error)
    return found
