"""The judge's side of a warm server, and of the child that it forks for a test.

A server and its children form one process group, which seccomp keeps them from leaving.
"""

import contextlib
import fcntl
import functools
import os
import select
import signal
import socket
import struct
import subprocess
import time
from errno import EPERM
from typing import Any

from ..errors import GraderError, WallError
from . import access, watchdog
from .inside import values
from .inside.server import ENDING
from .limits import Limits
from .process import Cause, Ending, Output, Process, Stopped, flooded, frame_size, framed, rlimits
from .scratch import Scratch, remove

_SHARED_FOLDERS = ("/tmp", "/var/tmp", "/dev/shm", "/run/lock")
_NOTICE, _ANSWER = struct.Struct("QII iIQ6Q"), struct.Struct("QqiI")  # seccomp_notif, seccomp_notif_resp
_RECEIVE_NOTICE, _SEND_ANSWER = 0xC0502100, 0xC0182101
_THREAD_STACK = 8 << 20


def landlock_ceiling() -> int:
    """AUTOGRADER_LANDLOCK caps the version in use, to try the wall as an older kernel would build it."""
    return int(os.environ.get("AUTOGRADER_LANDLOCK", 99))


class Server:
    compiled: tuple[object, bytes | None] = None, None

    def __init__(self, packages: tuple[str, ...], preload: tuple[str, ...], secrets: tuple[str, ...]) -> None:
        self.scratch, self.listener = Scratch(), list[int]()
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.process = subprocess.Popen(
                access.command("server"),
                stdin=theirs.fileno(),
                stdout=subprocess.PIPE,  # as each child's will be, since Python looks at the kind of file once
                stderr=subprocess.STDOUT,
                cwd=self.scratch.path,
                env=access.environment(self.scratch.path),
                start_new_session=True,
            )
        self.pid, self.alive = self.process.pid, True
        with contextlib.suppress(OSError), open(f"/proc/{self.pid}/oom_score_adj", "w") as preference:
            preference.write("1000")  # short of memory, the kernel should end a test and not the judge
        settings = {
            "landlock": landlock_ceiling(),
            "namespaces": os.environ.get("AUTOGRADER_NAMESPACES") != "0",
            "grants": access.grants(packages, secrets, self.scratch.path),
            "needed": access.needed(packages),
            "places": access.installed(packages).places,
            "preload": preload,
        }
        answer = b""
        with contextlib.suppress(ConnectionError):
            self.control.send(values.dumps(settings))
            answer, self.listener, _, _ = socket.recv_fds(self.control, 4096, 1)
        self.wall: dict[str, Any] = values.loads(answer) if answer else {"error": "the server did not start"}
        if "error" in self.wall:
            self.close()
            raise WallError(self.wall["error"])
        self.scratch.owner = self.wall["user"]
        self.scratch.empty()

    def start(self, limits: Limits, deadline: float | None) -> Process:
        return Forked(self, limits, deadline)

    def reap(self, pid: int) -> tuple[int, float, int, int]:
        """End a child and its descendants: its wait status, their CPU time and peak KiB, and their number."""
        _kill(pid, signal.SIGKILL)
        status, cpu, peak, others, litter = self._wait(b"w")
        left = 0
        if others:
            left = self._sweep()
            _, more, higher, _, litter = self._wait(b"a")
            cpu, peak = cpu + more, max(peak, higher)
        if not self.wall["landlock"]:
            self._clean_shared_folders()
        if litter or not self.alive:
            self.close()
        else:
            self.scratch.empty()
        return status, cpu, peak, left

    def close(self) -> None:
        if self.process.returncode is None:
            self._sweep()
            _kill(-self.pid, signal.SIGKILL)
            self.process.communicate()
            self.alive = False
            self.control.close()
            for descriptor in self.listener:
                os.close(descriptor)
            self.scratch.close()

    def answer_signal(self) -> None:
        """Where neither Landlock nor a user does so, let a child signal its own group and nothing else."""
        with contextlib.suppress(OSError):  # the caller has ended meanwhile
            notice = _NOTICE.unpack(fcntl.ioctl(self.listener[0], _RECEIVE_NOTICE, bytes(_NOTICE.size)))
            target = notice[6] & 0xFFFFFFFF
            allowed = target < 1 << 31 and watchdog.in_group(target, self.pid)
            fcntl.ioctl(self.listener[0], _SEND_ANSWER, _ANSWER.pack(notice[0], 0, 0 if allowed else -EPERM, allowed))

    def _wait(self, letter: bytes) -> tuple[int, float, int, bool, bool]:
        with contextlib.suppress(ConnectionError):
            self.control.send(letter)
            if answer := self.control.recv(ENDING.size):
                return ENDING.unpack(answer)
        self.alive = False
        return signal.SIGKILL, 0.0, 0, False, False

    def _sweep(self) -> int:
        """Kill all but the server. The group is stopped first, so that none of it can fork meanwhile."""
        _kill(-self.pid, signal.SIGSTOP)
        most = 0
        while living := [member for member in watchdog.members(self.pid) if not watchdog.is_dead(member)]:
            most = max(most, sum(member.threads for member in living))
            for member in living:
                _kill(member.pid, signal.SIGKILL)
            time.sleep(0.001)
        _kill(self.pid, signal.SIGCONT)
        return most

    def _clean_shared_folders(self) -> None:
        """Without Landlock any user can write there, and could leave a hidden input for a visible test."""
        for folder in filter(os.path.isdir, _SHARED_FOLDERS):
            for entry in list(os.scandir(folder)):
                with contextlib.suppress(FileNotFoundError):
                    if entry.stat(follow_symlinks=False).st_uid == self.wall["user"]:
                        remove(entry.path)


