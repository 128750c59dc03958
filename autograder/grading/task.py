"""The work that an executor hands to a worker: run some tests on one submission."""

import time
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import astuple

from ..checks.verdict import Observation
from ..errors import WallError, describe
from ..formats.files import Files
from ..sandbox.failure import Failure, StudentError, stopped
from ..sandbox.inside import values
from ..sandbox.wall import Wall
from ..spec.assignment import Assignment, Item, load

_walls: dict[object, Wall] = {}  # a worker's warm servers outlive its tasks


class Task(NamedTuple):
    folder: Path
    seed: int
    files: Files
    tests: list[str]
    confined: bool
    secrets: tuple[str, ...]
    deadline: float | None


def encode(seen: Observation) -> bytes:
    return values.dumps([seen.value, seen.failure and astuple(seen.failure), *astuple(seen)[2:]])


def decode(data: bytes) -> Observation:
    value, failure, *rest = values.loads(data)
    return Observation(value, failure and Failure(*failure), *rest)


def perform(task: Task) -> list[bytes]:
    """An encoded observation for each of the task's tests. One worker process does one task at a time."""
    secrets = (*task.secrets, str(task.folder))
    wall = _walls.setdefault((task.confined, secrets), Wall(task.confined, secrets))
    assignment = load(task.folder, task.seed)
    encoded = []
    for key in task.tests:
        seen = observe(wall, assignment, assignment.items[key], task.files, task.deadline)
        try:
            encoded.append(encode(seen))
        except values.BadValue as error:
            failure = Failure("limit", "Your answers are too large to be checked.", f"Taken together, {error}.")
            encoded.append(encode(msgspec.structs.replace(seen, value=None, failure=failure)))
    return encoded


def observe(wall: Wall, assignment: Assignment, item: Item, files: Files, deadline: float | None) -> Observation:
    test, modules = item.test, assignment.modules(item.test)
    if deadline and time.time() > deadline:
        return Observation(failure=stopped("deadline", 0, test.limits, 0), lasting=False)
    seen = Observation()
    try:
        files = assignment.with_provided(files)
        if modules and modules[0] not in files:
            return Observation(failure=Failure("missing", f"{modules[0]} is missing from your submission."))
        student = wall.student(files, modules, tuple(assignment.spec.packages), test.limits, deadline)
        try:
            try:
                student.kept = test.check.run(student, item.context)
            finally:
                student.stop()
        except StudentError as error:
            seen.failure = error.failure
    except WallError:
        raise
    except (Exception, SystemExit) as error:
        return Observation(error=describe(error), lasting=False)
    seen.value, seen.output, seen.cpu, seen.lasting = (
        student.kept,
        student.output,
        student.cpu,
        student.lasting,
    )
    seen.memory = student.memory
    return seen


def close_walls() -> None:
    while _walls:
        _walls.popitem()[1].close()
