"""`example`: a transcript from the interpreter, pasted as it stands."""

from collections.abc import Iterator
from typing import Any, ClassVar

from ..languages.failure import StudentError
from ..languages.python.language import interact
from ..languages.student import Student
from ..values.base import Incomparable
from ..values.text import show
from .base import Check, Remark
from .context import Context
from .reviews import review_zeros
from .shown import read
from .steps import Echo, StepJudge
from .transcript import Step, steps
from .verdict import Observation, Verdict


class Example(Check, kw_only=True):
    """An interpreter transcript. An expected line is compared as a value if it is a literal, else as text."""

    key = "example"
    shorthand = "transcript"
    is_imported: ClassVar[bool] = False  # if so, its reprs may be abbreviated, or from older libraries

    transcript: str
    check_messages: bool = False

    def __post_init__(self) -> None:
        if not steps(self.transcript):
            raise ValueError("an example needs a line that starts with `>>>`")
        if not any(step.whole for step in steps(self.transcript)):
            raise ValueError("this example expects nothing. Write `example: |`, and the result under its `>>>` line")

    def sources(self) -> list[str]:
        return [step.source for step in steps(self.transcript)]

    def run(self, student: Student, context: Context) -> list[Any]:
        seen: list[Any] = student.keep([])
        student.start()
        for step in steps(self.transcript):
            seen.append(self.take(step, student))
        return seen

    def take(self, step: Step, student: Student) -> Any:
        shown = read(step.expected)
        with_repr = bool(step.expected) and not (shown and shown.is_literal and not step.directives)
        try:
            return [interact(student, step.source, with_repr), student.take_printed()]
        except StudentError as error:
            if not (step.raises and error.failure.raised):
                raise
            student.take_printed()
            return {"raised": error.failure.raised, "text": error.failure.text}

    def judge(self, seen: Observation, reference: Any, context: Context) -> Verdict:
        script, done = list(steps(self.transcript)), seen.value or []
        for at, echo in enumerate(map(_echo, reference or done)):
            if echo and echo.printed and (reference or not script[at].raises):
                script[at] = script[at].given(echo.printed)
        try:
            wrong = self._wrong(script, done, reference or [None] * len(script), context)
        except Incomparable as doubt:
            return Verdict.of_doubt(doubt)
        if not wrong and not seen.failure:
            return Verdict("passed")
        first = min(wrong, default=len(done))
        given = given_by(script[: first + 1])
        if seen.failure and not wrong:
            return Verdict.of(seen.failure, given)
        step, (actual, detail) = script[first], wrong[first]
        expected = ": ".join(filter(None, step.raises)) if step.raises else step.expected or "None"
        answers = {at: problem[0] for at, problem in wrong.items()}
        return Verdict("wrong", "Wrong answer.", None, given, expected, actual, detail.strip(), wrong=answers)

    def review(self, reference: Observation, context: Context) -> Iterator[Remark]:
        shown = filter(None, (read(step.expected) for step in steps(self.transcript)))
        return review_zeros([one.value for one in shown], context.comparison)

    def _wrong(
        self, script: list[Step], done: list[Any], reference: list[Any], context: Context
    ) -> dict[int, tuple[str, str]]:
        """For each step that went otherwise than the transcript shows: what the code did, and a remark on it."""
        comparison = context.comparison._replace(strict=context.strict_types)
        pairs = zip(script, map(_echo, reference), strict=True)
        judges = [StepJudge(step, theirs, comparison, self.is_imported) for step, theirs in pairs]
        echoes = list(map(_echo, done))
        models = [(judge, judge.theirs or own) for judge, own in zip(judges, echoes, strict=False)]
        prints = not context.ignore_printing and any(echo and judge.shows_printing(echo) for judge, echo in models)
        found = {}
        for at, (judge, result, echo) in enumerate(zip(judges, done, echoes, strict=False)):
            if judge.step.raises:
                problem = self._raised_otherwise(judge.step, result, echo)
            else:
                problem = judge.difference(echo, prints) if echo else (show(result), "")
            if problem:
                found[at] = problem
        return found

    def _raised_otherwise(self, step: Step, result: Any, echo: Echo | None) -> tuple[str, str] | None:
        assert step.raises
        name, message = step.raises
        if not isinstance(result, dict):
            return show(echo.value if echo else result), f"Expected {name} to be raised, but nothing was."
        classes, text = result["raised"], result["text"]
        if name not in classes:
            return f"{classes[0]}: {text}", f"Expected {name} to be raised."
        if self.check_messages and message not in ("", "...", text):
            return f"{classes[0]}: {text}", ""
        return None


def given_by(script: list[Step]) -> str:
    return "\n".join(">>> " + step.source.replace("\n", "\n... ") for step in script)


def _echo(result: Any) -> Echo | None:
    match result:
        case [[value, str(kind), list(texts)], printed] if len(texts) <= 2 and all(type(t) is str for t in texts):
            return Echo(value, kind, texts, printed)
    return None
