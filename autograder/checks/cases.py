"""`cases`: the same code on many inputs, for the student and for the reference solution."""

import ast
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..errors import GraderError
from ..languages.python.source import split
from ..languages.student import Student
from ..values.base import Opaque
from ..values.compare import walk
from ..values.text import show
from .base import Check, require_python
from .context import Context
from .data import GeneratorName
from .verdict import Observation, Verdict

_NOT_SCALAR = {Opaque, list, tuple, set, frozenset, dict}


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

    def run(self, student: Student, context: Context) -> list[Any]:
        cases = self.cases(context)
        student.start()
        results: list[Any] = student.keep([])
        for case in cases:
            results.append(student.run(self.code, **case.inputs))
        return results

    def judge(self, seen: Observation, reference: Any, context: Context) -> Verdict:
        cases, results = self.cases(context), seen.value or []
        if fault := context.materials.once(("fault", context.test), lambda: _fault(reference)):
            raise GraderError(f"In `{context.test}`, {fault}")
        wrong = [
            at
            for at, (case, expected, actual) in enumerate(zip(cases, reference, results, strict=False))
            if not any(context.comparison.same(right, actual) for right in (expected, *case.also))
        ]
        if not wrong and not seen.failure:
            return Verdict("passed")
        first = wrong[0] if wrong else len(results)
        given = ""
        if seen.value is not None and first < len(cases):
            names = [f"{name} = {show(value)}" for name, value in cases[first].inputs.items()]
            given = "\n".join([*names, self.code.strip()])
        if seen.failure and not wrong:
            return Verdict.of(seen.failure, given)
        detail = context.comparison.difference(reference[first], results[first]) or ""
        if cases[first].also:
            detail += " Other readings of the assignment give other right results; yours is none of them."
        return Verdict(
            "wrong",
            f"Wrong answer on {len(wrong)} of {len(results)} cases.",
            given=given,
            expected=show(reference[first]),
            actual=show(results[first]),
            detail=detail.strip(),
            wrong={at: show(results[at]) for at in wrong[:200]},
        )


def _fault(results: list[Any]) -> str:
    """Why the reference's results could not tell right work from wrong."""
    if all(result is None for result in results):
        return "the code gives None for every case. End it with the result: for a change in place, the changed value."
    for item in walk(results):
        if isinstance(item, Opaque):
            return f"the reference gives {show(item)}, which cannot be compared. Use plain values, as list() gives."
    return ""
