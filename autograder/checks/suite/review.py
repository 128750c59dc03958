"""What `autograder check` says of a suite, given the reference solution's run."""

from collections.abc import Iterator
from fractions import Fraction

from ...formats.text import count, number
from ..base import Remark
from .protocol import AUTOGRAD, CHATTY, COMPARED, THREADS
from .results import Run, discerning

_OPTION = (
    "`same_process: true` runs the suite as plain pytest does, but the student's code can then see it"
    " and could forge its results."
)


def scores(run: Run) -> Iterator[Remark]:
    cases, results, _ = run
    for case in cases:
        score = results[case.key].score
        if score and case.weight and Fraction(score) < Fraction(case.weight):
            share = f"{number(Fraction(score))} of {number(Fraction(case.weight))}"
            yield Remark("warn", f"The reference solution gets only {share} in {case.name}.")


def apart(run: Run) -> Iterator[Remark]:
    _, results, uncollected = run
    if uncollected or any(ran.outcome not in ("passed", "skipped") for ran in results.values()):
        yield Remark("note", f"What fails here and not under plain pytest needs more than crosses the wall. {_OPTION}")
    passed = [ran for ran in results.values() if ran.outcome == "passed"]
    for note in dict.fromkeys(note for ran in passed for note in ran.notes if note != COMPARED):
        tests = count(sum(note in ran.notes for ran in passed), "test")
        advice = f" {_OPTION}" if note in (AUTOGRAD, CHATTY, THREADS) else ""
        yield Remark("note" if note == CHATTY else "warn", f"In {tests}: {note}{advice}")
    for kind in sorted({kind for ran in passed for kind in ran.equality} - discerning(results)):
        yield Remark(
            "warn",
            f"Every {kind} that the suite makes equals every other, so an `==` that always says yes would pass."
            " Add an `assertNotEqual`.",
        )


def together(run: Run, left_out: list[str]) -> Iterator[Remark]:
    """`left_out` are the files beside the suite that it was not given."""
    cases, results, uncollected = run
    yield Remark("note", "It has `same_process`, so the student's code can see this suite and could forge its results.")
    if len({case.visibility for case in cases}) > 1:
        yield Remark(
            "warn",
            "Its tests differ in visibility, and a submission can print the hidden ones while the visible ones run."
            " Give them a file and an entry of their own.",
        )
    failed = uncollected or any(ran.outcome not in ("passed", "skipped") for ran in results.values())
    if failed:
        yield Remark("note", "With `same_process`, a suite has no files but its `path` and its `needs`.")
    elif settings := [name for name in left_out if name.rpartition("/")[2] == "conftest.py"]:
        yield Remark("warn", f"{settings[0]} is not used, since it is not among the suite's `needs`.")
