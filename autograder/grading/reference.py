"""The reference solution: run once, for scoring, for `check` and for the exports alike."""

import functools

from ..assignment.assignment import Assignment
from ..checks.verdict import Observation
from .result import TestResult
from .runner import Runner
from .scoring import score


class Reference:
    """It starts to run at once."""

    def __init__(self, runner: Runner, assignment: Assignment, workers: int) -> None:
        self.items = assignment.items
        checks = {key: item.test.check for key, item in self.items.items()}
        tests = [key for key, check in checks.items() if check.runs_code or check.runs_reference]
        self._run = runner.start(assignment, assignment.reference, tests, workers=workers, role="reference")

    @functools.cached_property
    def seen(self) -> dict[str, Observation]:
        """What students are judged against. It leaves out, say, the reference's own written answers."""
        return {key: seen for key, seen in self._run.result().items() if self.items[key].test.check.runs_reference}

    @functools.cached_property
    def results(self) -> dict[str, list[TestResult]]:
        """How it does itself, on each test that it ran."""
        return {key: score(self.items[key], seen, self.seen.get(key)) for key, seen in self._run.result().items()}

    def score(self, test: str, seen: Observation) -> list[TestResult]:
        """Another solution's observation, beside this one's."""
        own = self.seen.get(test)
        return score(self.items[test], seen, own, self.results[test] if own else None)
