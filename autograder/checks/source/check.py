"""`source`: what the code must and must not use, or what the course's linter finds in it."""

import builtins
import re
import shlex
import sys
from collections.abc import Iterator
from fractions import Fraction
from importlib import util
from typing import Annotated, Any, ClassVar, Protocol, cast

from msgspec import Meta, Struct

from ...errors import GraderError
from ...formats.text import count
from ...languages.python.names import names_in
from ...languages.student import Student
from ..base import Check, Remark
from ..context import Context
from ..verdict import Observation, Verdict


class _HasSpec(Protocol):
    """What an assignment has besides what every check may ask for."""

    spec: Any


class Lint(Struct, kw_only=True, forbid_unknown_fields=True):
    """A command that prints a line for each finding, and what those cost."""

    shorthand: ClassVar[str] = "command"

    command: Annotated[str, Meta(description="The files' names are added to it")]
    free: Annotated[int, Meta(ge=0, description="How many findings cost nothing")] = 0
    each: Annotated[Fraction, Meta(description="The share of the points that each further one costs")] = Fraction(1, 10)
    finding: Annotated[str, Meta(description="A pattern for such a line; by default, FILE:LINE at its start")] = ""

    def __post_init__(self) -> None:
        if not shlex.split(self.command):
            raise ValueError("give the linter's command, as in `lint: ruff check`")
        if not 0 < self.each <= 1:
            raise ValueError("`each` is a share of the test's points, such as 10%")
        try:
            re.compile(self.finding)
        except re.error as error:
            raise ValueError(f"`finding` is not a regular expression: {error}") from None

    def verdict(self, found: int, shown: list[str]) -> Verdict:
        detail = "\n".join([*shown, *[f"and {found - len(shown):,} more"] * (found > len(shown))])
        message = f"The linter has {count(found, 'finding')}." if found else ""
        if found <= self.free:
            return Verdict("passed", message, detail=detail)
        return Verdict("wrong", message, max(Fraction(), 1 - (found - self.free) * self.each), detail=detail)


class Source(Check, kw_only=True):
    """Rules about how the code is written. It is read, and never run."""

    key = "source"
    imports_ahead = False

    forbid: Annotated[list[str], Meta(description="Such as sorted, .sort, numpy.linalg, loops or recursion")] = []
    require: Annotated[list[str], Meta(description="The same kinds of name; each must be used")] = []
    function: Annotated[str, Meta(description="Look only at this function, method or class, and its helpers")] = ""
    helpers: Annotated[bool, Meta(description="Whether the helpers that `function` calls count")] = True
    files: Annotated[list[str], Meta(description="The student's files to look at; by default the test's `file`")] = []
    lint: Annotated[Lint | None, Meta(description="The course's linter")] = None

    def __post_init__(self) -> None:
        from .rules import spelled

        self.forbid, self.require = list(map(spelled, self.forbid)), list(map(spelled, self.require))
        self.function = self.function.removesuffix("()")
        if self.lint and (self.forbid or self.require or self.function):
            raise ValueError("`lint` needs a test of its own, without `forbid`, `require` or `function`")
        if not (self.lint or self.forbid or self.require):
            raise ValueError("give `forbid`, `require` or `lint`")
        if both := set(self.forbid) & set(self.require):
            raise ValueError(f"{min(both)} is both forbidden and required")

    def why_not_at_home(self) -> str:
        return "it needs the course's linter" if self.lint else ""

    def run(self, student: Student, context: Context) -> Any:
        from . import lint, reading

        provided = context.files.provided_for(context.test)
        files = self.files or student.code.names[:1]
        if not files:
            raise GraderError("say which files this `source` test is about, with `files`")
        files = [reading.as_handed_in(name, student.code.files) for name in files]
        if self.lint:
            if python := {name: student.code.files[name] for name in files if name.endswith(reading.PYTHON)}:
                reading.read(student, python, list(python), "", [], False)  # a syntax error would be a single finding
            return lint.findings(student, self.lint.command, self.lint.finding, files, provided)
        if others := [name for name in files if not name.endswith(reading.PYTHON)]:
            raise GraderError(f"`forbid` and `require` read only Python, which {others[0]} is not. Use `lint`")
        own = {name: data for name, data in student.code.files.items() if name in files or name not in provided}
        return reading.read(student, own, files, self.function, [*self.forbid, *self.require], self.helpers)

    def score(self, observed: Any, reference: Any, context: Context) -> Verdict:
        from .rules import verdict

        if self.lint:
            return self.lint.verdict(*observed)
        return verdict(observed, self.forbid, self.require, self.function, self._runs_main(context))

    def _runs_main(self, context: Context) -> bool:
        """Whether what stands under the main guard may be the answer. It is not where tests only import the file."""
        spec = cast(_HasSpec, context.files).spec
        checks = [test.check for question in spec.questions for test in question.tests]
        kinds = {check.key for check in checks if check.runs_code} - {self.key}
        in_notebook = any(name.endswith(".ipynb") for name in spec.files)
        return in_notebook or not kinds or "program" in kinds

    def review(self, reference: Observation, context: Context) -> Iterator[Remark]:
        """A slip of the pen would forbid nothing, and a linter may be missing from an export."""
        from . import lint
        from .rules import is_name

        if self.lint:
            yield from lint.not_exported(self.lint.command, cast(_HasSpec, context.files).spec)
        provided = {name.partition("/")[0].removesuffix(".py") for name in context.files.provided_for(context.test)}
        sources = {name: data for name, data in context.files.reference.items() if name.endswith(".py")}
        known = {*provided, *vars(builtins), *sys.stdlib_module_names}
        for rule in filter(is_name, self.forbid):
            top = rule.partition(".")[0]
            if top and top not in known and not util.find_spec(top):
                own = top in names_in(sources, set()).defined
                advice = "Students' own names are never forbidden" if own else f"For a method, write .{top}"
                yield Remark("warn", f"`{top}` is no built-in, construct or installed library. {advice}")
