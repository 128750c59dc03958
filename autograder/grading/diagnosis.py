"""Matches a student's wrong answers with those of known mistakes: by behaviour, never by source text."""

from typing import NamedTuple

from ..spec.variants import Variant
from .result import TestResult

_ALIKE = 0.9  # the share of wrong answers that must be the same
_TELLING = 3  # so many like answers are no accident; with fewer, the whole question must go the same way


class Suspect(NamedTuple):
    mistake: Variant
    tests: list[TestResult]  # how one form of it does on a question


def _answers(test: TestResult) -> set[tuple[int, str]]:
    verdict = test.verdict
    if verdict.wrong:
        return set(verdict.wrong.items())
    if verdict.outcome == "exception":  # its class, and the input that it was raised on
        return {(-1, f"{verdict.detail.rpartition(chr(10))[2].partition(':')[0]} {verdict.given}")}
    return {(-1, f"{verdict.outcome} {verdict.message} {verdict.actual}")}


def _evidence(own: dict[str, TestResult], suspect: Suspect) -> tuple[int, int] | None:
    """How many of the student's failed tests and wrong answers it explains; None if the match is not clear."""
    theirs = {test.number: test for test in suspect.tests if test.failed}
    if not theirs or not theirs.keys() <= own.keys():
        return None
    shared = []
    for number, test in theirs.items():
        mine, other = _answers(own[number]), _answers(test)
        if len(mine & other) >= _ALIKE * len(mine | other):
            shared.append(len(mine & other))
    if shared and (max(shared) >= _TELLING or len(shared) == len(own)):
        return len(shared), sum(shared)
    return None


def diagnose(tests: list[TestResult], suspects: list[Suspect]) -> None:
    """Give one question's failed tests the hint of the mistake that explains each best, if one clearly does."""
    own = {test.number: test for test in tests if test.failed}
    matches = [(found, suspect) for suspect in suspects if (found := _evidence(own, suspect))]
    for number, test in own.items():
        here = [(found, s.mistake) for found, s in matches if any(t.failed and t.number == number for t in s.tests)]
        best = {mistake.name: mistake for found, mistake in here if found == max(found for found, _ in here)}
        if len(best) == 1:
            (mistake,) = best.values()
            test.mistake, test.hint = mistake.name, mistake.hint or test.hint