def _kill(pid: int, number: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, number)


@functools.cache
def _backstops(limits: Limits, own_user: bool) -> list[list[int]]:
    """The watchdog keeps the limits. These are looser, and only stop what would outrun it."""
    data = (limits.memory << 21) + limits.processes * _THREAD_STACK
    processes = {"nproc": 2 * limits.processes + 8} if own_user else {}
    return rlimits(data=data, fsize=limits.disk << 20, nofile=1024, **processes)


class Forked(Process):
    def __init__(self, server: Server, limits: Limits, deadline: float | None) -> None:
        self.server, self.limits, self.output = server, limits, Output()
        self.channel, theirs = socket.socketpair()
        self.printed, printing = os.pipe()
        try:
            socket.send_fds(server.control, [b"f"], [theirs.fileno(), printing])
            self.pid = int.from_bytes(server.control.recv(4), "big")
        except ConnectionError:
            self.pid = 0
        theirs.close()
        os.close(printing)
        if not self.pid:
            self._close()
            server.close()
            raise GraderError("the server could not start a process for this test")
        self.channel.setblocking(False)
        self.events = select.poll()
        for descriptor in (self.channel.fileno(), self.printed, *server.listener):
            self.events.register(descriptor, select.POLLIN)
        self.watchdog = watchdog.Watchdog(server.pid, limits, server.scratch, deadline)
        self.inbox, self.forgiven = bytearray(), 0
        self.caps = _backstops(limits, own_user=bool(server.wall["user"]))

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
        inbox = self.inbox
        while len(inbox) < 4 or len(inbox) < (end := 4 + frame_size(inbox[:4])):
            self._wait()
            try:
                data = self.channel.recv(1 << 16)
            except ConnectionError:
                data = b""
            if not data:
                raise Stopped("ended")
            inbox += data
        message = bytes(inbox[4:end])
        del inbox[:end]
        return message

    def renew(self) -> float:
        self.forgiven = self.output.size
        return self.watchdog.renew()

    def stop(self) -> Ending:
        status, cpu, peak, left = self.server.reap(self.pid)
        while self._read_output():
            pass
        self._close()
        cpu, limits = max(cpu, self.watchdog.cpu), self.limits
        passed: dict[Cause, bool] = {
            "output": flooded(self.output.size - self.forgiven, limits),
            "memory": peak > limits.memory << 10,
            "processes": left >= limits.processes,
            "cpu": cpu - self.watchdog.spent > limits.time,
        }
        breach = next((cause for cause in passed if passed[cause]), None)
        return Ending(os.waitstatus_to_exitcode(status), cpu, breach, peak >> 10)

    def _close(self) -> None:
        self.channel.close()
        os.close(self.printed)

    def _read_output(self) -> bool:
        self.output.add(data := os.read(self.printed, 1 << 16))
        return bool(data)

    def _wait(self) -> None:
        """Until the channel is ready, take in what is printed and keep the limits."""
        while True:
            ready = dict(self.events.poll(watchdog.TICK * 1000))
            if self.printed in ready:
                if not self._read_output():
                    self.events.unregister(self.printed)
                if flooded(self.output.size - self.forgiven, self.limits):
                    raise Stopped("output")
            if self.server.listener and ready.get(self.server.listener[0], 0) & select.POLLIN:
                self.server.answer_signal()
            self.watchdog.check(self.pid, answered := self.channel.fileno() in ready)
            if answered:
                return
