"""A graded submission, as reporters see it. No stage changes one. Points are exact until they are written."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from msgspec import Struct

from ..checks.verdict import Verdict, Visibility
from ..formats.files import Files, digest


def fingerprint(seed: int) -> str:
    """Tells two seeds apart, and gives neither away."""
    return digest(["fingerprint", str(seed)])[:16]


class Comment(Struct, frozen=True):
    text: str
    deduction: Fraction = Fraction()
    file: str = ""
    line: int = 0
    quote: str = ""  # that line


class MarkedPart(Struct, frozen=True):
    """What staff made of one criterion. Without a title, it is about the test as a whole."""

    title: str
    earned: Fraction | None
    points: Fraction
    comments: list[Comment]


class TestResult(Struct, kw_only=True, frozen=True):
    __test__ = False

    key: str  # of the test in the spec, which the parts of a suite share
    question: str
    number: str
    name: str
    points: Fraction
    earned: Fraction | None  # None while it awaits staff, settled nothing or met a grader error
    visibility: Visibility
    held_out: bool  # if so, students see neither `output` nor what the verdict says of inputs
    verdict: Verdict
    output: str = ""
    cpu: float | None = None
    memory: int = 0  # MiB at the peak; 0 where unknown
    reference: "TestResult | None" = None
    hint: str = ""
    mistake: str = ""  # the known mistake that it matches
    bonus: Fraction = Fraction()  # the extra credit on offer, which is not among its `points`
    by_hand: bool = False  # whether staff gave its mark
    marking: list[MarkedPart] = []  # the verdict's message ends with the same in words

    @property
    def passed(self) -> bool:
        return self.verdict.outcome == "passed"

    @property
    def failed(self) -> bool:
        return self.earned is not None and not self.passed


def _sum(amounts: Iterable[Fraction]) -> Fraction:
    """Adding fractions is slow, and reports add the same ones many times. So add up the numerators."""
    above, below = 0, 1
    for amount in amounts:
        top, bottom = amount.as_integer_ratio()
        if below % bottom:
            above, below = above * bottom, below * bottom
        above += top * (below // bottom)
    return Fraction(above, below)


def earned(tests: Iterable[TestResult]) -> Fraction:
    return _sum(test.earned for test in tests if test.earned is not None)


def worth(tests: Iterable[TestResult]) -> Fraction:
    return _sum(test.points for test in tests)


class Adjustment(Struct, frozen=True):
    """Points added or taken off as a whole: for lateness, or after a regrade request."""

    points: Fraction
    reason: str


class Result(Struct, kw_only=True, frozen=True):
    student: str
    assignment: str
    title: str
    seed_fingerprint: str
    questions: dict[str, str] = {}  # titles by id
    tests: list[TestResult] = []
    adjustments: list[Adjustment] = []
    problem: str = ""  # why the submission could not be opened
    error: str = ""  # a grader error that kept all tests from running
    held: str = ""  # why it has no grade, though its tests have their scores
    notes: list[str] = []  # for the student
    remarks: list[str] = []  # for staff
    cleared: list[str] = []  # the flags that staff have dealt with
    links: dict[str, str] = {}  # for staff: other pages, by their titles
    files: Files = {}
    own_files: Files | None = None  # for staff to read: less other assignments' files, and with misnamed ones
    attachments: Files = {}  # what staff need for marking
    shown: Files = {}  # for staff: the outputs of our own run of each notebook, by its name
    reference_files: Files = {}
    confined: bool = True
    ran: int = 0  # tests for which the student's code ran, not being in the cache
    lasting: bool = True  # False if something happened that might not happen again
    extra: dict[str, Any] = {}  # goes into `extra_data`

    @property
    def score(self) -> Fraction:
        """The points so far. It is a grade only if there are no `errors`, and nothing is `awaiting` or `held`."""
        score = _sum([earned(self.tests), *(change.points for change in self.adjustments)])
        return score if score.numerator > 0 else Fraction()

    @property
    def points(self) -> Fraction:
        return worth(self.tests)

    @property
    def awaiting(self) -> Fraction:
        """Points that staff have yet to decide."""
        return worth(test for test in self.tests if test.earned is None)

    @property
    def errors(self) -> list[str]:
        found = [self.error, *(test.verdict.detail for test in self.tests if test.verdict.outcome == "error")]
        return list(dict.fromkeys(filter(None, found)))

    @property
    def flags(self) -> list[str]:
        """Each is said once, however many tests raised it."""
        raised: dict[str, list[TestResult]] = {}
        for test in self.tests:
            for flag in test.verdict.flags:
                told = test.verdict.unusable and any(test.verdict.unusable in remark for remark in self.remarks)
                if not told:
                    raised.setdefault(flag, []).append(test)
        found = [*filter(None, [self.problem, self.held]), *self.remarks]
        for flag, (first, *others) in raised.items():
            more = f" and {len(others)} more" if others else ""
            found.append(f"{self.questions[first.question]}, {first.name}{more}: {flag}")
        return [flag for flag in found if flag not in self.cleared]
