"""What the judge can do with a test's process, however it was started."""

import copy
import math
from abc import ABC, abstractmethod
from typing import Literal, NamedTuple, Protocol

from ..values.base import MAX_BYTES
from .limits import Limits
from .scratch import Scratch

Cause = Literal["ended", "cpu", "waiting", "deadline", "memory", "processes", "disk", "output", "garbled"]


class Stopped(Exception):
    """The process is gone, or has to go."""

    def __init__(self, cause: Cause) -> None:
        self.cause = cause


class Ending(NamedTuple):
    code: int  # the exit status, or minus the signal
    cpu: float
    breach: Cause | None  # a limit that the final accounts show it passed
    memory: int = 0  # MiB at the peak; 0 where unknown
    room: float = math.inf  # the fewest bytes that were free on its disk


class Output:
    """The start and the end of what was printed. The middle is dropped as it is read."""

    HEAD, TAIL = 6000, 2000

    def __init__(self, marks: tuple[bytes, ...] = ()) -> None:
        self.size, self._head, self._tail = 0, b"", b""
        self.marks = marks  # how a runtime starts to say where a dying process was
        self.last_words = b""  # which is kept apart

    def add(self, data: bytes) -> None:
        if starts := [0] if self.last_words else [data.find(mark) for mark in self.marks if mark in data]:
            self.last_words = (self.last_words + data[min(starts) :])[: self.HEAD + self.TAIL]
        self.size += len(data)
        data = data[: min(starts, default=len(data))]
        room = self.HEAD - len(self._head)
        self._head += data[:room]
        self._tail = (self._tail + data[room:][-self.TAIL :])[-self.TAIL :]

    def copy(self) -> "Output":
        return copy.copy(self)

    def text(self) -> str:
        dropped = self.size - len(self._head) - len(self._tail) - len(self.last_words)
        mark = f"\n… [{dropped:,} bytes cut] …\n".encode() if dropped else b""
        return (self._head + mark + self._tail).decode(errors="replace")


class Process(ABC):
    """A running child. `send` and `receive` raise Stopped when it ends or passes a limit."""

    output: Output
    scratch: Scratch  # its working folder
    caps: list[list[int]]  # the rlimits that it should take on
    modules: frozenset[str]  # those of ours that it has loaded

    @abstractmethod
    def send(self, message: bytes) -> None: ...

    @abstractmethod
    def receive(self) -> bytes: ...

    @abstractmethod
    def renew(self) -> float:
        """Start a fresh time and output budget. Returns the CPU seconds spent of the last one."""

    @abstractmethod
    def begin_anew(self, limits: Limits, deadline: float | None) -> None:
        """Forget the time and the output so far, and keep these limits from now on."""

    @abstractmethod
    def stop(self) -> Ending:
        """End it, and all that it started."""

    @abstractmethod
    def offspring(self) -> list[int]:
        """The ids of the processes that it has started. Only on Linux."""

    def lend(self, descriptors: list[int]) -> None:
        """Send open files, ahead of the next message. Only a confined child cannot open its own."""
        raise NotImplementedError

    def take_printed(self) -> bytes | None:
        """Its standard output since the last call, to a byte past MOST_PRINTED. None if only the child knows."""
        return None

    def interrupt(self) -> None:  # noqa: B027 - not every kind of process can be
        """Have it say where it is, among its last words, and end."""

    def hold(self, open_files: int = 0) -> "Held | None":
        """Keep it as it is, to start tests from. None, and it runs on, where a fork would not be a true copy of it.

        It may have so many `open_files`, if it sees to it itself that its forks do not disturb each other's.
        """
        return None


class Held(ABC):
    """A process that waits to be forked. Its methods give None once it can no longer be used."""

    @abstractmethod
    def fork(self, limits: Limits, deadline: float | None) -> Process | None:
        """A copy, in a folder with the files that there were when this was held."""

    @abstractmethod
    def resume(self, limits: Limits, deadline: float | None) -> Process | None:
        """The process itself, which saves the last test a fork. It then needs no `close`."""

    @abstractmethod
    def close(self) -> None: ...


class Starter(Protocol):
    """Starts processes, one at a time, in its working folder."""

    scratch: Scratch
    alive: bool

    def start(self, limits: Limits, deadline: float | None) -> Process: ...

    def close(self) -> None: ...


def rlimits(**caps: int) -> list[list[int]]:
    """Each rlimit's number and cap, within what this process itself may have."""
    import resource

    kinds = [(getattr(resource, f"RLIMIT_{name.upper()}"), cap) for name, cap in caps.items()]
    return [[kind, cap if (most := resource.getrlimit(kind)[1]) < 0 else min(cap, most)] for kind, cap in kinds]


def framed(message: bytes) -> bytes:
    return len(message).to_bytes(4, "big") + message


def frame_size(header: bytes | bytearray) -> int:
    size = int.from_bytes(header, "big")
    if size > MAX_BYTES:
        raise Stopped("garbled")
    return size


def flooded(printed: int, limits: Limits) -> bool:
    return printed > limits.output << 20
