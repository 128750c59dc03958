"""Limits over a whole group of processes.

Rlimits cannot do this: each binds one process, or a whole user, or counts memory that is never touched.
"""

import math
import time

from . import procfs
from .limits import Limits
from .process import Stopped
from .procfs import Member
from .server import Server

TICK = 0.02
_SEARCH = 0.1  # seconds between searches for what has no name, which take longer


class Watchdog:
    """`charged` and `waited` are the CPU time and the waiting that preparing the process has already taken."""

    def __init__(
        self, server: Server, limits: Limits, deadline: float | None, charged: float = 0, waited: float = 0
    ) -> None:
        self.server, self.limits, self.deadline = server, limits, deadline
        self.charged = self.cpu = charged
        self.spent = 0.0  # the CPU time of earlier budgets
        self.waited = waited
        self.started = self.last = time.monotonic()
        self._held: Member | None = None  # as it was when first seen
        self._seen: dict[int, float] = {}  # the CPU time of each process, when last measured
        self._gone = 0.0  # and of those that have since ended
        self._searched = self.last
        self._mapped: dict[bytes, int] = {}  # how far each nameless object has been mapped
        self.room = math.inf  # the fewest bytes seen free on the disk
        self.held_idle = True  # False once a held process has done work of its own

    def renew(self) -> float:
        self._measure()
        used = self.cpu - self.spent
        self.spent, self.waited = self.cpu, 0.0
        self.started = self.last = time.monotonic()
        return used

    def check(self, pid: int, answered: bool) -> None:
        """Raise Stopped if a limit is passed, or if the child is dead and has not `answered`."""
        now, limits = time.monotonic(), self.limits
        if now - self.last < TICK:
            return
        group = self._measure()
        if not answered and not any(map(procfs.wants_cpu, group)):
            self.waited += min(now - self.last, 2 * TICK)  # a longer gap is the judge's, not the child's
        self.last = now
        if self.cpu - self.spent > limits.time:
            raise Stopped("cpu")
        if sum(member.threads for member in group) > limits.processes:
            raise Stopped("processes")
        if self._holds_more(group, limits.memory << 20):
            raise Stopped("memory")
        self._check_space(group, now)
        if self.waited > limits.waiting or now - self.started > limits.wall_clock:
            raise Stopped("waiting")
        if self.deadline and time.time() > self.deadline:
            raise Stopped("deadline")
        if not answered and all(member.is_dead for member in group if member.pid == pid):
            raise Stopped("ended")

    def _measure(self) -> list[Member]:
        group = [self._growth(member) for member in procfs.members(self.server.pid)]
        now = {member.pid: member.cpu for member in group}
        self._gone += sum(cpu for pid, cpu in self._seen.items() if pid not in now)
        self._seen = now
        # A child that nobody waits for is in no parent's accounts.
        ended = max(self._gone, sum(member.reaped for member in group))
        self.cpu = max(self.cpu, self.charged + sum(now.values()) + ended)
        return group

    def _check_space(self, group: list[Member], now: float) -> None:
        most, scratch = self.limits.disk << 20, self.server.scratch
        self.room = min(self.room, scratch.room())
        written = scratch.written(most)
        if now - self._searched >= _SEARCH:
            self._searched = now
            in_memory, on_disk = self._nameless(group)
            if in_memory > self.limits.memory << 20:
                raise Stopped("memory")
            written += on_disk
        if written > most:
            raise Stopped("disk")

    def _nameless(self, group: list[Member]) -> tuple[int, int]:
        """Bytes of shared memory, which need not be resident in any process, and of files that are deleted."""
        in_memory: dict[bytes, int] = {}
        on_disk: dict[int, int] = {}
        for member in group:
            for inode, extent, is_file in procfs.unnamed_mappings(member.pid, self.server.scratch.path):
                extent = self._mapped[inode] = max(extent, self._mapped.get(inode, 0))
                if is_file:
                    on_disk[int(inode)] = extent
                else:
                    in_memory[inode] = extent
            on_disk |= {facts.st_ino: facts.st_blocks * 512 for facts in procfs.deleted_files(member.pid)}
        return sum(in_memory.values()), sum(on_disk.values())

    def _growth(self, member: Member) -> Member:
        """A held process should be idle. It counts for whatever it takes on during the test."""
        if member.pid != self.server.held:
            return member
        before = self._held = self._held or member
        self.held_idle &= member.cpu - before.cpu <= TICK and member.threads == 1
        memory = max(0, member.memory - before.memory)
        cpu, reaped = member.cpu - before.cpu, member.reaped - before.reaped
        return Member(member.pid, member.state, cpu, reaped, member.threads - 1, memory)

    @staticmethod
    def _holds_more(group: list[Member], most: int) -> bool:
        if sum(member.memory for member in group) <= most:
            return False
        busy = [member for member in group if member.memory]
        return len(busy) == 1 or sum(min(member.memory, procfs.own_share(member)) for member in busy) > most
