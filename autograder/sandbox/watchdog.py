"""Limits over a whole group of processes.

Rlimits cannot do this: each binds one process, or a whole user, or counts memory that is never touched.
"""

import time

from . import procfs
from .limits import Limits
from .process import Stopped
from .procfs import Member
from .server import Server

TICK = 0.02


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
        if self.server.scratch.written(limits.disk << 20) > limits.disk << 20:
            raise Stopped("disk")
        if self.waited > limits.waiting or now - self.started > limits.wall_clock:
            raise Stopped("waiting")
        if self.deadline and time.time() > self.deadline:
            raise Stopped("deadline")
        if not answered and all(member.is_dead for member in group if member.pid == pid):
            raise Stopped("ended")

    def _measure(self) -> list[Member]:
        group = [self._growth(member) for member in procfs.members(self.server.pid)]
        self.cpu = max(self.cpu, self.charged + sum(member.cpu for member in group))
        return group

    def _growth(self, member: Member) -> Member:
        """A held process should be idle. It counts for whatever it takes on during the test."""
        if member.pid != self.server.held:
            return member
        before = self._held = self._held or member
        self.held_idle &= member.cpu - before.cpu <= TICK and member.threads == 1
        memory = max(0, member.memory - before.memory)
        return member._replace(cpu=member.cpu - before.cpu, threads=member.threads - 1, memory=memory)

    @staticmethod
    def _holds_more(group: list[Member], most: int) -> bool:
        if sum(member.memory for member in group) <= most:
            return False
        busy = [member for member in group if member.memory]
        return len(busy) == 1 or sum(min(member.memory, procfs.own_share(member)) for member in busy) > most
