"""Running a program several times in one test, each time afresh and with the test's limits."""

import copy
from typing import Any, NamedTuple

from ...languages import programs
from ...languages.failure import Failure, StudentError
from ...languages.programs import Invocation, Ran
from ...languages.student import Student


class Run(NamedTuple):
    ran: Ran
    failure: Failure | None
    output: str  # what it wrote to standard error
    cpu: float


def run_once(student: Student, invocation: Invocation, is_last: bool) -> Run:
    """`student` is never started. Its accounts become those of the costliest run, since the limits are for each."""
    own = copy.copy(student)
    own.last, own.cpu, own.output = student.last and is_last, 0.0, ""
    ran, failure = Ran([bytearray()]), None
    try:
        try:
            programs.run(own, invocation, ran)
        finally:
            own.stop()
    except StudentError as error:
        failure = error.failure
    student.cpu, student.memory = max(student.cpu, own.cpu), max(student.memory, own.memory)
    student.lasting &= own.lasting
    return Run(ran, failure, own.output, own.cpu)


def packed(run: Run) -> list[Any]:
    """Plain values, for an observation."""
    return [list(map(bytes, run.ran.turns)), run.ran.status, run.ran.files, run.ran.readings]
