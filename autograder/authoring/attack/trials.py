"""Runs wrong solutions on the tests, each only until one catches it."""

from collections.abc import Callable
from typing import NamedTuple

from ...assignment.assignment import Assignment
from ...formats.files import Files
from ...grading.grader import Grader
from ...grading.runner import Run


class Trial(NamedTuple):
    files: Files
    tests: list[str]


def survivors(
    assignment: Assignment, grader: Grader, trials: list[Trial], advance: Callable[[float], object], strict: bool
) -> list[int]:
    """The positions of those that no test catches. If `strict`, each test must pass, and not only fail to catch it.

    The quickest tests go first. That order can differ from run to run, and the answer does not depend on it.
    """
    reference = grader.reference(assignment)

    def is_caught(run: Run) -> bool:
        for key, seen in run.result().items():
            usual = {flag for result in reference.results[key] for flag in result.verdict.flags}
            for result in reference.score(key, seen):
                if result.failed or set(result.verdict.flags) - usual or (strict and not result.passed):
                    return True
        return False

    def cost(key: str) -> float:
        return sum(result.cpu or 0 for result in reference.results[key])

    waiting = {at: sorted(trial.tests, key=cost) for at, trial in enumerate(trials)}
    passed, size = [], 1
    while waiting:
        runs = {at: grader.runner.start(assignment, trials[at].files, keys[:size]) for at, keys in waiting.items()}
        for at, run in runs.items():
            rest = waiting.pop(at)[size:]
            caught = is_caught(run)
            if rest and not caught:
                waiting[at] = rest
                continue
            passed += [] if caught else [at]
            advance(1)
        size += 1
    return sorted(passed)
