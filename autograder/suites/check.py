"""`pytest`: a pytest or unittest suite, as it stands. Each of its tests is a result of its own."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from ..checks.base import Check
from ..checks.context import Context
from ..checks.verdict import Observation, Part
from ..formats.typed_yaml import FileName
from ..sandbox.student import Student

if TYPE_CHECKING:
    from .protocol import Job

_DEFINITION = re.compile(rb"^(?:def |class |async def )?(\w+)\s*[(:=]", re.M)


class Suite(Check, kw_only=True):
    """A pytest or unittest suite: a file, or a folder of them."""

    key = "pytest"
    shorthand = "path"
    needs_reference = True

    path: FileName

    def prepare(self, context: Context) -> None:
        _seed(context)

    def run(self, student: Student, context: Context) -> Any:
        from .relay import Relay

        folder, suite = context.materials.folder.resolve(), context.materials.path(self.path).resolve()
        if not suite.is_relative_to(folder):
            folder = suite.parent
        relay = Relay(student, _job(student, context, suite.relative_to(folder)), folder)
        relay.run()
        return msgspec.to_builtins([relay.cases, relay.results, relay.uncollected])

    def judge(self, seen: Observation, reference: Any, context: Context) -> list[Part]:
        from .parts import parts

        return parts(self.path, seen, reference)


def _seed(context: Context) -> int:
    """For the suite's `random`, so that every submission meets the same tests."""
    return int(context.materials.draw(f"seed for {context.test}", lambda rng: rng.getrandbits(62)))


def _job(student: Student, context: Context, suite: Path) -> "Job":
    from ..spec.assignment import load
    from .protocol import Job

    assignment = load(context.materials.folder, context.materials.seed)
    own = {name.partition("/")[0].removesuffix(".py") for name in student.modules}
    provided = {name.removesuffix(".py").replace("/", ".") for name in assignment.provided if name.endswith(".py")}
    sources = (data for name, data in assignment.reference.items() if name.endswith(".py"))
    return Job(
        root="",
        suite=str(suite),
        own=sorted(own),
        files=list(student.files),
        defined={name.decode() for source in sources for name in _DEFINITION.findall(source)},
        provided=sorted({name.removesuffix(".__init__") for name in provided} - own),
        packages=student.packages,
        limits=student.limits,
        seed=_seed(context),
        visibility=context.visibility,
        wanted=None,
    )
