"""Python, behind the language hook."""

from typing import Any

from ...sandbox.runtime import Runtime
from ..base import Invocation, Language
from ..connection import Code, Connection
from ..failure import Failure, Raised, StudentError
from . import errors
from .inside import interpreter, program
from .packages import installed, preloads
from .source import compiled

_ENVIRONMENT = {
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "PYTHON_CPU_COUNT": str(interpreter.CORES),
    "MPLBACKEND": "Agg",
}


class Python(Language):
    endings = (".py",)
    prepares_programs = False  # a program's top level is the program

    def runtime(self, code: Code) -> Runtime:
        packages = installed(code.packages)
        return Runtime(
            readable=tuple(packages.paths),
            listable=tuple(sorted(set(packages.places.values()))),
            environment=tuple(_ENVIRONMENT.items()),
            set_up=interpreter.set_up,
            arguments=(tuple(packages.places.items()), preloads(code.packages, code.files)),
        )

    def begin(self, process: Connection) -> None:
        own = [name.removesuffix(".py") for name in process.code.files if name.endswith(".py")]
        process.call(interpreter.begin, process.running.caps, own)

    def prepare(self, process: Connection) -> bool:
        if not process.code.names:
            return True
        can_fork = import_files(process, process.code.names)
        sources = (data for name, data in process.code.files.items() if name.endswith(".py"))
        return can_fork and not any(b"getpid" in source for source in sources)  # it may have kept its id

    def run(self, process: Connection, source: str, names: dict[str, object]) -> Any:
        return process.call(interpreter.run, *compiled(source), names)

    def run_program(self, process: Connection, invocation: Invocation) -> Any:
        file = process.code.names[0]
        with process.preparing(file, "compiled"):
            process.call(program.load, file)
        try:
            return process.call(program.run, file, *invocation)
        except StudentError as error:
            if error.failure.raised:
                process.keep([process.call(program.printed), None])
            raise

    def explain(self, error: Raised, process: Connection) -> Failure:
        return errors.explain(error, process)


def import_files(process: Connection, names: list[str]) -> bool:
    """Import the first, in a process that has seen no input. Returns whether it says that it can be forked."""
    with process.preparing(names[0], "imported"):
        return process.call(interpreter.import_files, names) is True
