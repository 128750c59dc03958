"""The ingestion program: run an entry on one phase's inputs. It has no test label, seed, plugin or reference."""

import contextlib
from pathlib import Path

import msgspec

from ...assignment.assignment import lay_over
from ...formats.files import Files, read_folder
from ...languages.connection import Code
from ...languages.failure import Failure, StudentError
from ...languages.preparation import Preparation
from ...languages.python.language import Python
from ...languages.student import Student
from ...ml.entry import enter_files
from ...sandbox.limits import Limits
from ...sandbox.wall import Wall, can_confine
from ...submission.collect import Unreadable, collect
from ...submission.match import Matcher
from .handover import hand_over

SETTINGS, PROVIDED, INPUTS = "entry.json", "provided", ("Xtrain.csv", "Ytrain.csv", "Xtest.csv")


class Ingestion(msgspec.Struct):
    """How to run an entry."""

    assignment: str
    files: list[str]
    modules: list[str]
    function: str
    packages: tuple[str, ...]
    limits: Limits


def main(inputs: Path, output: Path, submission: Path) -> None:
    settings = msgspec.json.decode((inputs / SETTINGS).read_bytes(), type=Ingestion)
    outcome: bytes | Failure
    try:
        files = _files(submission, settings)
        outcome = _enter(lay_over(files, read_folder(inputs / PROVIDED)), settings, inputs)
    except StudentError as error:
        outcome = error.failure
    hand_over(output, outcome)
    print(outcome.message if isinstance(outcome, Failure) else "The entry wrote its predictions.")


def _files(submission: Path, settings: Ingestion) -> Files:
    """Found as `grade.py` finds it. A file named `metadata` is a file like any other."""
    try:
        matcher = Matcher(collect(submission), "submission", {settings.assignment: settings.files})
    except Unreadable as error:
        raise StudentError(Failure("missing", str(error))) from None
    found = matcher.submission("participant", settings.assignment)
    if settings.modules[0] not in found.files:
        raise StudentError(Failure("missing", found.problem or " ".join(found.notes)))
    return found.files


def _enter(files: Files, settings: Ingestion, inputs: Path) -> bytes:
    code = Code(files, settings.modules, settings.packages)
    confined = can_confine()  # with no secrets, since this container holds none
    if not confined:
        print("The grader's own wall cannot be built in this container, which is then the only one.")
    with contextlib.closing(Wall(confined)) as wall:
        student = Student(Preparation(wall, Python(), code), settings.limits)
        try:
            return enter_files(student, settings.function, *((inputs / name).read_bytes() for name in INPUTS))
        finally:
            student.stop()
