"""`pytest`: a pytest or unittest suite, as it stands. Each of its tests is a result of its own."""

import builtins
import posixpath
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from random import Random
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
from msgspec import Meta

from ...formats.files import Files, digest_files
from ...formats.typed_yaml import FileName
from ...languages.python.names import names_in
from ...languages.student import Student
from ..base import Check, Remark
from ..context import Context
from ..verdict import Observation, Part

if TYPE_CHECKING:
    from .protocol import Plan


class Suite(Check, kw_only=True):
    """A pytest or unittest suite: a file, or a folder of them."""

    key = "pytest"
    shorthand = "path"
    needs_reference = True
    imports_ahead = False  # a test may patch something before it imports

    path: FileName
    needs: Annotated[list[FileName], Meta(description="Its helpers and data, for a handout or `same_process`")] = []
    same_process: Annotated[bool, Meta(description="Run it beside the student's code, which can see it")] = False

    def prepare(self, context: Context) -> None:
        _drawn(context)

    def inputs_of_run(self, context: Context) -> Iterator[object]:
        yield from super().inputs_of_run(context)
        yield digest_files(context.files.around(self.path)[0])

    def run(self, student: Student, context: Context) -> Any:
        from .runner import SuiteRunner

        around, suite = context.files.around(self.path)
        plan = _plan(student, context, suite)
        if self.same_process:
            files = _without_own(self._named(around, suite), plan)
            plan = plan._replace(replaced=tuple(files), canary=f"test_{plan.seed % 16**6:06x}.py")
        else:
            files = context.files.provided_for(context.test) | _without_own(around, plan)
            differing = (name for name, data in files.items() if student.code.files.get(name, data) != data)
            plan = plan._replace(replaced=tuple(differing))
        runner = SuiteRunner(student, plan, files)
        runner.run()
        return msgspec.to_builtins([runner.cases, runner.results, runner.uncollected])

    def _named(self, around: Files, suite: str) -> Files:
        """The suite and its `needs`. Anything else in the folder may be another test's secret."""
        needs = (posixpath.normpath(name) for name in self.needs)
        if (written := posixpath.normpath(self.path)) != suite:  # it lies outside the assignment's folder
            needs = (posixpath.relpath(name, posixpath.dirname(written)) for name in self.needs)
        tops = {suite, *needs}
        return {name: data for name, data in around.items() if tops & {name, *map(str, PurePosixPath(name).parents)}}

    def judge(self, seen: Observation, reference: Any, context: Context) -> list[Part]:
        from .parts import parts

        return parts(self.path, seen, reference)

    def review(self, reference: Observation, context: Context) -> Iterable[Remark]:
        from . import review
        from .results import Run

        run: Run = msgspec.convert(reference.value or [[], {}, {}], Run)
        if not self.same_process:
            return [*review.apart(run), *review.scores(run)]
        around, suite = context.files.around(self.path)
        folders = PurePosixPath(suite).parents
        left_out = around.keys() - self._named(around, suite).keys()
        beside = sorted(name for name in left_out if PurePosixPath(name).parent in folders)
        return [*review.together(run, beside), *review.scores(run)]


def _drawn(context: Context) -> tuple[int, set[str]]:
    """A seed, so that every submission meets the same random tests, and the built-ins that the reference redefines."""

    def draw(rng: Random) -> object:
        sources = {name: data for name, data in context.files.reference.items() if name.endswith(".py")}
        names = names_in(sources, set()).defined
        return rng.getrandbits(62), sorted(names & vars(builtins).keys())

    seed, names = context.materials.draw(f"suite of {context.test}", draw)
    return seed, set(names)


def _without_own(files: Files, plan: "Plan") -> Files:
    """Less any copy of the student's modules, which the suite must not find in their place."""
    own = {*plan.own, *(f"{name}.py" for name in plan.own)} - {plan.suite.partition("/")[0]}
    return {name: data for name, data in files.items() if name.partition("/")[0] not in own}


def _plan(student: Student, context: Context, suite: str) -> "Plan":
    from .protocol import Plan

    own = {name.partition("/")[0].removesuffix(".py").removesuffix(".ipynb") for name in student.code.names}
    provided = {
        name.removesuffix(".py").replace("/", ".")
        for name in context.files.provided_for(context.test)
        if name.endswith(".py")
    }
    seed, defined = _drawn(context)
    return Plan(
        suite=suite,
        own=sorted(own),
        files=list(student.code.files),
        work=[name for name in student.code.files if name in context.files.reference],
        defined=defined,
        provided=sorted({name.removesuffix(".__init__") for name in provided} - own),
        packages=student.code.packages,
        room=student.limits.disk << 20,
        seed=seed,
        visibility=context.visibility,
    )
