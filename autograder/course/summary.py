"""The little that is kept of each result: enough for the gradebook and the class's page."""

import math
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from ..assignment.assignment import Item
from ..checks.verdict import Rank
from ..formats.text import number, printable
from ..grading.result import Result, TestResult, earned
from ..ml.competition import Competition
from ..values.text import cut


class Standing(Struct, array_like=True):
    """An entry for a leaderboard."""

    board: str
    private: bool
    order: Literal["asc", "desc"]
    value: float | None  # None where it is not a number, which ranks last
    interval: tuple[float, float] | None
    points: float | None = None  # what its test is worth
    meaning: str = ""  # of a value that is made from others


class Summary(Struct, kw_only=True, omit_defaults=True, frozen=True, gc=False):
    student: str
    name: str = ""
    assignment: str
    title: str
    score: float | None = None  # None unless it is a grade
    points: float = 0
    so_far: float = 0
    awaiting: float = 0
    errors: list[str] = []
    flags: list[str] = []
    problem: str = ""
    remarks: list[str] = []  # the flags that are about the submission, not a test
    days_late: int = 0
    timed: bool = False
    tests: str = ""  # a line for each
    outcomes: str = ""  # a character for each: + passed, - failed, ? neither, or marked by staff
    by_hand: dict[str, tuple[float, float]] = {}  # the mark and the most, for each test that staff have marked
    adjusted: float = 0  # what lateness and an adjustment changed
    broke: list[str] = []  # the failed tests that the spec makes rules of
    open: list[str] = []  # the tests that are for staff to mark
    mistakes: dict[str, str] = {}  # the hint for each
    written: dict[str, str] = {}
    standings: list[Standing] = []

    missing: bool = False  # whether nothing was handed in
    lacks_files: bool = False  # whether it is from release 0.1.0, which kept no student's files
    marks: str = ""  # a digest of the student's marks
    strays: list[str] = []  # files beside the work that may be for another assignment
    reply_to: tuple[str, str] | None = None  # the platform that takes feedback back, and the name that it needs

    work: str = ""  # a digest of the files that were graded
    basis: str = ""  # a digest of the assignment and its policy as they were
    tested: str = ""  # one of all that went into the tests' result; empty if they must run again regardless
    stamp: str = ""  # and one of that, the marks and the policy
    files: list[str] = []
    state: str = ""  # a digest of those files' sizes and times


def brief(text: str) -> str:
    return printable(cut(text, 500))


def _standing(rank: Rank, test: TestResult, item: Item | None) -> Standing:
    value = float(rank.value) if isinstance(rank.value, int | float) and math.isfinite(rank.value) else None
    sound = value is not None and rank.interval and all(map(math.isfinite, rank.interval))
    interval = (float(rank.interval[0]), float(rank.interval[1])) if sound and rank.interval else None
    private, meaning = test.visibility != "visible", _meaning(rank, test, item)
    return Standing(printable(rank.name), private, rank.order, value, interval, float(test.points), meaning)


def _meaning(rank: Rank, test: TestResult, item: Item | None) -> str:
    check = item.test.check if item else None
    if not isinstance(check, Competition) or any(measure.title == rank.name for measure in test.verdict.measures):
        return ""
    weights = {one.title: check.metrics[one.name].weight for one in test.verdict.measures if one.name in check.metrics}
    whole = float(sum(weights.values())) / check.out_of
    return " + ".join(f"{number(float(weight) / whole)} × {title}" for title, weight in weights.items() if weight)


def _broke_a_rule(test: TestResult, item: Item | None) -> bool:
    return bool(item and item.test.flag and test.failed and not test.by_hand and not test.verdict.unusable)


def _outcome(test: TestResult) -> str:
    if test.by_hand:
        return "?"
    return "+" if test.passed else "-" if test.failed else "?"


def summarise(result: Result, items: Mapping[str, Item]) -> Summary:
    titles = [" ".join(printable(f"{result.questions[test.question]}: {test.name}").split()) for test in result.tests]
    pairs = list(zip(titles, result.tests, strict=True))
    errors, awaiting, score = result.errors, result.awaiting, float(result.score)
    remarks = [result.problem, result.held, *result.remarks[:20]]
    return Summary(
        student=result.student,
        assignment=result.assignment,
        title=result.title,
        score=score if result.tests and not errors and not awaiting and not result.held else None,
        points=float(result.points),
        so_far=score,
        awaiting=float(awaiting),
        errors=[brief(error) for error in errors[:10]],
        flags=[brief(flag) for flag in result.flags[:50]],
        problem=brief(result.problem),
        remarks=[brief(remark) for remark in remarks if remark and remark not in result.cleared],
        tests="\n".join(titles),
        outcomes="".join(map(_outcome, result.tests)),
        by_hand={title: (float(test.earned or 0), float(test.points)) for title, test in pairs if test.by_hand},
        adjusted=score - float(earned(result.tests)) if result.adjustments else 0,
        broke=[printable(test.name) for test in result.tests if _broke_a_rule(test, items.get(test.key))],
        mistakes={test.mistake: test.hint for test in result.tests if test.mistake},
        written={title: printable(test.verdict.written) for title, test in pairs if test.verdict.written is not None},
        standings=[_standing(rank, test, items.get(test.key)) for test in result.tests for rank in test.verdict.ranks],
    )
