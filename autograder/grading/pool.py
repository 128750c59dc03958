"""The executor for one machine: a worker process for each core, each with its own warm server."""

import multiprocessing
import multiprocessing.util
import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from functools import partial
from typing import Any, TypeVar

from .task import close_walls

T = TypeVar("T")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _begin(parent: int, workers: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the coordinator decides what Ctrl-C means
    signal.signal(signal.SIGTERM, _end)
    multiprocessing.util.Finalize(None, close_walls, exitpriority=0)
    if sys.platform == "linux":
        from ..sandbox.inside import kernel

        kernel.prctl(kernel.PR_SET_PDEATHSIG, signal.SIGTERM)
        if os.getppid() != parent:
            _end()
        # A worker, its server and the child take turns. Kept on one core, they leave no core idle between turns.
        if workers % len(usable := sorted(os.sched_getaffinity(0))) == 0:
            number = int(multiprocessing.current_process().name.rpartition("-")[2])
            os.sched_setaffinity(0, [usable[number % len(usable)]])


def _end(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a dying parent sends one for each of its threads
    try:
        close_walls()
    finally:
        os._exit(1)


class Pool(Executor):
    """If a worker is killed, the tasks under way fail as grader errors, and new workers take the rest."""

    def __init__(self, workers: int) -> None:
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self._start = partial(ProcessPoolExecutor, workers, context, _begin, (os.getpid(), workers))
        self._workers = self._start()

    def submit(self, work: Callable[..., T], /, *arguments: Any, **options: Any) -> Future[T]:
        try:
            return self._workers.submit(work, *arguments, **options)
        except BrokenExecutor:
            self._workers.shutdown()
            self._workers = self._start()
            return self._workers.submit(work, *arguments, **options)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """With `cancel_futures`, also end the tests that are running."""
        if cancel_futures:
            for worker in list((self._workers._processes or {}).values()):
                worker.terminate()
        self._workers.shutdown(wait)
