"""What a language is. These methods serve one that is built and started by commands."""

from typing import Any, ClassVar, NamedTuple

from ..errors import GraderError
from ..sandbox.inside import child, commands
from ..sandbox.runtime import Runtime
from ..sandbox.wall import Wall
from ..values.text import cut
from .connection import Code, Connection
from .failure import Failure, Raised, StudentError, stopped
from .preparation import Preparation

_MOST_ERRORS = 1 << 20  # bytes that a build may print


class Invocation(NamedTuple):
    """One run of a program."""

    arguments: list[str]
    typed: bytes
    prompts: bool  # whether prompts count as printed, where they can be told apart
    most: int  # bytes of output, after which it is stopped


class Language:
    """A subclass gives `endings` and `command`, and `build` if there is anything to do first."""

    endings: ClassVar[tuple[str, ...]]  # of the files that pick it
    readable: ClassVar[tuple[str, ...]] = ()  # what its tools read, besides the system's programs and libraries
    prepares_programs: ClassVar[bool] = True  # whether a `program` test starts from what `prepare` left
    last_words: ClassVar[tuple[bytes, ...]] = ()  # how its runtime starts to say where a dying process was

    def build(self, file: str) -> list[str]:
        """The command that prepares a submission, in its folder."""
        return []

    def command(self, file: str) -> list[str]:
        """The command that starts the program."""
        raise NotImplementedError(f"{type(self).__name__} has no command method")

    def runtime(self, code: Code) -> Runtime:
        return Runtime(readable=tuple(self.readable))

    def preparation(self, wall: Wall, code: Code) -> Preparation:
        """What one group of tests starts from."""
        return Preparation(wall, self, code)

    def begin(self, process: Connection) -> None:
        """Make a new process ready for the student's code, without running any."""
        process.call(child.limit, process.running.caps)

    def prepare(self, process: Connection) -> bool:
        """Do the work that tests share. Returns whether a fork of the process would then be as good as itself."""
        file = process.code.names[0]
        if command := self.build(file):
            with process.preparing(file, "built"):
                printed, status = self._execute(process, command, b"", _MOST_ERRORS, with_errors=True)
                if status:
                    errors = cut(printed.decode(errors="replace").strip(), 3000)
                    raise StudentError(Failure("exception", f"{file} could not be built.", errors))
        return True

    def run(self, process: Connection, source: str, names: dict[str, object]) -> Any:
        """The value of a test's code, among the student's names."""
        raise GraderError(f"{process.code.names[0]} has no names that a test could use. Test it with `program`")

    def run_program(self, process: Connection, invocation: Invocation) -> Any:
        """What it printed, and its exit status."""
        command = [*self.command(process.code.names[0]), *invocation.arguments]
        printed, status = self._execute(process, command, invocation.typed, invocation.most, with_errors=False)
        if status < 0 and len(printed) <= invocation.most:
            process.keep([printed, None])
            raise StudentError(stopped("ended", status, process.limits, len(printed)))
        return [printed, status]

    def explain(self, error: Raised, process: Connection) -> Failure:
        """What an exception in the child means. Here only our own code runs there."""
        raise GraderError(f"the program could not be run: {cut(error.text, 200)}")

    def locate(self, failure: Failure, last_words: str, process: Connection) -> Failure:
        """The failure, with the student's line."""
        return failure

    def _execute(
        self, process: Connection, command: list[str], typed: bytes, most: int, with_errors: bool
    ) -> tuple[bytes, int]:
        match process.call(commands.execute, command, typed, most, with_errors):
            case (bytes(printed), int(status)):
                return printed, status
            case str(reason):
                raise GraderError(f"{command[0]} cannot be started behind the wall: {cut(reason, 200)}")
        process.fail("garbled")
