"""`asserts`: code that must run without an exception, as a test cell of nbgrader's does."""

import ast
import functools
from collections.abc import Iterator
from fractions import Fraction
from typing import Annotated, Any

from msgspec import Meta

from ...errors import GraderError
from ...formats.text import number
from ...languages.python.inside import interpreter
from ...languages.student import Student
from ...values.base import Incomparable
from ...values.compare import single
from ...values.text import show
from ..base import Check, Remark, require_python
from ..context import Context
from ..verdict import Observation, Verdict
from .base import AS_WRITTEN, WHEN_PASSED, review_answers, reworded, stopped_by, verdict_on
from .script import Statement, script

SAME = "same_as_reference"


class Asserts(Check, kw_only=True):
    """Statements, usually assertions. The judge decides a comparison with a literal."""

    key = "asserts"
    shorthand = "code"
    scoring_fields = ("when_passed",)

    code: str
    changes_names: Annotated[bool, Meta(description="What it sets or deletes, the student's functions see")] = False
    partial_credit: Annotated[bool, Meta(description="If it ends with a number, those are the points")] = False
    as_written: Annotated[bool, Meta(description=AS_WRITTEN)] = False
    when_passed: Annotated[str, Meta(description=WHEN_PASSED)] = ""

    def __post_init__(self) -> None:
        require_python(self.code, "`asserts`")

    def sources(self) -> list[str]:
        return [self.code]

    def names_given(self, context: Context) -> set[str]:
        return {SAME}

    def statements(self) -> list[Statement]:
        lines = _lines(self.code)
        return [Statement(source) for source, _ in lines] if self.as_written else script(lines)

    def run(self, student: Student, context: Context) -> list[Any]:
        """For each statement that was done: the value that is wanted of it, in a list, or why the test ends there."""
        seen: list[Any] = student.keep([])
        student.start()
        if self.changes_names:
            student.call(interpreter.share_names)
        statements = self.statements()
        for statement in statements:
            if stop := stopped_by(statement, student):
                return [*seen, stop]
            if not statement.is_sent:
                seen.append([])
            elif compared := _compared(statement.source):
                seen.append([student.run(compared)])
            elif self.partial_credit and statement is statements[-1]:
                seen.append([student.run(statement.source)])
            else:
                student.run(f"{statement.source}\nNone")
                seen.append([])
        return seen

    def judge(self, seen: Observation, reference: Any, context: Context) -> Verdict:
        statements, done = self.statements(), seen.value or []
        for at, (statement, result) in enumerate(zip(statements, done, strict=False)):
            if isinstance(result, dict):
                return verdict_on(result, statement.source, at)
            if _compared(statement.source) and (wrong := _unlike_reference(statement, result, reference, at, context)):
                return wrong
        if seen.failure:
            given = statements[len(done)].source if len(done) < len(statements) else ""
            return reworded(Verdict.of(seen.failure, given), "")
        if self.partial_credit and done and done[-1] and not _compared(statements[-1].source):
            return _partial(single(done[-1][0]), context.points) or Verdict("passed", self.when_passed)
        return Verdict("passed", self.when_passed)

    def review(self, reference: Observation, context: Context) -> Iterator[Remark]:
        return review_answers(self.statements())


@functools.lru_cache(maxsize=4096)
def _lines(code: str) -> tuple[tuple[str, str], ...]:
    return tuple((ast.unparse(statement), "") for statement in ast.parse(code).body)


def _compared(source: str) -> str:
    return source.removeprefix(SAME) if source.startswith(f"{SAME}(") else ""


def _unlike_reference(statement: Statement, own: list[Any], theirs: Any, at: int, context: Context) -> Verdict | None:
    if not theirs or len(theirs) <= at or isinstance(theirs[at], dict):
        raise GraderError(f"`{statement.source}` needs a reference solution that gets this far")
    try:
        remark = context.comparison.difference(theirs[at][0], own[0])
    except Incomparable as doubt:
        return Verdict.of_doubt(doubt)
    if remark is None:
        return None
    return verdict_on({"unmet": [show(theirs[at][0]), show(own[0]), remark]}, _compared(statement.source)[1:-1], at)


def _partial(earned: object, points: Fraction) -> Verdict | None:
    if isinstance(earned, bool) or not isinstance(earned, int | float) or not earned < points:
        return None
    share = Fraction(str(max(earned, 0))) / points if points else Fraction()
    return Verdict("wrong", f"The test gave {number(share * points)} of its points.", share)
