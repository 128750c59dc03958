"""The ingestion program: run an entry on one phase's inputs. It has no test label, seed, plugin or reference."""

from pathlib import Path

import msgspec

from ...checks.entry import enter_files
from ...errors import WallError
from ...formats.files import Files, read_folder
from ...sandbox.failure import Failure, StudentError
from ...sandbox.limits import Limits
from ...sandbox.wall import Wall
from ...spec.assignment import lay_over
from ...submission.collect import Unreadable, collect
from ...submission.match import Matcher
from .handover import hand_over

SETTINGS, PROVIDED, INPUTS = "entry.json", "provided", ("Xtrain.csv", "Ytrain.csv", "Xtest.csv")


class Settings(msgspec.Struct):
    """How to run an entry."""

    assignment: str
    files: list[str]
    modules: list[str]
    function: str
    packages: tuple[str, ...]
    limits: Limits


def main(inputs: Path, output: Path, submission: Path) -> None:
    settings = msgspec.json.decode((inputs / SETTINGS).read_bytes(), type=Settings)
    outcome: bytes | Failure
    try:
        files = _work(submission, settings)
        outcome = _enter(lay_over(files, read_folder(inputs / PROVIDED)), settings, inputs)
    except StudentError as error:
        outcome = error.failure
    hand_over(output, outcome)
    print(outcome.message if isinstance(outcome, Failure) else "The entry wrote its predictions.")


def _work(submission: Path, settings: Settings) -> Files:
    """Found as `grade.py` finds it. A file named `metadata` is a file like any other."""
    try:
        matcher = Matcher(collect(submission), "submission", {settings.assignment: settings.files})
    except Unreadable as error:
        raise StudentError(Failure("missing", str(error))) from None
    work = matcher.submission("participant", settings.assignment)
    if settings.modules[0] not in work.files:
        raise StudentError(Failure("missing", work.problem or " ".join(work.notes)))
    return work.files


def _enter(files: Files, settings: Settings, inputs: Path) -> bytes:
    wall = Wall()  # with no secrets, since this container holds none
    try:
        try:
            wall.server(settings.packages)
        except WallError:
            print("The grader's own wall cannot be built in this container, which is then the only one.")
            wall = Wall(confined=False)
        student = wall.student(files, settings.modules, settings.packages, settings.limits)
        try:
            return enter_files(student, settings.function, *((inputs / name).read_bytes() for name in INPUTS))
        finally:
            student.stop()
    finally:
        wall.close()
