"""The judge's side of a warm server.

A server and its children form one process group, which seccomp keeps them from leaving.
"""

import contextlib
import fcntl
import functools
import os
import signal
import socket
import struct
import subprocess
import time
from errno import EPERM
from typing import Any, NamedTuple

from ..errors import WallError
from ..values import codec
from . import access, procfs
from .inside.server import ENDING, WAIT
from .runtime import Runtime
from .scratch import Scratch, remove

_SHARED_FOLDERS = ("/tmp", "/var/tmp", "/dev/shm", "/run/lock")
_NOTICE, _ANSWER = struct.Struct("QII iIQ6Q"), struct.Struct("QqiI")  # seccomp_notif, seccomp_notif_resp
_RECEIVE_NOTICE, _SEND_ANSWER = 0xC0502100, 0xC0182101


class Usage(NamedTuple):
    """A child's accounts, as the kernel gave them to the server."""

    status: int
    cpu: float
    peak: int  # KiB
    others: bool  # whether the server still has children
    litter: bool  # whether files are left in /dev/shm
    left: int = 0  # the threads of the processes that it left behind


def landlock_ceiling() -> int:
    """AUTOGRADER_LANDLOCK caps the version in use, to try the wall as an older kernel would build it."""
    return int(os.environ.get("AUTOGRADER_LANDLOCK", 99))


class Server:
    def __init__(self, runtime: Runtime, secrets: tuple[str, ...]) -> None:
        self.scratch = Scratch()
        self.listener: list[int] = []
        self.held = 0  # the id of the child that is kept between tests, if one is
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.process = subprocess.Popen(
                access.command("server"),
                stdin=theirs.fileno(),
                stdout=subprocess.PIPE,  # as each child's will be, since Python looks at the kind of file once
                stderr=subprocess.STDOUT,
                cwd=self.scratch.path,
                env=access.environment(runtime, self.scratch.path),
                start_new_session=True,
            )
        self.pid, self.alive = self.process.pid, True
        with contextlib.suppress(OSError), open(f"/proc/{self.pid}/oom_score_adj", "w") as preference:
            preference.write("1000")  # short of memory, the kernel should end a test and not the judge
        self.wall = self._confine(runtime, secrets)
        if "error" in self.wall:
            self.close()
            raise WallError(self.wall["error"])
        self.modules = frozenset(self.wall["modules"])
        self.scratch.owner = self.wall["user"]
        self.scratch.empty()

    def _confine(self, runtime: Runtime, secrets: tuple[str, ...]) -> dict[str, Any]:
        settings = {
            "landlock": landlock_ceiling(),
            "namespaces": os.environ.get("AUTOGRADER_NAMESPACES") != "0",
            "adoption": os.environ.get("AUTOGRADER_ADOPTION") != "0",
            "grants": access.grants(runtime, secrets, self.scratch.path),
            "needed": access.needed(runtime),
            "start_up": runtime.start_up(),
        }
        answer = b""
        with contextlib.suppress(ConnectionError):
            self.control.send(codec.dumps(settings))
            answer, self.listener, _, _ = socket.recv_fds(self.control, 1 << 16, 1)
        return codec.loads(answer) if answer else {"error": "the server did not start"}

    @functools.cached_property
    def open_files(self) -> int:
        """How many a new child has."""
        return procfs.open_files(self.pid)

    def reap(self, pid: int, keep_held: bool = False) -> Usage:
        """End a child and its descendants. A held child is kept only if nothing is left for the next test to find."""
        usage = self._end(pid)
        if self.held not in (0, pid):
            if keep_held and not usage.litter and self.has_only(self.held) and self.scratch.restore():
                return usage
            usage = usage._replace(others=self._end(self.held).others)
        self.held = 0
        if usage.others or (not self.wall["adopts"] and any(procfs.members(self.pid))):
            left = self._sweep()
            rest = self._wait(-1)
            usage = Usage(usage.status, usage.cpu + rest.cpu, max(usage.peak, rest.peak), False, rest.litter, left)
        for path in self._in_shared_folders():
            remove(path)
        if usage.litter or not self.alive:
            self.close()
        else:
            self.scratch.empty()
        return usage

    def has_only(self, pid: int) -> bool:
        """Whether there is one child, and no file of a test's outside the working folder."""
        return procfs.children(self.pid) == [pid] and not self._in_shared_folders()

    def close(self) -> None:
        if self.process.returncode is None:
            self._sweep()
            _kill(-self.pid, signal.SIGKILL)
            self.process.communicate()
            self.alive, self.held = False, 0
            self.control.close()
            for descriptor in self.listener:
                os.close(descriptor)
            self.scratch.close()

    def answer_signal(self) -> None:
        """Where neither Landlock nor a user does so, let a child signal its own group and nothing else."""
        with contextlib.suppress(OSError):  # the caller has ended meanwhile
            notice = _NOTICE.unpack(fcntl.ioctl(self.listener[0], _RECEIVE_NOTICE, bytes(_NOTICE.size)))
            target = notice[6] & 0xFFFFFFFF
            allowed = target < 1 << 31 and procfs.in_group(target, self.pid)
            fcntl.ioctl(self.listener[0], _SEND_ANSWER, _ANSWER.pack(notice[0], 0, 0 if allowed else -EPERM, allowed))

    def _end(self, pid: int) -> Usage:
        _kill(pid, signal.SIGKILL)
        return self._wait(pid)

    def _wait(self, pid: int) -> Usage:
        with contextlib.suppress(ConnectionError):
            self.control.send(WAIT.pack(b"w", pid))
            if answer := self.control.recv(ENDING.size):
                return Usage(*ENDING.unpack(answer))
        self.alive = False
        return Usage(signal.SIGKILL, 0.0, 0, False, False)

    def _sweep(self) -> int:
        """Kill all but the server. The group is stopped first, so that none of it can fork meanwhile."""
        _kill(-self.pid, signal.SIGSTOP)
        most = 0
        while living := [member for member in procfs.members(self.pid) if not member.is_dead]:
            most = max(most, sum(member.threads for member in living))
            for member in living:
                _kill(member.pid, signal.SIGKILL)
            time.sleep(0.001)
        _kill(self.pid, signal.SIGCONT)
        return most

    def _in_shared_folders(self) -> list[str]:
        """Without Landlock any user can write there, and could leave a hidden input for a visible test."""
        if self.wall["landlock"]:
            return []
        found = []
        for folder in filter(os.path.isdir, _SHARED_FOLDERS):
            for entry in os.scandir(folder):
                with contextlib.suppress(FileNotFoundError):
                    if entry.stat(follow_symlinks=False).st_uid == self.wall["user"]:
                        found.append(entry.path)
        return found


def _kill(pid: int, number: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, number)
