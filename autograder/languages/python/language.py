"""Python, behind the language hook."""

import marshal
from collections.abc import Mapping
from typing import Any

from ...sandbox.runtime import Runtime
from ..base import Language
from ..connection import Code, Connection
from ..failure import Failure, Raised
from . import errors
from .inside import interpreter
from .names import used
from .packages import installed, preloads
from .source import compiled

# With `n_jobs`, joblib would start new interpreters, which cannot find the allowed packages. It uses threads instead.
_ENVIRONMENT = {
    "JOBLIB_MULTIPROCESSING": "0",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "PYTHON_CPU_COUNT": str(interpreter.CORES),
    "MPLBACKEND": "Agg",
}


class Python(Language):
    endings = (".py",)
    prepares_programs = False  # a program's top level is the program
    last_words = (b"Fatal Python error: ", b"Stack (most recent call first):")  # faulthandler's

    def runtime(self, code: Code) -> Runtime:
        return self.runtime_for(code.packages, code.files)

    def runtime_for(self, allowed: tuple[str, ...], files: Mapping[str, bytes], more: tuple[str, ...] = ()) -> Runtime:
        """`more` are packages that we need there ourselves."""
        packages = installed((*allowed, *more))
        return Runtime(
            readable=tuple(packages.paths),
            listable=tuple(sorted(set(packages.places.values()))),
            environment=tuple(_ENVIRONMENT.items()),
            set_up=interpreter.set_up,
            arguments=(tuple(packages.places.items()), preloads(allowed, files)),
        )

    def begin(self, process: Connection) -> None:
        own = [name.removesuffix(".py") for name in process.code.files if name.endswith(".py")]
        process.call(interpreter.begin, process.running.caps, own, process.folder, _sendable(process.code.types))

    def prepare(self, process: Connection) -> bool:
        if not process.code.names:
            return True
        can_fork = import_files(process, process.code.names)
        sources = (data for name, data in process.code.files.items() if name.endswith(".py"))
        return can_fork and not any(b"getpid" in source for source in sources)  # it may have kept its id

    def run(self, process: Connection, source: str, names: dict[str, object]) -> Any:
        return process.call(interpreter.run, *sendable(process, source), names)

    def explain(self, error: Raised, process: Connection) -> Failure:
        return errors.explain(error, process, process.code)

    def locate(self, failure: Failure, last_words: str, process: Connection) -> Failure:
        return errors.locate(failure, last_words, process, process.code)


def interact(process: Connection, source: str, with_repr: bool) -> Any:
    """As at the prompt: the value, the name of its class, and its reprs if they are wanted."""
    return process.call(interpreter.interact, *sendable(process, source), with_repr)


def sendable(process: Connection, source: str) -> list[object]:
    """Compiled, and with only those of the test's own names that it uses: the rest would tell of the reference."""
    process.sources.append(source)
    owned = process.code.test_names
    return [*compiled(source), [[name, owned[name]] for name in used(source) if name in owned]]


def _sendable(types: Mapping[str, Any]) -> list[list[object]]:
    """Each function's own code, and nothing else of the plugin's."""
    return [[name, marshal.dumps(function.__code__)] for name, function in types.items()]


def import_files(process: Connection, names: list[str]) -> bool:
    """Import the first, in a process that has seen no input. Returns whether it says that it can be forked."""
    with process.preparing(names[0], "imported"):
        return process.call(interpreter.import_files, names) is True
