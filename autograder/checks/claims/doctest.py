"""`doctest`: a transcript as otter and Python's doctest have them, in which most lines are expected to be True."""

from collections.abc import Iterator
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import replace

from ...languages.student import Student
from ..base import Remark
from ..context import Context
from ..example import Example, given_by
from ..transcript import steps
from ..verdict import Observation, Verdict
from .base import AS_WRITTEN, WHEN_PASSED, review_answers, reworded, stopped_by, verdict_on
from .script import Statement, script


class Doctest(Example, kw_only=True):
    """As `example`, but the judge decides a comparison with a literal, and it need not expect any output."""

    key = "doctest"
    scoring_fields = ("when_passed",)
    is_imported = True

    as_written: Annotated[bool, Meta(description=AS_WRITTEN)] = False
    when_passed: Annotated[str, Meta(description=WHEN_PASSED)] = ""

    def __post_init__(self) -> None:
        if not steps(self.transcript):
            raise ValueError("a doctest needs a line that starts with `>>>`")

    def statements(self) -> list[Statement]:
        lines = tuple((step.source, step.expected.strip()) for step in steps(self.transcript))
        return [Statement(source, shown=shown) for source, shown in lines] if self.as_written else script(lines)

    def run(self, student: Student, context: Context) -> list[Any]:
        seen: list[Any] = student.keep([])
        student.start()
        for step, statement in zip(steps(self.transcript), self.statements(), strict=True):
            if statement.is_sent:
                seen.append(self.take(step, student))
                continue
            if stop := stopped_by(statement, student):
                return [*seen, stop]
            student.take_printed()
            value = "True" in step.expected if step.expected else None
            seen.append([[value, type(value).__name__, []], ""])
        return seen

    def judge(self, seen: Observation, reference: Any, context: Context) -> Verdict:
        done, stop = _parted(seen.value or [])
        theirs = None if not reference or _parted(reference)[1] else reference
        verdict = super().judge(replace(seen, value=done), theirs, context)
        if stop and verdict.outcome == "passed":
            return verdict_on(stop, given_by(steps(self.transcript)[: len(done) + 1]), len(done))
        return reworded(verdict, self.when_passed)

    def review(self, reference: Observation, context: Context) -> Iterator[Remark]:
        yield from super().review(reference, context)
        yield from review_answers(self.statements())


def _parted(seen: list[Any]) -> tuple[list[Any], dict[str, Any] | None]:
    """The steps that were done, and the claim that ended them."""
    if seen and isinstance(seen[-1], dict) and "raised" not in seen[-1]:
        return seen[:-1], seen[-1]
    return seen, None
