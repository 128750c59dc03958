"""The judge's side of a confined child: one that the server forked, or a copy of one that is held."""

import contextlib
import functools
import os
import select
import signal
import socket
import time
from typing import NamedTuple

from ..errors import GraderError
from . import procfs
from .inside.channel import MOST_PRINTED
from .limits import Limits
from .process import Cause, Ending, Held, Output, Process, Stopped, flooded, frame_size, framed, rlimits
from .server import Server
from .watchdog import TICK, Watchdog

_THREAD_STACK = 8 << 20
_LAST_WORDS = 0.5  # seconds
_PATIENCE = 2  # seconds for a held child to fork. If it takes longer, the test is prepared anew, at no cost in points


class Ends(NamedTuple):
    """A new child, and the judge's ends of its channel, its output and its errors."""

    pid: int
    channel: socket.socket
    printed: int
    errors: int

    def close(self) -> None:
        self.channel.close()
        os.close(self.printed)
        os.close(self.errors)


class Spent(NamedTuple):
    """What preparing a child used, which counts against each test that starts from it."""

    cpu: float = 0
    waited: float = 0
    peak: int = 0  # KiB


_NOTHING = Spent()


class ForkingServer(Server):
    def start(self, limits: Limits, deadline: float | None) -> Process:
        ends = _fork(self.control, self)
        if not ends:
            self.close()
            raise GraderError("the server could not start a process for this test")
        return Forked(self, ends, limits, deadline)


def _fork(parent: socket.socket, server: Server) -> Ends | None:
    """Ask the server, or a held child, for a new process."""
    channel, theirs = socket.socketpair()
    printed, printing = os.pipe()
    errors, complaining = os.pipe()
    try:
        socket.send_fds(parent, [b"f"], [theirs.fileno(), printing, complaining])
        pid = int.from_bytes(parent.recv(4), "big", signed=True)
    except OSError:
        pid = 0
    theirs.close()
    os.close(printing)
    os.close(complaining)
    ends = Ends(pid, channel, printed, errors)
    believed = not server.held or (pid != server.held and pid in procfs.children(server.pid))
    if pid > 0 and believed:
        return ends
    ends.close()
    return None


@functools.cache
def _backstops(limits: Limits, own_user: bool) -> list[list[int]]:
    """The watchdog keeps the limits. These are looser, and only stop what would outrun it."""
    data = (limits.memory << 21) + limits.processes * _THREAD_STACK
    processes = {"nproc": 2 * limits.processes + 8} if own_user else {}
    return rlimits(data=data, fsize=limits.disk << 20, nofile=1024, **processes)


