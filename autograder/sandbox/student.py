"""A submission behind the wall, as a check sees it for the length of one test."""

import ast
import functools
import marshal
from collections.abc import Callable, Mapping
from typing import Any, NoReturn, Protocol, TypeVar

import msgspec

from ..errors import GraderError
from . import access, failure
from .failure import Failure, Raised, StudentError
from .inside import values
from .limits import Limits
from .process import Cause, Process, Stopped
from .scratch import Scratch

T = TypeVar("T")
_COMPILED_ONCE = 100_000  # bytes. Compiling a larger file is worth counting against every test alike


class Starter(Protocol):
    scratch: Scratch
    alive: bool
    compiled: tuple[object, bytes | None]  # the last file that a child compiled, and what it made of it

    def start(self, limits: Limits, deadline: float | None) -> Process: ...

    def close(self) -> None: ...


@functools.lru_cache(maxsize=4096)
def split(code: str) -> tuple[str, str]:
    """Code as its leading statements and its final expression; either may be empty."""
    body = ast.parse(code).body
    if not body or not isinstance(last := body[-1], ast.Expr):
        return code, ""
    return "\n".join(map(ast.unparse, body[:-1])), ast.unparse(last.value)


@functools.lru_cache(maxsize=4096)
def compiled(code: str) -> tuple[bytes | None, ...]:
    """A check's own code, split and compiled once, so that no child has to start the compiler for it."""
    parts = zip(split(code), ("exec", "eval"), strict=True)
    return tuple(marshal.dumps(compile(part, "<test>", mode, optimize=0)) if part else None for part, mode in parts)


class Student:
    """Runs code among the student's names. Where no value comes back, a method raises StudentError.

    The process starts, and the first of `modules` is imported, with the first request.
    """

    def __init__(
        self,
        starter: Callable[[], Starter],
        files: Mapping[str, bytes],
        modules: list[str],
        packages: tuple[str, ...],
        limits: Limits,
        deadline: float | None = None,
    ) -> None:
        self.files, self.modules, self.packages, self.limits = files, modules, packages, limits
        self._starter, self._deadline = starter, deadline
        self._process: Process | None = None
        self._innocent = True
        self.cpu, self.memory, self.output = 0.0, 0, ""
        self.kept: object = None
        self.lasting = True  # False once something has happened that might not happen again

    def run(self, code: str, /, **names: object) -> Any:
        """Run statements with these names set, and return the value of the final expression."""
        return self.request("run", *compiled(code), names)

    def keep(self, partial: T) -> T:
        """Have this list or dict, as far as it gets filled, be the observation if the test is cut short."""
        self.kept = partial
        return partial

    def write(self, name: str, data: bytes) -> None:
        """Put a new file in the working folder, after the import, which therefore cannot have seen it."""
        self.start()
        self._innocent = False
        try:
            self._scratch.write(_bare(name), data)
        except FileExistsError:
            raise StudentError(Failure("wrong", f"The grader needs the name {name} for an input.")) from None

    def read(self, name: str, what: str = "", limit: int = values.MAX_BYTES // 2) -> bytes:
        """A file that the student's code wrote in the working folder; `what` names it in messages."""
        self.start()
        try:
            return self._scratch.read(_bare(name), limit)
        except ValueError as error:
            raise StudentError(Failure("wrong", f"{what or name} {error}.")) from None

    def install(self, source: str) -> None:
        """Run a check's own helper in the child. It sees `child` and `values`, and may add to child.ACTIONS."""
        self.request("install", source)

    def request(self, action: str, *arguments: object) -> Any:
        self.start()
        self._innocent = action in ("bytecode", "begin")
        self.send([action, *arguments])
        match self.receive():
            case ["value", value]:
                return value
            case ["raised", description]:
                raise StudentError(self.explain(description))
            case ["refused", str(reason)]:
                raise StudentError(failure.too_large(reason))
        self.fail("garbled")

    def send(self, message: object, refer: Callable[[Any], object] | None = None) -> None:
        data = values.dumps(message, refer)
        try:
            self._running().send(data)
        except Stopped as stopped:
            self.fail(stopped.cause)

    def receive(self, resolve: Callable[[Any], object] | None = None) -> Any:
        try:
            return values.loads(self._running().receive(), resolve)
        except Stopped as stopped:
            self.fail(stopped.cause)
        except values.BadValue:
            self.fail("garbled")

    def explain(self, description: object) -> Failure:
        """The failure for an exception that `child.describe` described."""
        try:
            error = msgspec.convert(description, Raised)
        except (msgspec.ValidationError, UnicodeError):
            self.fail("garbled")
        if "ModuleNotFoundError" in error.classes:
            name = error.name.partition(".")[0]
            if name in self.packages and name not in access.installed(self.packages).places:
                name = {"sklearn": "scikit-learn", "PIL": "pillow", "yaml": "PyYAML"}.get(name, name)
                raise GraderError(f"{name} is allowed but not installed. Run: python -m pip install {name}")
            for file in self.modules:
                if file not in self.files and file == f"{name}.py":
                    return Failure("missing", f"{file} is missing from your submission.")
        return failure.raised(error, self.files, self.packages, self.limits, self._innocent)

    def start(self, modules: list[str] | None = None) -> None:
        """Start a fresh process if none is running. `modules=[]` imports nothing."""
        if self._process:
            return
        starter = self._starter()
        self._scratch = starter.scratch
        self._scratch.fill(self.files)
        self._process = starter.start(self.limits, self._deadline)
        own = [name.removesuffix(".py") for name in self.files if name.endswith(".py")]
        modules, code = self.modules if modules is None else modules, None
        if modules and (source := self.files.get(modules[0])) and len(source) <= _COMPILED_ONCE:
            if starter.compiled[0] != (modules[0], source):
                starter.compiled = (modules[0], source), self.request("bytecode", modules[0])
            code = starter.compiled[1]
        self.request("begin", modules, own, self._process.caps, code)

    def renew(self) -> float:
        """Give the process a fresh time budget. Returns the CPU seconds that it spent of the last one."""
        spent = self._running().renew()
        if spent > self.limits.time:
            self.fail("cpu")
        return spent

    def stop(self) -> None:
        """End the process. Raises StudentError if the final accounts show that it passed a limit."""
        if self._process and (problem := self._end(None)):
            raise StudentError(problem)

    def fail(self, cause: Cause) -> NoReturn:
        """End the process, and raise the StudentError that says why."""
        problem = self._end(cause)
        assert problem
        raise StudentError(problem) from None

    def _running(self) -> Process:
        assert self._process, "start() comes first"
        return self._process

    def _end(self, cause: Cause | None) -> Failure | None:
        process, self._process = self._running(), None
        ending = process.stop()
        self.cpu, self.memory = self.cpu + ending.cpu, max(self.memory, ending.memory)
        self.output = values.cut(self.output + process.output.text())
        if cause in (None, "ended"):
            cause = ending.breach or cause
        if not cause:
            return None
        problem = failure.stopped(cause, ending.code, self.limits, process.output.size)
        self.lasting &= problem.lasting
        return problem


def _bare(name: str) -> str:
    if "/" in name or "\\" in name:  # the student could turn a folder on the way into a link
        raise GraderError(f"a check can only use files at the top of the working folder, not {name}")
    return name
