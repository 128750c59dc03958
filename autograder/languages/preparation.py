"""The prepare stage: what one submission's tests start from."""

from typing import TYPE_CHECKING, NamedTuple

from ..sandbox.limits import Limits
from ..sandbox.process import Held, Process
from ..sandbox.wall import Wall
from .connection import Code
from .failure import Failure, StudentError
from .folders import laid_out

if TYPE_CHECKING:
    from .base import Language
    from .student import Student


class Failed(NamedTuple):
    """How preparing went wrong."""

    failure: Failure
    output: str
    cpu: float


class Preparation:
    """Shared by the tests of one group, which run in turn. The first to need it prepares the submission.

    The prepared process is the student's, and can carry things from one test to the next. So a group's tests
    must agree in who may see them, and in their files. They must also agree in every limit but time.
    """

    def __init__(self, wall: Wall, language: "Language", code: Code) -> None:
        self.wall, self.language, self.code = wall, language, code
        self.runtime = language.runtime(code)
        self.folder, self.files = laid_out(code.files)
        self.failed: dict[Limits, Failed] = {}
        self.forks = True  # False once each test is known to need a preparation of its own
        self.end: float | None = None  # when a platform's time runs out, whatever a test's turn is
        self.keeps_displays = False  # whether staff will see what a notebook shows
        self._held: Held | None = None

    def __enter__(self) -> "Preparation":
        return self

    def __exit__(self, *_: object) -> None:
        self.discard()

    def fresh(self, limits: Limits, deadline: float | None) -> Process:
        """A new process among the files as they were submitted."""
        self.discard()
        server = self.wall.server(self.runtime)
        server.scratch.fill(self.files, self.folder)
        process = server.start(limits, deadline)
        process.output.marks = self.language.last_words
        return process

    def position(self, place: str) -> int:
        """Tests run in the order of their places, where a language has those."""
        return 0

    def take_back(self, student: "Student") -> bool:
        """At the end of a test: whether its process was only lent, and so lives on."""
        return False

    def remark(self, student: "Student") -> Failure | None:
        """What went wrong in preparing that may be why this test fails."""
        return None

    def start(self, student: "Student") -> None:
        """Give a test a process in which the submission is prepared. Raises StudentError if that fails."""
        student.process = self._prepared(student, student.last)
        if not student.process:
            self._prepare(student)

    def _prepare(self, student: "Student") -> None:
        if failed := self.failed.get(student.limits):
            student.output, student.cpu, student.lasting = failed.output, failed.cpu, failed.failure.lasting
            raise StudentError(failed.failure)
        student.start_unprepared()
        try:
            can_fork = self.language.prepare(student)
        except StudentError as error:
            student.stop()
            if error.failure.lasting or error.failure.kind == "timeout":
                self.failed[student.limits] = Failed(error.failure, student.output, student.cpu)
            raise
        if student.last or not self.forks:
            return
        self._held = student.running.hold() if can_fork else None
        self.forks = self._held is not None
        if self.forks:
            student.process = self._prepared(student, last=False)
        if not student.process:
            self.forks = False
            self._prepare(student)

    def _prepared(self, student: "Student", last: bool) -> Process | None:
        """A process that is prepared already, if there is one to be had."""
        if not self._held:
            return None
        if not last:
            return self._held.fork(student.limits, student.deadline)
        process = self._held.resume(student.limits, student.deadline)
        if process:
            self._held = None
        return process

    def discard(self) -> None:
        if self._held:
            self._held.close()
            self._held = None
