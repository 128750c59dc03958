"""The judge's conversation with a notebook's own process: one cell at a time, each within its limit."""

import re
import time

import msgspec
from msgspec.structs import replace

from ...formats.notebooks import Cell
from ...sandbox.limits import Limits
from ...values.text import cut
from ..failure import Failure, Raised, StudentError
from ..preparation import Preparation
from ..python.source import notebook_for
from ..student import Student
from .cells import Outcome, cell_name
from .inside import shell

_GRACE = 2  # seconds past its limit, after which a cell that will not be interrupted ends with its process
_MOST_RESTARTS = 10
_MOST_PICTURES = 8 << 20  # bytes, of a whole notebook
_BRIEF = 0.1  # seconds. Cells that are quicker together are measured together
_ONLY_CHECKS = re.compile(r"""grader\.check\(["'][\w.-]+["']\)\s*|%run selfcheck\.py[\w .-]*\s*""")
_PATIENCE = 5  # times the notebook's limit, by the clock


class Runner(Student):
    """If its process is gone, the notebook starts again, without any cell that has ended the process."""

    def __init__(self, preparation: Preparation, cells: list[Cell], limits: Limits) -> None:
        super().__init__(preparation, replace(limits, time=limits.cell + _GRACE), preparation.end)
        self.cells = cells
        self.outcomes: dict[int, Outcome] = {}  # by the cell's number
        self.reached = 0  # the position of the first cell that the process has not run
        self.has_open_files = False
        self.spent = self._waited = 0.0  # on those before it
        self._pictures = self._restarts = 0
        self._measured = time.monotonic()

    def run_to(self, position: int) -> None:
        """Afterwards the process is ready for a test. Raises StudentError if it cannot be made so."""
        while not self.process or self.reached < position:
            if not self.process:
                self.reached, self.spent, self._waited, self._pictures = 0, 0, 0, 0
                self.forget()
                self.start_unprepared()
            while self.process and self.reached < position:
                self._take(self.cells[self.reached])
                self.reached += 1
        self.has_open_files = self.call(shell.pause) is True

    def stop(self) -> None:
        if self.process:
            self.process.stop()
            self.process = None

    def _take(self, cell: Cell) -> None:
        if not cell.number or (_ONLY_CHECKS.fullmatch(cell.source) and not self.code.before_each_cell):
            return
        outcome = self.outcomes.get(cell.number)
        if not outcome or not outcome.ended_process:
            reason = self._why_not()
            outcome = Outcome(Failure("timeout", f"It was not run, since {reason}.")) if reason else self._run(cell)
        outcome.is_restored = cell.is_restored and not cell.is_test
        self.outcomes[cell.number] = outcome
        self.spent += outcome.cpu

    def _why_not(self) -> str:
        if self.spent >= self.limits.prepare:
            return f"the notebook had used its {self.limits.prepare:g} s"
        if self._waited >= _PATIENCE * self.limits.prepare:
            self.lasting = False
            return "the notebook had taken too long"
        if self._restarts >= _MOST_RESTARTS:
            return f"{_MOST_RESTARTS} cells had crashed"
        return ""

    def _run(self, cell: Cell) -> Outcome:
        seconds = min(self.limits.cell, self.limits.prepare - self.spent)
        keep = self.preparation.keeps_displays
        started, cpu = time.monotonic(), self.cpu
        try:
            answer = self.call(
                shell.run_cell,
                notebook_for(self.code.names[0]),
                cell.number,
                cell.source,
                self.code.before_each_cell,
                seconds,
                keep,
            )
            outcome = self._outcome(cell, answer, seconds)
            outcome.printed = cut(self.take_printed() or "", 20_000) if keep else ""
            if time.monotonic() - self._measured > _BRIEF:
                outcome.cpu = max(outcome.cpu, self.running.renew())
                self._measured = time.monotonic()
        except StudentError as error:
            self.stop()
            if error.failure.kind == "not run":
                raise
            self._restarts += 1
            failure = _timed_out(error.failure, seconds) if error.failure.kind == "timeout" else error.failure
            outcome = Outcome(failure, cpu=min(seconds, self.cpu - cpu), ended_process=True)
        self._waited += time.monotonic() - started
        return outcome

    def _outcome(self, cell: Cell, answer: object, seconds: float) -> Outcome:
        match answer:
            case [error, bool(timed_out), list(pictures), list(skipped)]:
                outcome = Outcome(cpu=seconds * timed_out)
            case _:
                self.fail("garbled")
        for picture in pictures[:20]:
            if isinstance(picture, bytes) and self._pictures + len(picture) <= _MOST_PICTURES:
                outcome.pictures.append(picture)
                self._pictures += len(picture)
        outcome.skipped = [cut(line, 100) for line in skipped[:5] if isinstance(line, str)]
        if error:
            failure = self.explain(error)
            outcome.failure = _timed_out(failure, seconds) if timed_out else failure
            frames = msgspec.convert(error, Raised).frames
            outcome.line = next((line for file, line, _ in frames if file == cell_name(self.code, cell)), 0)
        return outcome


def _timed_out(failure: Failure, seconds: float) -> Failure:
    message = f"It was stopped at its limit of {round(seconds, 1):g} s. Look for a loop that never ends, or slow code."
    return Failure("timeout", message, failure.detail.removesuffix("TimeLimit").strip())
