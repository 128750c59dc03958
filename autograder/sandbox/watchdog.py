"""Limits over a whole group of processes, read from /proc.

Rlimits cannot do this: each binds one process, or a whole user, or counts memory that is never touched.
"""

import os
import time
from collections.abc import Iterator
from typing import NamedTuple

from .limits import Limits
from .process import Stopped
from .scratch import Scratch

TICK = 0.02


class Member(NamedTuple):
    pid: int
    state: bytes
    cpu: float
    threads: int
    memory: int


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(4096)
    except OSError:  # it has just ended
        return b""


def _fields(path: str) -> list[bytes]:
    return _read(path).rpartition(b")")[2].split()


def in_group(pid: int, leader: int) -> bool:
    try:
        return pid != leader and os.getpgid(pid) == leader
    except OSError:
        return False


def members(leader: int) -> Iterator[Member]:
    """The processes of a group, without its leader."""
    for name in os.listdir("/proc"):
        if name.isdigit() and in_group(int(name), leader) and (stat := _fields(f"/proc/{name}/stat")):
            cpu = sum(map(int, stat[11:15])) / os.sysconf("SC_CLK_TCK")
            yield Member(int(name), stat[0], cpu, int(stat[17]), int(stat[21]) * os.sysconf("SC_PAGE_SIZE"))


def is_dead(member: Member) -> bool:
    return member.state in b"ZX" and member.threads <= 1


def _wants_cpu(member: Member) -> bool:
    if member.state in b"RD" or member.threads == 1:
        return member.state in b"RD"
    try:
        threads = os.listdir(f"/proc/{member.pid}/task")
    except OSError:
        return False
    return any(_fields(f"/proc/{member.pid}/task/{thread}/stat")[:1] == [b"R"] for thread in threads)


def _own_share(member: Member) -> int:
    """Memory, with the pages that forked processes share counted once among them."""
    share = _read(f"/proc/{member.pid}/smaps_rollup").partition(b"\nPss:")[2].split()
    return int(share[0]) << 10 if share else member.memory


class Watchdog:
    def __init__(self, leader: int, limits: Limits, scratch: Scratch, deadline: float | None) -> None:
        self.leader, self.limits, self.scratch, self.deadline = leader, limits, scratch, deadline
        self.spent = self.cpu = self.waited = 0.0  # `spent` is the CPU time of earlier budgets
        self.started = self.last = time.monotonic()

    def renew(self) -> float:
        self.cpu = max(self.cpu, sum(member.cpu for member in members(self.leader)))
        used, self.spent, self.waited = self.cpu - self.spent, self.cpu, 0.0
        self.started = self.last = time.monotonic()
        return used

    def check(self, pid: int, answered: bool) -> None:
        """Raise Stopped if a limit is passed, or if the child is dead and has not `answered`."""
        now, limits = time.monotonic(), self.limits
        if now - self.last < TICK:
            return
        group = list(members(self.leader))
        self.cpu = max(self.cpu, sum(member.cpu for member in group))
        if not answered and not any(map(_wants_cpu, group)):
            self.waited += min(now - self.last, 2 * TICK)  # a longer gap is the judge's, not the child's
        self.last = now
        if self.cpu - self.spent > limits.time:
            raise Stopped("cpu")
        if sum(member.threads for member in group) > limits.processes:
            raise Stopped("processes")
        most = limits.memory << 20
        if sum(member.memory for member in group) > most and sum(map(_own_share, group)) > most:
            raise Stopped("memory")
        if self.scratch.written(limits.disk << 20) > limits.disk << 20:
            raise Stopped("disk")
        if self.waited > limits.waiting or now - self.started > limits.wall_clock:
            raise Stopped("waiting")
        if self.deadline and time.time() > self.deadline:
            raise Stopped("deadline")
        if not answered and all(is_dead(member) for member in group if member.pid == pid):
            raise Stopped("ended")
