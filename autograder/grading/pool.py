"""The executor for one machine: a worker process for each core, each with its own warm server."""

import multiprocessing
import multiprocessing.util
import os
import signal
import sys
from concurrent.futures import ProcessPoolExecutor

from .task import close_walls


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _begin(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the coordinator decides what Ctrl-C means
    signal.signal(signal.SIGTERM, _end)
    multiprocessing.util.Finalize(None, close_walls, exitpriority=0)
    if sys.platform == "linux":
        from ..sandbox.inside import kernel

        kernel.prctl(kernel.PR_SET_PDEATHSIG, signal.SIGTERM)
        if os.getppid() != parent:
            _end()


def _end(*_: object) -> None:
    try:
        close_walls()
    finally:
        os._exit(1)


class Pool(ProcessPoolExecutor):
    def __init__(self, workers: int) -> None:
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        super().__init__(workers, context, _begin, (os.getpid(),))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """With `cancel_futures`, also end the tests that are running."""
        if cancel_futures:
            for worker in list((self._processes or {}).values()):
                worker.terminate()
        super().shutdown(wait)
