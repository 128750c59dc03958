"""`cases`: the same code on many inputs, for the student and for the reference solution."""

import ast
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from ..errors import GraderError
from ..languages.python.source import split
from ..languages.student import Student
from ..values.base import Incomparable, Opaque
from ..values.codec import dumps, loads
from ..values.compare import first_opaque
from ..values.text import cut, show
from .base import Check, Remark, require_python
from .context import Context
from .data import GeneratorName
from .printing import printing_difference
from .reviews import review_zeros
from .verdict import Observation, Verdict

Answer = tuple[Any, str | None]  # what the code gave for a case, and what it printed


class Case(NamedTuple):
    """Names for the code to use, and the results that are right besides the reference's."""

    inputs: dict[str, Any]
    also: Sequence[Any] = ()


class Cases(Check, kw_only=True):
    """Inputs from a generator or a list, smallest first. The code's last line gives the result to compare."""

    key = "cases"
    needs_reference = True

    code: str
    generator: GeneratorName | None = None
    options: dict[str, Any] = {}
    inputs: list[dict[str, str]] = []

    def __post_init__(self) -> None:
        require_python(self.code, "`code`")
        if not split(self.code)[1]:
            raise ValueError("the last line of `code` must be an expression, which gives the result")
        if bool(self.generator) == bool(self.inputs):
            raise ValueError("give either a generator or a list of inputs")
        self._listed()

    def _listed(self) -> list[Case]:
        try:
            return [Case({name: ast.literal_eval(text) for name, text in row.items()}) for row in self.inputs]
        except (ValueError, SyntaxError):
            raise ValueError('each input is a Python literal, such as 3, "[1, 2]" or "\'text\'"') from None

    def prepare(self, context: Context) -> None:
        self.cases(context)

    def cases(self, context: Context) -> list[Case]:
        def make() -> list[Case]:
            if not self.generator:
                return self._listed()
            if not (made := context.materials.generate(self.generator, context.test, self.options)):
                raise GraderError(f"the generator {self.generator} gave no cases")
            return [Case(case) if isinstance(case, dict) else Case(*case) for case in made]

        return context.materials.once(("cases", context.test), make)

    def sources(self) -> list[str]:
        return [self.code]

    def names_given(self, context: Context) -> set[str]:
        return {name for case in self.cases(context) for name in case.inputs}

    def run(self, student: Student, context: Context) -> list[Answer]:
        cases = self.cases(context)
        student.start()
        answers: list[Answer] = student.keep([])
        for case in cases:
            answers.append((student.run(self.code, **case.inputs), student.take_printed()))
        return answers

    def judge(self, seen: Observation, reference: Any, context: Context) -> Verdict:
        cases, answers = self.cases(context), seen.value or []
        prints = _prints(reference, context)
        if fault := context.materials.once(("fault", context.test), lambda: _fault(reference, prints)):
            raise GraderError(f"In `{context.test}`, {fault}")
        try:
            found = [_mismatch(*trio, prints, context) for trio in zip(cases, reference, answers, strict=False)]
        except Incomparable as doubt:
            return Verdict.of_doubt(doubt)
        wrong = {at: mismatch for at, mismatch in enumerate(found) if mismatch}
        if not wrong and not seen.failure:
            return Verdict("passed")

        first, given = min(wrong, default=len(answers)), ""
        if seen.value is not None and first < len(cases):
            names = [f"{name} = {show(value)}" for name, value in cases[first].inputs.items()]
            given = "\n".join([*names, self.code.strip()])
        if seen.failure and not wrong:
            return Verdict.of(seen.failure, given)
        expected, actual = wrong[first].texts()
        return Verdict(
            "wrong",
            f"Wrong answer on {len(wrong)} of {len(answers)} cases.",
            given=given,
            expected=expected,
            actual=actual,
            detail=wrong[first].detail.strip(),
            wrong={at: mismatch.signature() for at, mismatch in islice(wrong.items(), 200)},
        )

    def review(self, reference: Observation, context: Context) -> Iterator[Remark]:
        answers = reference.value or []
        if _prints(answers, context):
            advice = "If that is not part of the task, set `ignore_printing: true`"
            yield Remark("note", f"the reference prints, so students must print the same. {advice}")
        yield from review_zeros([value for value, _ in answers], context.comparison)


class Mismatch(NamedTuple):
    expected: Any
    actual: Any
    detail: str
    printed: bool = False  # whether the two are what was printed

    def texts(self) -> tuple[str, str]:
        if self.printed:
            return cut(self.expected.rstrip(), 3000), cut(self.actual.rstrip(), 3000)
        return show(self.expected), show(self.actual)

    def signature(self) -> str:
        """The wrong answer, to match with known mistakes. Of a large one, only a part is shown."""
        text = cut(self.actual, 3000) if self.printed else show(self.actual)
        return f"{text} {self.detail}" if "..." in text or "\n" in text else text


def _mismatch(case: Case, expected: Answer, actual: Answer, prints: bool, context: Context) -> Mismatch | None:
    (want, want_printed), (got, got_printed) = expected, actual
    detail = context.comparison.difference(want, got)
    if detail is not None and not any(context.comparison.same(loads(dumps(right)), got) for right in case.also):
        if case.also:
            detail += " Other readings of the assignment give other right results; yours is none of them."
        return Mismatch(want, got, detail)
    if prints and (detail := printing_difference(want_printed or "", got_printed)):
        return Mismatch(want_printed or "", got_printed or "", detail, printed=True)
    return None


def _prints(reference: list[Answer], context: Context) -> bool:
    return not context.ignore_printing and any(printed is None or printed.strip() for _, printed in reference)


def _fault(reference: list[Answer], prints: bool) -> str:
    """Why the reference's results could not tell right work from wrong."""
    values = [value for value, _ in reference]
    if not prints and all(value is None for value in values):
        return "the code gives None for every case. End it with the result: for a change in place, the changed value."
    if prints and any(printed is None for _, printed in reference):
        return "the reference prints too much to compare. Print less, or set `ignore_printing: true`."
    if opaque := first_opaque(values):
        return f"the reference gives {cut(show(opaque), 200)}, which cannot be compared. {_instead(opaque)}"
    return ""


def _instead(opaque: Opaque) -> str:
    if opaque.kind in ("Figure", "Axes", "Line2D"):
        return "Compare what is drawn, such as `ax.get_title()` or `ax.lines[0].get_ydata()`."
    if opaque.kind in ("generator", "map", "filter", "zip") or opaque.kind.endswith("iterator"):
        return "Compare its items, as `list(...)` gives them."
    return "Compare its attributes, or what it gives, such as `model.predict(X)`; or `repr(...)` if that is the task."
