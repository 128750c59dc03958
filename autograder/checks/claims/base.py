"""What `doctest` and `asserts` share."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ...languages.student import Student
from ...values.base import Incomparable
from ..base import Remark
from ..verdict import Verdict
from .script import Statement, holds_answer

AS_WRITTEN = "Send its comparisons to the student's process, answers and all"
WHEN_PASSED = "Shown when it passes"


def stopped_by(statement: Statement, student: Student) -> dict[str, object] | None:
    """Decide a claim. The observation, if the test ends here."""
    try:
        unmet = statement.unmet(student)
    except Incomparable as doubt:
        return {"doubt": str(doubt)}
    return {"unmet": list(unmet)} if unmet else None


def verdict_on(stop: dict[str, list[str]], given: str, at: int) -> Verdict:
    if "doubt" in stop:
        return Verdict.of_doubt(Incomparable(stop["doubt"]))
    expected, actual, detail = stop["unmet"]
    return Verdict("wrong", "Wrong answer.", None, given, expected, actual, detail, wrong={at: actual})


def reworded(verdict: Verdict, when_passed: str) -> Verdict:
    """An assertion that fails in the test's own code is a wrong answer, and no exception of the student's."""
    if verdict.outcome == "passed":
        return replace(verdict, message=when_passed)
    if verdict.outcome == "exception" and verdict.detail.startswith("AssertionError"):
        detail = verdict.detail.removeprefix("AssertionError").removeprefix(": ")
        return replace(verdict, outcome="wrong", message="An assertion of the test does not hold.", detail=detail)
    return verdict


def review_answers(statements: Iterable[Statement]) -> Iterator[Remark]:
    if any(map(holds_answer, statements)):
        yield Remark("note", "a comparison runs as written, so the student's process can read its answer")
