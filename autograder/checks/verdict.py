"""What a check saw, and what it makes of that."""

from fractions import Fraction
from typing import Any, Literal

from msgspec import Struct, field

from ..languages.failure import Failure, Kind

Visibility = Literal["visible", "hidden", "after_due_date", "after_published"]
Outcome = Literal["passed", "awaiting", "unsettled", "error"] | Kind
OPEN = ("awaiting", "unsettled", "error")  # outcomes that give no score, not even a zero


def clamp(credit: Fraction) -> Fraction:
    return min(max(credit, Fraction()), Fraction(1))


class Observation(Struct, array_like=True):
    """What one test's run came to. It can be stored, and scored again under other weights."""

    value: Any = None
    failure: Failure | None = None
    output: str = ""
    cpu: float = 0.0
    error: str = ""  # a grader error
    lasting: bool = True  # False keeps it out of the cache
    memory: int = 0  # MiB at the peak; 0 where unknown
    cause: Failure | None = None  # an earlier cell's, which may be why the test fails


class Measure(Struct, kw_only=True):
    """One metric of one submission."""

    name: str
    title: str
    value: float
    threshold: float | None
    met: bool
    higher_is_better: bool = True
    interval: tuple[float, float] | None = None  # 95%
    baseline: float | None = None  # what always guessing the commonest training label scores


class Confusion(Struct):
    labels: list[str]
    counts: list[list[int]]  # a row for each true label; a column for each, then one for any other answer


class Rank(Struct):
    """An entry for a leaderboard."""

    name: str
    value: float | str
    order: Literal["asc", "desc"] = "desc"
    interval: tuple[float, float] | None = None


class Chart(Struct, kw_only=True):
    """A line chart for staff."""

    title: str
    x_label: str
    y_label: str
    points: list[tuple[float, float]]
    mark: float | None = None  # an x to point out
    note: str = ""


class Verdict(Struct):
    outcome: Outcome
    message: str = ""  # the judge's own words; a student sees them even where inputs are held out
    credit: Fraction | None = None  # from 0 to 1; by default 1 for a pass and 0 for a failure

    # Any of these could give an input away, so where inputs are held out only staff see them.
    given: str = ""
    expected: str | None = None
    actual: str | None = None
    detail: str = ""

    measures: list[Measure] = []
    confusion: Confusion | None = None
    ranks: list[Rank] = []
    flags: list[str] = []  # for staff
    charts: list[Chart] = []  # for staff
    written: str | None = None  # a written answer, for staff to collect
    attachments: str = ""  # a pattern for the submitted files that staff need in order to mark this
    cell: str = ""  # and the place in a notebook
    wrong: dict[int, str] = {}  # each wrong answer by its position, to be matched with known mistakes
    unusable: str = ""  # as in a Failure. Reports then give the message once, at the top

    @classmethod
    def of(cls, failure: Failure, given: str = "") -> "Verdict":
        return cls(failure.kind, failure.message, given=given, detail=failure.detail, unusable=failure.unusable)

    @classmethod
    def of_doubt(cls, doubt: Exception) -> "Verdict":
        message = "The grader cannot compare this answer, so staff will mark it."
        return cls("unsettled", message, detail=str(doubt), flags=[str(doubt)])


class Part(Struct, kw_only=True):
    """One of several results that a single test gives, as each case of a suite does."""

    name: str
    verdict: Verdict
    weight: Fraction = field(default_factory=lambda: Fraction(1))  # its share of the test's points
    points: Fraction | None = None  # what it is worth where the spec gives the test no points
    number: str = ""
    visibility: Visibility | None = None  # by default the test's
    output: str = ""
    cpu: float = 0.0