class Forked(Process):
    def __init__(
        self, server: Server, ends: Ends, limits: Limits, deadline: float | None, spent: Spent = _NOTHING
    ) -> None:
        self.server, self.limits, self.spent = server, limits, spent
        self.ends, self.pid, self.channel = ends, ends.pid, ends.channel
        self.streams = [ends.printed, ends.errors]  # those that are still open
        self.printed = bytearray()
        self.scratch, self.modules = server.scratch, server.modules
        self.caps = _backstops(limits, own_user=bool(server.wall["user"]))
        self.watchdog = Watchdog(server, limits, deadline, spent.cpu, spent.waited)
        self.output, self.inbox = Output(), bytearray()
        self.forgiven = 0  # bytes printed under earlier budgets
        self.channel.setblocking(False)
        self.events = select.poll()
        for descriptor in (self.channel.fileno(), *self.streams, *server.listener):
            self.events.register(descriptor, select.POLLIN)

    def send(self, message: bytes) -> None:
        rest = memoryview(framed(message))
        while rest:
            try:
                rest = rest[self.channel.send(rest) :]
            except BlockingIOError:
                self.events.modify(self.channel, select.POLLOUT)
                self._wait()
                self.events.modify(self.channel, select.POLLIN)
            except ConnectionError:
                raise Stopped("ended") from None

    def receive(self) -> bytes:
        self._fill(4)
        end = 4 + frame_size(self.inbox[:4])
        self._fill(end)
        message = bytes(self.inbox[4:end])
        del self.inbox[:end]
        return message

    def renew(self) -> float:
        self.forgiven = self.output.size
        return self.watchdog.renew()

    def begin_anew(self, limits: Limits, deadline: float | None) -> None:
        self.watchdog.renew()
        self._drain()
        used = self.watchdog.cpu - self.watchdog.charged
        self.limits, self.spent = limits, self.spent._replace(cpu=-used, waited=0)
        self.watchdog = Watchdog(self.server, limits, deadline, -used)
        self.output, self.forgiven = Output(self.output.marks), 0
        self.printed.clear()

    def offspring(self) -> list[int]:
        return [
            member.pid for member in procfs.members(self.server.pid) if member.pid not in (self.pid, self.server.held)
        ]

    def lend(self, descriptors: list[int]) -> None:
        with contextlib.suppress(ConnectionError, BlockingIOError):  # the next message will show what is wrong
            socket.send_fds(self.channel, [b"d"], descriptors)

    def take_printed(self) -> bytes:
        printed = bytes(self.printed)
        self.printed.clear()
        return printed

    def interrupt(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.kill(self.pid, signal.SIGXCPU)
        until = time.monotonic() + _LAST_WORDS
        while time.monotonic() < until and (own := procfs.member(self.pid)) and not own.is_dead:
            self._drain()
            time.sleep(0.002)

    def hold(self, open_files: int = 0) -> Held | None:
        server, own = self.server, procfs.member(self.pid)
        if not server.wall["can_hold"] or not own or own.threads > 1 or self.inbox:
            return None
        if procfs.children(self.pid) or not server.has_only(self.pid):
            return None
        if procfs.open_files(self.pid) > server.open_files + open_files or procfs.shares_memory(self.pid):
            return None
        if not server.scratch.remember():
            return None
        self._drain()
        cpu = max(0, self.spent.cpu + own.cpu + own.reaped)
        return HeldChild(self, Spent(cpu, self.watchdog.waited, procfs.peak(self.pid)))

    def stop(self) -> Ending:
        room = min(self.watchdog.room, self.scratch.room())
        usage = self.server.reap(self.pid, keep_held=self.watchdog.held_idle)
        self._drain()
        self.ends.close()
        cpu = max(self.spent.cpu + usage.cpu, self.watchdog.cpu)
        peak = max(self.spent.peak, usage.peak)
        passed: dict[Cause, bool] = {
            "output": self._flooded(),
            "memory": peak > self.limits.memory << 10,
            "processes": usage.left >= self.limits.processes,
            "cpu": cpu - self.watchdog.spent > self.limits.time,
        }
        breach = next((cause for cause in passed if passed[cause]), None)
        return Ending(os.waitstatus_to_exitcode(usage.status), cpu, breach, peak >> 10, room)

    def _flooded(self) -> bool:
        return flooded(self.output.size - self.forgiven, self.limits)

    def _read_output(self, ready: dict[int, int]) -> bool:
        """Whether there was any."""
        streams = [stream for stream in self.streams if stream in ready]
        for stream in streams:
            data = os.read(stream, 1 << 16) if ready[stream] & select.POLLIN else b""
            self.output.add(data)
            if not data:
                self.events.unregister(stream)
                self.streams.remove(stream)
            elif stream == self.ends.printed and len(self.printed) <= MOST_PRINTED:
                self.printed += data
        return bool(streams)

    def _drain(self) -> None:
        """Without waiting, since a held child could keep a pipe open."""
        while self.streams and self._read_output(dict(self.events.poll(0))) and not self._flooded():
            pass

    def _fill(self, size: int) -> None:
        while len(self.inbox) < size:
            self._wait()
            try:
                data = self.channel.recv(1 << 18)
            except ConnectionError:
                data = b""
            if not data:
                raise Stopped("ended")
            self.inbox += data

    def _wait(self) -> None:
        """Until the channel is ready, take in what is printed and keep the limits."""
        while True:
            ready = dict(self.events.poll(TICK * 1000))
            if self._read_output(ready) and self._flooded():
                raise Stopped("output")
            if self.server.listener and ready.get(self.server.listener[0], 0) & select.POLLIN:
                self.server.answer_signal()
            answered = self.channel.fileno() in ready
            self.watchdog.check(self.pid, answered)
            if answered:
                return


class HeldChild(Held):
    """It is the student's, so nothing that it says is believed, and it may be gone at any time."""

    def __init__(self, process: Forked, spent: Spent) -> None:
        self.process, self.server, self.spent = process, process.server, spent
        self.server.held = process.pid
        process.channel.settimeout(_PATIENCE)
        self._tell(framed(b""))

    def fork(self, limits: Limits, deadline: float | None) -> Process | None:
        if self.server.held != self.process.pid:
            return None
        ends = _fork(self.process.channel, self.server)
        return ends and self._started(ends, limits, deadline, self.spent)

    def resume(self, limits: Limits, deadline: float | None) -> Process | None:
        own = procfs.member(self.process.pid)
        if self.server.held != self.process.pid or not own or own.is_dead or not self._tell(b"r"):
            return None
        self.server.held = 0
        forking = (
            own.cpu + own.reaped - self.spent.cpu
        )  # its own accounts hold the preparation, and these forks besides
        return self._started(self.process.ends, limits, deadline, self.spent._replace(cpu=-forking))

    def close(self) -> None:
        if self.server.held == self.process.pid:
            self.server.reap(self.process.pid)
        self.process.ends.close()

    def _tell(self, data: bytes) -> bool:
        try:
            self.process.channel.sendall(data)
        except OSError:
            return False
        return True

    def _started(self, ends: Ends, limits: Limits, deadline: float | None, spent: Spent) -> Process:
        test = Forked(self.server, ends, limits, deadline, spent)
        test.output, test.modules = self.process.output.copy(), self.process.modules
        return test
