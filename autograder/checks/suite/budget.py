"""The suite's own limits, for when it loops or waits on what the student returned. Past one, its process just ends."""

import _thread
import faulthandler
import os
import signal
import sys
import threading
from time import process_time, sleep

from ...sandbox.limits import Limits
from .protocol import Link

_TICK = 0.5


class Budget:
    def __init__(self, limits: Limits, link: Link) -> None:
        self.limits, self.link = limits, link
        self.renew()
        if sys.platform == "linux":
            import resource

            with open("/proc/self/statm") as sizes:
                used = int(sizes.read().split()[5]) * resource.getpagesize()
            threading.stack_size(1 << 20)  # stacks count too
            ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
            cap = used + ((2 * limits.memory + 1024) << 20)
            resource.setrlimit(resource.RLIMIT_DATA, (cap if ceiling < 0 else min(cap, ceiling), ceiling))
        _thread.start_new_thread(self._watch, ())

    def renew(self) -> None:
        self.idle, seconds = 0.0, 3 * self.limits.time + 2
        if hasattr(signal, "setitimer"):
            signal.setitimer(signal.ITIMER_PROF, seconds)
        else:
            faulthandler.dump_traceback_later(seconds + 2 * self.limits.waiting, exit=True, file=2)

    def _watch(self) -> None:
        """Time spent waiting for the student's process is for the worker to count."""
        while self.idle < 2 * self.limits.waiting:
            before = process_time()
            sleep(_TICK)
            if process_time() - before < 0.005 and not self.link.asking:
                self.idle += _TICK
        os._exit(1)
