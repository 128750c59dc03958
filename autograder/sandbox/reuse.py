"""Keeping a confined child between the tests of one group, since forking it takes longer than a small C program does.

This is only for a child in which no student's code has run. Its programs cannot reach into it, so what it says of
their time and memory is believed. Anything out of the ordinary ends it in the usual way, with the usual accounts.
"""

from collections.abc import Mapping
from typing import NamedTuple

from ..values import codec
from . import calls, procfs
from .forked import Forked, Spent
from .inside import reuse
from .inside.privileges import SHM
from .limits import Limits
from .process import Ending, Process, Stopped

_LIGHT = 4  # the peak of memory is that of all its tests so far, so each may have used only this fraction of the limit


class Idle(NamedTuple):
    process: Forked
    cpu: float  # that it and its programs have used in all
    ending: Ending  # of the test that it has just served

    def resume(self, limits: Limits, deadline: float | None) -> Process | None:
        old, own = self.process, procfs.member(self.process.pid)
        if not old.server.alive or not own or own.is_dead:
            return None
        process = Forked(old.server, old.ends, limits, deadline, Spent(cpu=-self.cpu))
        process.output.marks = old.output.marks
        return process


def set_aside(process: Process, files: Mapping[str, bytes]) -> Idle | None:
    """End its test, and put its folder back to these `files`. With None, it has to be stopped."""
    if not isinstance(process, Forked) or not process.server.wall["adopts"]:
        return None
    server, limits = process.server, process.limits
    if procfs.children(process.pid) or not server.has_only(process.pid):
        return None
    try:
        answer = codec.loads(calls.request(process, reuse.settle, SHM if server.wall["shm"] else ""))
    except Stopped:
        return None
    match answer:
        case ["value", (float(total), int(peak))] if peak * _LIGHT <= limits.memory << 10:
            cpu = max(process.spent.cpu + total, process.watchdog.cpu)
        case _:
            return None
    process._drain()
    room = min(process.watchdog.room, process.scratch.room())
    if cpu > limits.time or process._flooded() or room < limits.disk << 20:
        return None
    if not process.scratch.restore() or not process.scratch.holds(files):
        return None
    return Idle(process, total, Ending(0, cpu, None, peak >> 10))
