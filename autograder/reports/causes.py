"""What to fix first: a result's failures, gathered by what caused them."""

from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from ..course.notes import in_words
from ..grading.result import TestResult, earned, worth


class Cause(NamedTuple):
    tests: list[TestResult]
    cost: Fraction
    message: str  # what happened, where the tests agree on it and the hint does not say it all
    hint: str

    @property
    def follows(self) -> bool:
        """Whether it is only what a question's rule makes of other failures."""
        return self.tests[0].passed or self.tests[0].verdict.outcome == "not run"


def bare(test: TestResult, said: str = "") -> TestResult:
    """Less what a page gives elsewhere: staff's words, and a hint that was `said`."""
    if test.marking:
        before, _, after = f"\n\n{test.verdict.message}".rpartition(in_words(test.marking).rstrip())
        message = (before + after).strip()  # a question's rule may have added to it
        test = replace(test, verdict=replace(test.verdict, message=message))
    return replace(test, hint="") if said and test.hint == said else test


def _key(test: TestResult) -> tuple[str, str] | None:
    """The same for tests that one fix would mend. None where there is nothing to fix."""
    if test.earned is None:
        return None
    if test.by_hand and test.verdict.outcome == "wrong":
        return ("marked", test.key) if test.earned < test.points else None
    verdict = bare(test).verdict
    if test.passed:  # a question's rule may have taken its points, and then says so last
        return ("rule", verdict.message.rpartition("\n")[2]) if test.points and not test.earned else None
    if test.mistake:
        return "mistake", test.mistake
    if verdict.outcome != "wrong":
        return "stopped", verdict.message
    return ("hint", test.hint) if test.hint else ("test", f"{test.key} {test.name}")


def _marked_down(test: TestResult) -> str:
    short = [
        part.title for part in test.marking if part.title and part.earned is not None and part.earned < part.points
    ]
    return f"Staff took points off under: {'; '.join(short)}." if short else "Staff took points off."


def causes(tests: list[TestResult]) -> list[Cause]:
    """The costliest comes first, but what only follows from other failures comes last."""
    groups: dict[tuple[str, str], list[TestResult]] = {}
    for test in tests:
        if key := _key(test):
            groups.setdefault(key, []).append(test)
    found = []
    for (kind, words), alike in groups.items():
        hint = next((test.hint for test in alike if test.hint), "")
        message = words if kind in ("rule", "stopped") else "" if hint else bare(alike[0]).verdict.message
        if kind == "marked":
            message = _marked_down(alike[0])
        found.append(Cause(alike, worth(alike) - earned(alike), message, hint))
    return sorted(found, key=lambda cause: (cause.follows, -cause.cost))
