"""The executor for many machines: dask.distributed. Workers get all they need with each task, and keep nothing."""

import contextlib
import logging
import os
import sys
import tempfile
import threading
import time
import warnings
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from importlib import import_module
from pathlib import Path
from typing import Any

from ..assignment import host
from ..assignment.assignment import Assignment, load
from ..checks.context import FROZEN
from ..errors import UsageError, WallError
from ..formats.files import write_folder
from ..languages.python.packages import installed
from ..sandbox.wall import shares_folders
from ..values import codec
from ..values.base import BadValue
from .digests import code_digest
from .task import Task, close_walls

_ELASTIC = 32  # workers to keep busy where there is no knowing how many will come
_turn = threading.RLock()  # a process performs one task at a time, however many threads dask gave it


class Cluster(Executor):
    def __init__(self, address: str, notify: Callable[[str], object]) -> None:
        try:
            distributed = import_module("distributed")
        except ImportError:
            raise UsageError("--cluster needs dask. Run: python -m pip install distributed") from None
        logging.disable(logging.ERROR)  # dask logs a traceback for each lost connection
        where = {"scheduler_file" if os.path.isfile(address) else "address": address}
        # A client that could not start would spend a minute trying to close, and then print a traceback.
        client = type("Client", (distributed.Client,), {"__del__": lambda self: None})
        try:
            self.client = client(**where, set_as_default=False, direct_to_workers=False)
        except Exception as error:
            raise UsageError(f"The scheduler at {address} cannot be reached: {error}") from None
        self.address, workers = address, len(self.client.nthreads())
        self.jobs = max(workers, _ELASTIC)
        self._executor = self.client.get_executor(pure=False)
        self._shipments: dict[tuple[Path, int], object] = {}
        self._notify = notify

    def submit(self, perform: Callable[..., Any], /, *arguments: Any, **_: Any) -> "Future[Any]":
        (task,) = arguments
        if not self._shipments:
            self._await_worker()
        if self.client.status != "running":
            raise WallError(f"The scheduler at {self.address} is gone. The same command goes on from here.")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            if (key := (task.folder, task.seed)) not in self._shipments:
                # As a task's result, not scattered: the scheduler can then make it again if its worker dies.
                self._shipments[key] = self.client.submit(_arrive, Shipment(load(*key)), pure=False)
            future: Future[Any] = self._executor.submit(_remotely, self._shipments[key], _Parcel(perform, task))
        return future

    def _await_worker(self) -> None:
        """So that the first worker is not met by a backlog of tasks as it registers."""
        with contextlib.suppress(OSError):
            if not self.client.nthreads():
                self._notify(f"The scheduler at {self.address} has no workers yet. Grading starts when one joins.")
            while self.client.status == "running" and not self.client.nthreads():
                time.sleep(0.5)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """The scheduler then drops this run's tasks and data. It and its workers stay up."""
        self.client.close()


class _Parcel:
    """Keeps dask from searching a task's files for futures."""

    def __init__(self, perform: Callable[[Task], dict[str, bytes]], task: Task) -> None:
        self.perform, self.task = perform, task


class Shipment:
    """An assignment as files: its folder, what its spec names outside that, and the data that it generated."""

    def __init__(self, assignment: Assignment) -> None:
        self.inner, self.files = assignment.layout.portable()
        assignment.make_data()
        for name, made in assignment.materials.generated.items():
            with contextlib.suppress(BadValue):  # too large to send, so the worker draws it from the seed
                self.files[f"{self.inner}/{FROZEN}/{name}"] = codec.dumps(made)
        self.packages = tuple(assignment.spec.packages)
        self.setup = _setup(self.packages)
        self.top = ""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"top": ""}

    def unpacked(self) -> Path:
        """On a worker, in a private folder that lasts as long as the scheduler keeps this shipment there."""
        if not self.top:
            if differing := [name for name, own in _setup(self.packages).items() if own != self.setup[name]]:
                raise WallError(
                    f"A worker does not have the same {differing[0]} as this machine, so scores could differ."
                )
            scratch = import_module("distributed").get_worker().local_directory  # dask clears a dead worker's
            temporary = tempfile.TemporaryDirectory(prefix="autograder-shipment-", dir=scratch)
            weakref.finalize(self, _clear, temporary)
            write_folder(temporary.name, self.files)
            self.top = temporary.name
        return Path(self.top, self.inner)


def _setup(packages: tuple[str, ...]) -> dict[str, object]:
    return {
        "version of Python": sys.version_info[:2],
        "version of autograder and its plugins": code_digest(),
        "versions of the assignment's packages": installed(packages).versions,
    }


def _arrive(shipment: Shipment) -> Shipment:
    return shipment


def _clear(temporary: "tempfile.TemporaryDirectory[str]") -> None:
    temporary.cleanup()
    if _turn.acquire(blocking=False):  # if a task is running, the servers are another run's to close
        try:
            close_walls()
            load.cache_clear()
        finally:
            _turn.release()


@contextlib.contextmanager
def _machine(confined: bool) -> Iterator[None]:
    """Without Landlock, tests share /tmp, so the workers of one machine take turns too."""
    if not confined or not shares_folders():
        yield
        return
    import fcntl

    with open(sys.executable, "rb") as shared:
        fcntl.flock(shared, fcntl.LOCK_EX)
        yield


def _remotely(shipment: Shipment, parcel: _Parcel) -> dict[str, bytes]:
    task = parcel.task
    with _turn, _machine(task.confined):
        folder = shipment.unpacked()
        secrets = (shipment.top, *task.secrets, *map(str, host.installed().sources))
        return parcel.perform(task._replace(folder=folder, secrets=secrets))
