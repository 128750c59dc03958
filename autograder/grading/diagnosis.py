"""Matches a student's wrong answers with those of known mistakes: by behaviour, never by source text."""

import functools
import re
from typing import NamedTuple

from msgspec.structs import replace

from ..assignment.variants import Variant
from .result import TestResult

_NUMBER = re.compile(r"\b(True|False|\d+(\.\d+)?(e[-+]\d+)?)\b", re.A)
_ALIKE = 0.9  # the share of wrong answers that must be the same
_TELLING = 3  # so many like answers are no accident; with fewer, every failure in the question must be explained


class Suspect(NamedTuple):
    mistake: Variant
    tests: list[TestResult]  # how one form of it does on a question


@functools.lru_cache(maxsize=4096)
def _by_value(answer: str) -> str:
    """`3`, `3.0` and `2.9999999999999996` are one answer, and so are `True` and `1`."""
    return _NUMBER.sub(lambda found: {"True": "1", "False": "0"}.get(found[0]) or f"{float(found[0]):.10g}", answer)


def _answers(test: TestResult) -> set[tuple[int, str]]:
    verdict = test.verdict
    if verdict.wrong:
        return {(at, _by_value(answer)) for at, answer in verdict.wrong.items()}
    if verdict.outcome == "exception":  # its class, and the input that it was raised on
        return {(-1, f"{verdict.detail.rpartition(chr(10))[2].partition(':')[0]} {verdict.given}")}
    return {(-1, f"{verdict.outcome} {verdict.message} {verdict.actual}")}


class _Match(NamedTuple):
    mistake: Variant
    tests: set[str]  # the numbers of the tests that it fails
    alike: list[int]  # for each of those that the student fails in the same way, how many answers they share

    @property
    def weight(self) -> tuple[int, int]:
        return len(self.alike), sum(self.alike)


def _match(own: dict[str, TestResult], suspect: Suspect) -> _Match | None:
    theirs = {test.number: test for test in suspect.tests if test.failed}
    if not theirs.keys() <= own.keys():
        return None
    pairs = [(_answers(own[number]), _answers(test)) for number, test in theirs.items()]
    alike = [len(mine & other) for mine, other in pairs if len(mine & other) >= _ALIKE * len(mine | other)]
    if alike and (max(alike) >= _TELLING or len(alike) == len(theirs)):
        return _Match(suspect.mistake, set(theirs), alike)
    return None


def diagnose(tests: list[TestResult], question: str, suspects: list[Suspect]) -> list[TestResult]:
    """The tests, where each that failed in the question has the hint of the mistake that clearly explains it."""
    own = {test.number: test for test in tests if test.failed and test.question == question}
    matches = [match for suspect in suspects if (match := _match(own, suspect))]
    if {number for match in matches for number in match.tests} != own.keys():
        matches = [match for match in matches if max(match.alike) >= _TELLING]
    return [_explained(test, matches) if own.get(test.number) is test else test for test in tests]


def _explained(test: TestResult, matches: list[_Match]) -> TestResult:
    here = [match for match in matches if test.number in match.tests]
    most = max((match.weight for match in here), default=None)
    best = {match.mistake.name: match.mistake for match in here if match.weight == most}
    if len(best) != 1:
        return test
    (mistake,) = best.values()
    return replace(test, mistake=mistake.name, hint=mistake.hint or test.hint)
