"""`pytest`: a pytest or unittest suite, as it stands. Each of its tests is a result of its own."""

import builtins
import re
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
from msgspec import Meta

from ..checks.base import Check
from ..checks.context import Context
from ..checks.verdict import Observation, Part
from ..formats.typed_yaml import FileName
from ..sandbox.student import Student
from ..spec.assignment import Assignment, load

if TYPE_CHECKING:
    from .protocol import Job

_DEFINITION = re.compile(rb"^(?:def |class |async def )?(\w+)\s*[(:=]", re.M)


class Suite(Check, kw_only=True):
    """A pytest or unittest suite: a file, or a folder of them."""

    key = "pytest"
    shorthand = "path"
    needs_reference = True

    path: FileName
    needs: Annotated[list[FileName], Meta(description="Its helpers and data, for a handout to include")] = []

    def prepare(self, context: Context) -> None:
        _drawn(context)

    def run(self, student: Student, context: Context) -> Any:
        from .protocol import THREADS
        from .relay import Relay

        folder, suite = context.materials.folder.resolve(), context.materials.path(self.path).resolve()
        if not suite.is_relative_to(folder):
            folder = suite.parent
        assignment = load(context.materials.folder, context.materials.seed)
        job = _job(student, context, assignment, suite.relative_to(folder))
        relay = Relay(student, job, folder, assignment.provided)
        relay.run()
        if student.files != assignment.with_provided(assignment.reference):  # `check` warns of it, once
            for ran in relay.results.values():
                ran.notes = [note for note in ran.notes if note != THREADS]
        return msgspec.to_builtins([relay.cases, relay.results, relay.uncollected])

    def judge(self, seen: Observation, reference: Any, context: Context) -> list[Part]:
        from .parts import parts

        return parts(self.path, seen, reference)


def _drawn(context: Context) -> tuple[int, set[str]]:
    """A seed, so that every submission meets the same random tests, and the built-ins that the reference redefines."""

    def draw(rng: Random) -> object:
        reference = load(context.materials.folder, context.materials.seed).reference
        sources = (data for name, data in reference.items() if name.endswith(".py"))
        names = {name.decode() for source in sources for name in _DEFINITION.findall(source)}
        return rng.getrandbits(62), sorted(names & vars(builtins).keys())

    seed, names = context.materials.draw(f"suite of {context.test}", draw)
    return seed, set(names)


def _job(student: Student, context: Context, assignment: Assignment, suite: Path) -> "Job":
    from .protocol import Job

    own = {name.partition("/")[0].removesuffix(".py") for name in student.modules}
    provided = {name.removesuffix(".py").replace("/", ".") for name in assignment.provided if name.endswith(".py")}
    seed, defined = _drawn(context)
    return Job(
        root="",
        suite=str(suite),
        own=sorted(own),
        files=list(student.files),
        defined=defined,
        provided=sorted({name.removesuffix(".__init__") for name in provided} - own),
        packages=student.packages,
        limits=student.limits,
        seed=seed,
        visibility=context.visibility,
        wanted=None,
    )
