"""Starts pytest behind the wall: in a process of its own beside the student's, or in the student's."""

import contextlib
import functools
import glob
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from ...errors import GraderError
from ...formats.files import Files, under
from ...languages.folders import laid_out
from ...languages.python.language import Python
from ...languages.student import Student
from ...sandbox import calls
from ...sandbox.inside import child
from ...sandbox.limits import Limits
from ...sandbox.process import Process
from ...sandbox.runtime import Runtime
from ...values import codec
from . import boot
from .protocol import Plan
from .remote import children, containers, disk, equality, folder, handles, side, student_side, whole
from .remote import codec as remote_codec

_ENVIRONMENT = (("PYTHONUTF8", "1"), ("PYTHONHASHSEED", "0"), ("MPLBACKEND", "Agg"))
_NO_ROOM = 1 << 20  # bytes
_IMPORT = re.compile(rb"^[ \t]{0,40}(?:import|from) ([^\n#]{1,200})", re.M)


@contextlib.contextmanager
def apart(student: Student, plan: Plan, files: Files) -> Iterator[Process]:
    """The suite's process, among these files. The student's is started too, and left for the caller to stop."""
    wall = student.wall
    installed = libraries(wall.secrets)
    arguments = installed, _preloads(plan, files)
    server = wall.server(Runtime(installed, installed, _ENVIRONMENT, boot.set_up_apart, arguments))
    server.scratch.fill(files)
    process = server.start(_limits(student.limits), student.deadline)
    try:
        calls.request(process, child.limit, process.caps)
        student.start_unprepared()
        student.install(disk, folder, whole, containers, handles, remote_codec, side, equality, children, student_side)
        student.call(student_side.serve, list(plan.packages), plan.provided, plan.own)
        process.send(_call("apart", plan))
        yield process
    finally:
        if process.stop().room < _NO_ROOM:  # so a test may have failed for a write of its own
            raise GraderError("The grader's temporary disk is full. Free some space, or set TMPDIR, and grade again.")


@contextlib.contextmanager
def together(student: Student, plan: Plan, files: Files) -> Iterator[Process]:
    """The student's process, with these files beside the submission until it is stopped."""
    language = Python()
    files = files | {plan.canary: Path(__file__).with_name("canary.py").read_bytes()}
    everything = _besides(dict(student.code.files), files) | files
    runtime = language.runtime(student.code._replace(files=everything, packages=(*plan.packages, "pytest")))
    runtime = runtime._replace(set_up=boot.set_up_beside, arguments=("together", *runtime.start_up()))
    server = student.wall.server(runtime)
    start, laid = laid_out(everything)
    if student.folder and not start:  # all that lay beside it has been left out
        laid = under(student.folder, everything)
    server.scratch.fill(laid, student.folder)
    student.process = server.start(student.limits, student.deadline)
    student.process.output.marks = language.last_words
    if student.folder:
        student.call(child.enter, student.folder)
    language.begin(student)
    student.running.send(_call("together", plan))
    yield student.running


def _call(way: str, plan: Plan) -> bytes:
    return codec.dumps([boot.__name__, boot.run.__name__, way, list(plan)])


def _limits(limits: Limits) -> Limits:
    """Loose enough for any work of the suite's own. They stop it looping on, or hoarding, what it was given."""
    memory, processes, disk = 2 * limits.memory + 1024, limits.processes + 256, 2 * limits.disk + 1024
    return replace(limits, time=3 * limits.time + 2, memory=memory, processes=processes, disk=disk)


@functools.cache
def libraries(secrets: tuple[str, ...]) -> tuple[str, ...]:
    """The folders on this process's path, less those that are there for holding a course or the grader."""
    private = [Path(path).resolve() for path in (*secrets, os.getcwd(), __file__)]

    def is_library(path: Path) -> bool:
        if path in private or not path.exists() or Path(os.__file__).resolve().parent in (path, path.parent):
            return path.name.endswith("-packages")
        installed = glob.glob(os.path.join(glob.escape(str(path)), "*.dist-info"))
        return bool(installed) or not any(each.is_relative_to(path) for each in private)

    return tuple(str(path) for path in dict.fromkeys(Path(entry).resolve() for entry in sys.path) if is_library(path))


def _preloads(plan: Plan, files: Files) -> tuple[str, ...]:
    """What the suite imports that is slow to import, or that cannot be read later."""
    sources = (data for name, data in files.items() if name.endswith(".py") and name != "plugin.py")
    lines = b" ".join(line for source in sources for line in _IMPORT.findall(source))
    words = set(re.findall(r"\w+", lines.decode(errors="replace"))) - set(plan.own)
    names = sorted(words & {"numpy", *plan.packages})
    if "numpy" in words:
        names.append("numpy.random")
    if {"matplotlib", "pyplot"} <= words:
        names.append("matplotlib.pyplot")
    if words & {"autograder", "plugin"}:
        names.append("autograder")
    return tuple(names)


def _besides(submission: Files, files: Files) -> Files:
    """The submission, less what would steer pytest or stand in the way of the suite's files."""
    folders = {parent.as_posix() for name in files for parent in Path(name).parents}

    def clashes(name: str) -> bool:
        path = Path(name)
        return path.name == "conftest.py" or name in folders or any(up.as_posix() in files for up in path.parents)

    return {name: data for name, data in submission.items() if not clashes(name)}
