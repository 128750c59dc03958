"""Running a notebook once for a group of tests, with a pause at each test's place."""

import time
from typing import TYPE_CHECKING

import msgspec

from ...errors import GraderError
from ...formats import notebooks
from ...sandbox.wall import Wall
from ...values.text import cut
from ..connection import Code
from ..failure import Failure, StudentError
from ..preparation import Preparation
from ..python.source import notebook_for
from ..student import Student
from .cells import cells_of, misplaced, to_blame
from .inside import shell
from .runner import Runner

if TYPE_CHECKING:
    from ..base import Language

_CHEAP = 2  # CPU seconds


class NotebookRun(Preparation):
    """A test gets a fork of the notebook's process.

    Where that cannot be forked, a cheap notebook runs again for each test, and a costly one lends it the process.
    """

    def __init__(self, wall: Wall, language: "Language", code: Code) -> None:
        super().__init__(wall, language, code)
        self.cells = cells_of(code)
        self._runner: Runner | None = None
        self._borrower: Student | None = None
        self._error: GraderError | None = None

    def position(self, place: str) -> int:
        """How many cells lie before a place. One that the notebook lacks is its end."""
        found = [at for at, cell in enumerate(self.cells) if cell.kind == "code" and place in cell.labels]
        if not found:
            return len(self.cells)
        return found[-1] if self.cells[found[-1]].is_test else found[-1] + 1

    def start(self, student: Student) -> None:
        position, runner = self.position(student.at), self._runner
        if self._held and runner and runner.reached == position:
            student.lasting &= runner.lasting
            self._fork(student, runner)
        if student.process:
            return
        runner = self._run_to(position, student)
        process, runner.process = runner.running, None
        process.begin_anew(student.limits, student.deadline)
        self._held = process.hold(shell.MOST_FILES) if self.forks and not student.last else None
        if not self._held:
            is_cheap = self.wall.confined and runner.spent < _CHEAP
            student.process, self._borrower = process, None if student.last or is_cheap else student
        elif not self._fork(student, runner):
            self.forks = False
            self.discard()
            self.start(student)

    def _fork(self, student: Student, runner: Runner) -> bool:
        assert self._held
        student.process = self._held.fork(student.limits, student.deadline)
        if student.process and runner.has_open_files:
            student.call(shell.rewind)
        return student.process is not None

    def take_back(self, student: Student) -> bool:
        if student is not self._borrower or not self._runner:
            return False
        self._borrower = None
        student.cpu += student.renew()
        student.output = cut(student.output + student.running.output.text())
        student.running.begin_anew(self._runner.limits, self.end)
        self._runner.process, student.process = student.process, None
        return True

    def remark(self, student: Student) -> Failure | None:
        outcomes = self._runner.outcomes if self._runner else {}
        position, test = self.position(student.at), "\n".join(student.sources)
        number = to_blame(self.cells[:position], outcomes, test)
        if number and (failure := outcomes[number].failure):
            message = f"This test depends on cell {number}, which failed before it. {failure.message}"
            return Failure(failure.kind, message, failure.detail)
        message = misplaced(self.cells, position, student.at, test) if student.at else ""
        return Failure("wrong", message) if message else None

    def whole_run(self, student: Student) -> bytes:
        """The outcome of each cell, by its number."""
        return msgspec.json.encode(self._run_to(len(self.cells), student).outcomes)

    def discard(self) -> None:
        super().discard()
        if self._runner:
            self._runner.stop()

    def _run_to(self, position: int, student: Student) -> Runner:
        """With a process in which the cells before a position have run."""
        self._require_sound()
        runner = self._runner = self._runner or Runner(self, self.cells, student.limits)
        was_held = bool(self._held)
        if self._held and (process := self._held.resume(runner.limits, self.end)):
            runner.process, self._held = process, None
        started = time.time()
        try:
            if runner.process and runner.has_open_files and was_held:
                runner.call(shell.rewind)
            runner.run_to(position)
        except GraderError as error:
            self._error = error
            raise
        except StudentError:
            runner.stop()
            raise
        finally:
            student.lasting &= runner.lasting
        if student.deadline and self.end:  # the cells are no part of a test's turn
            student.deadline = min(self.end, student.deadline + time.time() - started)
        return runner

    def _require_sound(self) -> None:
        if self._error:
            raise self._error
        file = notebook_for(self.code.names[0])
        try:
            notebooks.cells(self.code.files[file])
        except notebooks.Damaged as damage:
            raise StudentError(Failure("exception", f"{file} {damage}.", unusable=f"{file} cannot be run")) from None
