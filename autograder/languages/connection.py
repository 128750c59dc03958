"""The judge's conversation with a student's process, and the accounts of what that used."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from types import ModuleType
from typing import Any, NamedTuple, NoReturn, TypeVar

import msgspec
from msgspec.structs import replace

from ..errors import GraderError
from ..sandbox import calls
from ..sandbox.inside import child
from ..sandbox.inside.channel import MOST_PRINTED
from ..sandbox.limits import Limits
from ..sandbox.process import Cause, Ending, Process, Stopped
from ..values import codec
from ..values.base import MAX_BYTES, MAX_ITEMS, BadValue
from ..values.text import cut
from .failure import Failure, Raised, StudentError, stopped, too_large

T = TypeVar("T")
_NO_ROOM = 1 << 20  # bytes. With fewer free, a wrong answer may come of a write that failed


class Build(NamedTuple):
    """What the spec says of building."""

    command: str = ""  # for a shell; by default the language's own
    executable: str = ""
    cflags: str = ""
    sanitize: bool = False


class Code(NamedTuple):
    """What is put behind the wall."""

    files: Mapping[str, bytes]  # the submission's, and those that are provided
    names: list[str]  # those whose names a test sees, first the one that it starts
    packages: tuple[str, ...] = ()
    test_names: Mapping[str, str] = {}  # the names that are a test's own, and where each comes from
    types: Mapping[str, Callable[[Any], object]] = {}  # a plugin's, for objects that could not else be compared
    has_secrets: bool = False  # whether a provided file is a held-out input
    before_each_cell: str = ""  # of a notebook
    starter: bytes = b""  # the notebook that was handed out
    provided: tuple[str, ...] = ()  # which of the files are the course's, first the test's own
    provided_to_test: tuple[str, ...] = ()  # and which of those no other test need have
    build: Build = Build()


class Connection:
    """Where no value comes back, a method raises StudentError."""

    def __init__(self, code: Code, limits: Limits) -> None:
        self.code, self.limits = code, limits
        self.process: Process | None = None
        self.cpu, self.memory, self.output = 0.0, 0, ""
        self.kept: object = None
        self.lasting = True  # False once something has happened that might not happen again
        self.being = ""  # `imported`, say, while the process has seen no input and so can give nothing away
        self.folder = ""  # of the submission, in which the code starts
        self.sources: list[str] = []  # the test's code that has been sent
        self.built: Mapping[str, bytes] = {}  # the files that its build wrote
        self.called: frozenset[object] = frozenset()  # the functions of ours that it has been asked to run
        self.found_disk_full = False  # which its own code may say falsely
        self._bytes = self._items = self._printed = 0  # that it has sent so far

    @property
    def running(self) -> Process:
        assert self.process, "the process has not been started"
        return self.process

    def keep(self, partial: T) -> T:
        """Have this list or dict, as far as it gets filled, be the observation if the test is cut short."""
        self.kept = partial
        return partial

    def call(self, function: Callable[..., object], *arguments: object) -> Any:
        """Call a function of ours in the process. Its module may need only the standard library."""
        self.called |= {function}
        answer = self._guarded(calls.request, function, *arguments)
        self._count(answer)
        match self._decoded(answer):
            case ["value", value]:
                return value
            case other:
                self.refuse(other)

    def take_printed(self) -> str | None:
        """What it has written to standard output since this was last asked. None once that is too much to keep."""
        printed = self._take_printed()
        self._printed += len(printed)
        return printed.decode(errors="replace") if self._printed <= MOST_PRINTED else None

    def last_words(self) -> str:
        """End the process, and give what a runtime in it said of a failure."""
        output = self.running.output
        self.stop()
        return output.last_words.decode(errors="replace")

    def install(self, *modules: ModuleType) -> None:
        """Send modules of ours, in order, for a function that needs more than its own."""
        self._guarded(calls.install, *(module.__name__ for module in modules))

    def exchange(self, message: object) -> Any:
        """One turn with a function that has taken the conversation over."""
        return self._decoded(self._guarded(calls.exchange, message))

    def refuse(self, answer: object) -> NoReturn:
        """Raise the StudentError for an answer that holds no value."""
        match answer:
            case ["raised", description]:
                raise StudentError(self.explain(description))
            case ["refused", str(reason)]:
                raise StudentError(too_large(reason))
        self.fail("garbled")

    def explain(self, description: object) -> Failure:
        """The failure for an exception that `child.describe` described."""
        try:
            error = msgspec.convert(description, Raised)
        except (msgspec.ValidationError, UnicodeError):
            self.fail("garbled")
        return self.meaning(error)

    def meaning(self, error: Raised) -> Failure:
        raise NotImplementedError

    def located(self, failure: Failure, last_words: str) -> Failure:
        """The failure of a process that was stopped or that crashed, with where it was."""
        raise NotImplementedError

    @contextlib.contextmanager
    def preparing(self, file: str, being: str) -> Iterator[None]:
        """For a step before any input. If it fails, the process ends, and the failure is that of the file."""
        if self.code.has_secrets:  # which the step could read, and put in its own words
            yield
            return
        self.being = being
        try:
            try:
                yield
            except StudentError:
                self.stop()
                raise
        except StudentError as error:
            if error.failure.kind in ("not run", "missing"):
                raise
            raise StudentError(replace(error.failure, unusable=f"{file} could not be {being}")) from None
        finally:
            self.being = ""

    def forget(self) -> None:
        """Drop the accounts of what earlier processes sent."""
        self._bytes = self._items = self._printed = 0

    def renew(self) -> float:
        """Give the process a fresh time budget. Returns the CPU seconds that it spent of the last one."""
        spent = self.running.renew()
        if spent > self.limits.time:
            self.fail("cpu")
        return spent

    def stop(self) -> None:
        """End the process. Raises StudentError if the final accounts show that it passed a limit."""
        if self.process and (problem := self._end(None)):
            raise StudentError(problem)

    def charge(self, process: Process, ending: Ending) -> None:
        """Add what a process used and printed to the test's accounts."""
        self.cpu += ending.cpu
        self.memory = max(self.memory, ending.memory)
        self.output = cut(self.output + process.output.text())

    def fail(self, cause: Cause) -> NoReturn:
        """End the process, and raise the StudentError that says why."""
        problem = self._end(cause)
        assert problem
        raise StudentError(problem) from None

    def _take_printed(self) -> bytes:
        printed = self.running.take_printed()
        if printed is None:
            printed = self.call(child.take_printed)
        return printed if isinstance(printed, bytes) else b""

    def _count(self, answer: bytes) -> None:
        """A check may keep every answer, so the judge's memory is bounded only if their total is."""
        self._bytes += len(answer)
        self._items += codec.items_in(answer)
        if self._bytes > 2 * MAX_BYTES or self._items > 2 * MAX_ITEMS:
            self.kept = None
            raise StudentError(Failure("limit", "Your answers are too large to be checked."))

    def _guarded(self, step: Callable[..., T], *arguments: object) -> T:
        try:
            return step(self.running, *arguments)
        except Stopped as ending:
            self.fail(ending.cause)

    def _decoded(self, answer: bytes) -> Any:
        try:
            return codec.loads(answer)
        except BadValue:
            self.fail("garbled")

    def _end(self, cause: Cause | None) -> Failure | None:
        process = self.running
        self.process = None
        if cause in ("cpu", "waiting", "memory") and process.output.marks:
            process.interrupt()
        ending = process.stop()
        self.charge(process, ending)
        if cause in (None, "ended"):
            cause = ending.breach or cause
        if cause != "disk" and ending.room < (self.limits.disk << 20 if self.found_disk_full else _NO_ROOM):
            raise GraderError("The grader's temporary disk is full. Free some space, or set TMPDIR, and grade again.")
        if not cause:
            return None
        problem = stopped(cause, ending.code, self.limits, process.output.size)
        problem = self.located(problem, process.output.last_words.decode(errors="replace"))
        self.lasting &= problem.lasting
        return problem
