"""What a language is. These methods serve one that is built and started by commands."""

import os
import re
import sys
from collections.abc import Mapping
from typing import Any, ClassVar

from ..errors import GraderError
from ..sandbox.inside import child
from ..sandbox.limits import without_data
from ..sandbox.runtime import Runtime
from ..sandbox.wall import Wall
from ..values.text import cut
from . import toolchain
from .connection import Code, Connection
from .failure import Failure, Raised, stopped
from .inside import building
from .preparation import Preparation


class Language:
    """A subclass gives `endings` and `command`, and `build` if there is anything to do first."""

    endings: ClassVar[tuple[str, ...]]  # of the files that pick it
    headers: ClassVar[tuple[str, ...]] = ()  # and of source files that are built only as part of another
    includes: ClassVar[tuple[str, ...]] = ()  # of the other files that its own build reads; by default any
    sample: ClassVar[tuple[str, str] | None] = None  # a file and its source, which builds if the tools are sound
    tools: ClassVar[Mapping[str, str]] = {}  # the programs that it needs, and the Debian package of each
    readable: ClassVar[tuple[str, ...]] = ()  # what its tools read, besides the system's programs and libraries
    environment: ClassVar[Mapping[str, str]] = {}
    only_programs: ClassVar[bool] = False  # whether checks other than `program` and `junit` take its files as data
    prepares_programs: ClassVar[bool] = True  # whether it is built, and a `program` test starts from the build
    terminal: ClassVar[bool] = True  # whether a dialogue needs one, and not pipes, to see its prompts
    last_words: ClassVar[tuple[bytes, ...]] = ()  # how its runtime starts to say where a dying process was
    failing_statuses: ClassVar[tuple[int, ...]] = ()  # with which it then exits, if no signal ends it

    def build(self, file: str) -> list[str]:
        """The command that prepares a submission, in its folder."""
        return []

    def command(self, file: str) -> list[str]:
        """The command that starts the program."""
        raise NotImplementedError(f"{type(self).__name__} has no command method")

    def make(self, process: Connection) -> tuple[str, int]:
        """Build, where the spec gives no command. Returns what that printed, and its exit status."""
        command = self.build(process.code.names[0])
        return self.run_tool(process, command) if command else ("", 0)

    def program(self, process: Connection) -> list[str]:
        """The command that starts the program, once it is built."""
        return self.command(process.code.names[0])

    def wrappers(self, process: Connection) -> dict[str, str]:
        """Shell scripts that stand in for its tools in a command of the spec's, by their names."""
        return {}

    def crash(self, process: Connection, status: int, said: bytes = b"") -> Failure | None:
        """Why a program ended, unless it exited of its own accord. This may end the process.

        `said` is what it wrote to standard error, if that was not the process's own.
        """
        if status >= 0 and status not in self.failing_statuses:
            return None
        words = process.last_words() + said.decode(errors="replace").replace("\r\n", "\n")
        failure = self.diagnose(words, status, process)
        return failure or (stopped("ended", status, process.limits, 0) if status < 0 else None)

    def diagnose(self, last_words: str, status: int, process: Connection) -> Failure | None:
        """What its runtime's words mean, if anything."""
        return None

    def needs(self, command: str = "") -> dict[str, str]:
        """Its `tools`, and those of a command of the spec's."""
        words = re.findall(r"[\w.+-]+", command)
        return {**self.tools, **{tool: name for tool, name in toolchain.BUILD_TOOLS.items() if tool in words}}

    def tool(self, name: str) -> str:
        return toolchain.find(name, self.tools[name])

    def runtime(self, code: Code) -> Runtime:
        paths = [toolchain.find(*need) for need in self.needs(code.build.command).items()]
        installed = [part for path in paths for part in toolchain.installation(path)]
        folders = dict.fromkeys([*map(os.path.dirname, [*paths, sys.executable]), os.defpath])
        return Runtime(
            readable=(*self.readable, *installed, toolchain.shared_folder()),
            environment=(("PATH", os.pathsep.join(folders)), *self.environment.items()),
            set_up=building.set_up,
        )

    def arranged(self, code: Code) -> Code:
        """The files as its tools need them."""
        return code

    def preparation(self, wall: Wall, code: Code) -> Preparation:
        """What one group of tests starts from."""
        from .built import Built

        return Built(wall, self, self.arranged(code)) if self.prepares_programs else Preparation(wall, self, code)

    def begin(self, process: Connection) -> None:
        """Make a new process ready for the student's code, without running any."""
        caps = process.running.caps
        process.call(child.limit, without_data(caps) if self.reserves_memory(process) else caps)

    def reserves_memory(self, process: Connection) -> bool:
        """Whether its programs claim far more than they touch, so that only what is resident can be limited."""
        return False

    def prepare(self, process: Connection) -> bool:
        """Do the work that tests share. Returns whether a fork of the process would then be as good as itself."""
        return True

    def run_tool(self, process: Connection, command: list[str], first_on_path: str = "") -> tuple[str, int]:
        """Behind the wall. Returns all that it printed, and its exit status."""
        match process.call(building.run, command, first_on_path):
            case (bytes(printed), int(status)):
                return printed.decode(errors="replace"), status
            case str(reason):
                raise GraderError(f"{command[0]} cannot be started behind the wall: {cut(reason, 200)}")
        process.fail("garbled")

    def shell(self, process: Connection, command: str) -> tuple[str, int]:
        """Run a command of the spec's."""
        return self.run_tool(process, ["sh", "-ec", command], toolchain.wrappers(self.wrappers(process)))

    def run(self, process: Connection, source: str, names: dict[str, object]) -> Any:
        """The value of a test's code, among the student's names."""
        raise GraderError(f"{process.code.names[0]} has no names that a test could use. Test it with `program`")

    def explain(self, error: Raised, process: Connection) -> Failure:
        """What an exception in the child means. Here only our own code runs there."""
        raise GraderError(f"the program could not be run: {cut(error.text, 200)}")

    def locate(self, failure: Failure, last_words: str, process: Connection) -> Failure:
        """The failure, with the student's line."""
        return failure
