"""The work that an executor hands to a worker: prepare one submission, and run some tests on it."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ..assignment.assignment import Assignment, Item, load
from ..checks.verdict import Observation
from ..errors import WallError, describe
from ..formats.files import Files
from ..languages.failure import Failure, StudentError, stopped
from ..languages.preparation import Preparation
from ..languages.student import Student
from ..sandbox.wall import Wall
from ..values.base import BadValue
from .observations import encode

_walls: dict[object, Wall] = {}  # a worker's warm servers outlive its tasks


class Deadline(NamedTuple):
    """When a platform's time runs out."""

    end: float  # seconds since the epoch
    turns: dict[str, float] = {}  # the seconds that each of these tests may take, however early it starts

    def of(self, test: str) -> float:
        if test not in self.turns:
            return self.end
        return min(self.end, time.time() + self.turns[test])


class Task(NamedTuple):
    folder: Path
    seed: int
    files: Files
    tests: list[str]
    confined: bool
    secrets: tuple[str, ...]
    deadline: Deadline | None


def groups(assignment: Assignment, tests: Iterable[str]) -> list[list[str]]:
    """The tests that may start from one preparation."""
    found: dict[object, list[str]] = {}
    for key in tests:
        test = assignment.runs[key].test
        secrecy = test.visibility, test.check.held_out
        start = (
            test.file,
            test.building,
            tuple(assignment.provided_to(test)),
            tuple(test.provided),
            test.check.imports_ahead,
            replace(test.limits, time=1),
        )
        found.setdefault((secrecy, start), []).append(key)
    return list(found.values())


def perform(task: Task) -> dict[str, bytes]:
    """An encoded observation for each of the task's tests. One worker process does one task at a time."""
    secrets = (*task.secrets, str(task.folder))
    wall = _walls.setdefault((task.confined, secrets), Wall(task.confined, secrets))
    assignment = load(task.folder, task.seed)
    encoded = {}
    for keys in groups(assignment, task.tests):
        items = [assignment.runs[key] for key in keys]
        for key, seen in _run_group(wall, assignment, items, task):
            encoded[key] = _encoded(seen)
    return encoded


def close_walls() -> None:
    while _walls:
        _walls.popitem()[1].close()


def _run_group(wall: Wall, assignment: Assignment, items: list[Item], task: Task) -> Iterator[tuple[str, Observation]]:
    try:
        language, code = assignment.code(items[0].test, task.files)
        preparation = language.preparation(wall, code)
    except (Exception, SystemExit) as error:
        yield from ((item.key, _grader_error(error)) for item in items)
        return
    preparation.end = task.deadline.end if task.deadline else None
    preparation.keeps_displays = any(item.key not in assignment.items for item in items)
    items.sort(key=lambda item: preparation.position(item.test.at))
    with preparation:
        for item in items:
            deadline = task.deadline.of(item.key) if task.deadline else None
            yield item.key, _observe(preparation, item, assignment.setup(item), deadline, last=item is items[-1])


def _observe(preparation: Preparation, item: Item, setup: list[str], deadline: float | None, last: bool) -> Observation:
    test, code = item.test, preparation.code
    if deadline and time.time() > deadline:
        return Observation(failure=stopped("deadline", 0, test.limits, 0), lasting=False)
    if code.names and code.names[0] not in code.files:
        return Observation(failure=Failure("missing", f"{code.names[0]} is missing from your submission."))
    student = Student(preparation, test.limits, deadline, last, setup, test.at)
    failure = None
    try:
        try:
            student.keep(test.check.run(student, item.context))
        finally:
            student.stop()
    except StudentError as error:
        failure = error.failure
    except WallError:
        raise
    except (Exception, SystemExit) as error:
        return _grader_error(error)
    used = student.output, student.cpu, "", student.lasting, student.memory
    return Observation(student.kept, failure, *used, preparation.remark(student))


def _grader_error(error: BaseException) -> Observation:
    return Observation(error=describe(error), lasting=False)


def _encoded(seen: Observation) -> bytes:
    try:
        return encode(seen)
    except BadValue as error:
        failure = Failure("limit", "Your answers are too large to be checked.", f"Taken together, {error}.")
        return encode(replace(seen, value=None, failure=failure))
