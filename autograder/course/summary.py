"""The little that is kept of each result: enough for the gradebook and the class's page."""

import math
from typing import Literal

from msgspec import Struct

from ..checks.verdict import Rank
from ..formats.text import printable
from ..grading.result import Result
from ..values.text import cut


class Standing(Struct, array_like=True):
    """An entry for a leaderboard."""

    board: str
    private: bool
    order: Literal["asc", "desc"]
    value: float | None  # None where it is not a number, which ranks last
    interval: tuple[float, float] | None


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
    outcomes: str = ""  # a character for each: + passed, - failed, ? neither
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


def _brief(text: str) -> str:
    return printable(cut(text, 500))


def _standing(rank: Rank, private: bool) -> Standing:
    value = float(rank.value) if isinstance(rank.value, int | float) and math.isfinite(rank.value) else None
    sound = value is not None and rank.interval and all(map(math.isfinite, rank.interval))
    interval = (float(rank.interval[0]), float(rank.interval[1])) if sound and rank.interval else None
    return Standing(printable(rank.name), private, rank.order, value, interval)


def summarise(result: Result) -> Summary:
    titles = [" ".join(printable(f"{result.questions[test.question]}: {test.name}").split()) for test in result.tests]
    pairs = list(zip(titles, result.tests, strict=True))
    errors, awaiting, score = result.errors, result.awaiting, float(result.score)
    return Summary(
        student=result.student,
        assignment=result.assignment,
        title=result.title,
        score=score if result.tests and not errors and not awaiting and not result.held else None,
        points=float(result.points),
        so_far=score,
        awaiting=float(awaiting),
        errors=[_brief(error) for error in errors[:10]],
        flags=[_brief(flag) for flag in result.flags[:50]],
        problem=_brief(result.problem),
        remarks=[_brief(remark) for remark in (result.problem, result.held, *result.remarks[:20]) if remark],
        tests="\n".join(titles),
        outcomes="".join("+" if test.passed else "-" if test.failed else "?" for test in result.tests),
        mistakes={test.mistake: test.hint for test in result.tests if test.mistake},
        written={title: printable(test.verdict.written) for title, test in pairs if test.verdict.written is not None},
        standings=[
            _standing(rank, test.visibility != "visible") for test in result.tests for rank in test.verdict.ranks
        ],
    )
