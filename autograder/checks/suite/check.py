"""`pytest`: a pytest or unittest suite, as it stands. Each of its tests is a result of its own."""

import builtins
import re
from collections.abc import Iterator
from random import Random
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
from msgspec import Meta

from ...formats.files import Files, digest_files
from ...formats.typed_yaml import FileName
from ...languages.student import Student
from ..base import Check
from ..context import Context
from ..verdict import Observation, Part

if TYPE_CHECKING:
    from .protocol import Plan

_DEFINITION = re.compile(rb"^(?:def |class |async def )?(\w+)\s*[(:=]", re.M)


class Suite(Check, kw_only=True):
    """A pytest or unittest suite: a file, or a folder of them."""

    key = "pytest"
    shorthand = "path"
    needs_reference = True
    imports_ahead = False  # a test may patch something before it imports

    path: FileName
    needs: Annotated[list[FileName], Meta(description="Its helpers and data, for a handout to include")] = []

    def prepare(self, context: Context) -> None:
        _drawn(context)

    def inputs_of_run(self, context: Context) -> Iterator[object]:
        yield from super().inputs_of_run(context)
        yield digest_files(context.files.around(self.path)[0])

    def run(self, student: Student, context: Context) -> Any:
        from .protocol import THREADS
        from .runner import SuiteRunner

        around, suite = context.files.around(self.path)
        plan = _plan(student, context, suite)
        runner = SuiteRunner(student, plan, context.files.provided | _without_own(around, plan))
        runner.run()
        if student.code.files != context.files.reference | context.files.provided:  # `check` warns of it, once
            for ran in runner.results.values():
                ran.notes = [note for note in ran.notes if note != THREADS]
        return msgspec.to_builtins([runner.cases, runner.results, runner.uncollected])

    def judge(self, seen: Observation, reference: Any, context: Context) -> list[Part]:
        from .parts import parts

        return parts(self.path, seen, reference)


def _drawn(context: Context) -> tuple[int, set[str]]:
    """A seed, so that every submission meets the same random tests, and the built-ins that the reference redefines."""

    def draw(rng: Random) -> object:
        reference = context.files.reference
        sources = (data for name, data in reference.items() if name.endswith(".py"))
        names = {name.decode() for source in sources for name in _DEFINITION.findall(source)}
        return rng.getrandbits(62), sorted(names & vars(builtins).keys())

    seed, names = context.materials.draw(f"suite of {context.test}", draw)
    return seed, set(names)


def _without_own(files: Files, plan: "Plan") -> Files:
    """Less any copy of the student's modules, which the suite must not find in their place."""
    own = {*plan.own, *(f"{name}.py" for name in plan.own)} - {plan.suite.partition("/")[0]}
    return {name: data for name, data in files.items() if name.partition("/")[0] not in own}


def _plan(student: Student, context: Context, suite: str) -> "Plan":
    from .protocol import Plan

    own = {name.partition("/")[0].removesuffix(".py") for name in student.code.names}
    provided = {name.removesuffix(".py").replace("/", ".") for name in context.files.provided if name.endswith(".py")}
    seed, defined = _drawn(context)
    return Plan(
        root="",
        suite=suite,
        own=sorted(own),
        files=list(student.code.files),
        defined=defined,
        provided=sorted({name.removesuffix(".__init__") for name in provided} - own),
        packages=student.code.packages,
        limits=student.limits,
        seed=seed,
        visibility=context.visibility,
        wanted=None,
    )
