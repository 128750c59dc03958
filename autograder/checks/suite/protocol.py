"""What the worker and its pytest process tell each other. Both are ours, so pickle serves."""

import os
import pickle
import threading
from typing import IO, Any, NamedTuple, NoReturn

from msgspec import Struct

from ...sandbox.limits import Limits

COMPARED = (
    "The student's object was compared with a plain value. Its own `==` and `<` are never asked about one:"
    " it has to convert to that value's type."
)
PROCESS = "A process that the test starts cannot reach the student's code."
THREADS = "Calls from the test's threads reach the student's code one at a time, so this test cannot see a race."


class Plan(NamedTuple):
    """One run of pytest."""

    root: str  # a copy of the assignment's folder
    suite: str
    own: list[str]  # the top-level modules that get stand-ins
    files: list[str]  # the submission's
    defined: set[str]  # the built-in names that the reference defines too
    provided: list[str]
    packages: tuple[str, ...]
    limits: Limits
    seed: int
    visibility: str  # of a test that does not say
    wanted: set[str] | None  # the keys of the tests to run; None for those of the most visible kind


class Case(Struct, array_like=True):
    """A test as it was collected."""

    key: str  # its function and its place among that one's parameters, which no value of the student's can change
    name: str
    visibility: str
    title: str = ""
    weight: str | None = None
    number: str = ""
    board: tuple[str, str] | None = None  # a leaderboard's column and order
    excuse: str = ""  # shown in place of the failure's details


class Ran(Struct, array_like=True):
    """What came of a test."""

    outcome: str
    message: str = ""  # safe to show where inputs are held out
    detail: str = ""
    given: str = ""
    output: str = ""
    cpu: float = 0.0
    score: str | None = None
    rank: float | str | None = None
    notes: list[str] = []
    unusable: str = ""  # as in a Failure
    equality: dict[str, bool] = {}  # for each class whose own `==` was used, whether that has told two objects apart


def problem_for(key: str, problems: dict[str, Ran]) -> Ran:
    """Why a test did not run."""
    places = sorted((where for where in problems if key.startswith(where.removesuffix("."))), key=len)
    unknown = Ran("wrong", "This test did not run with your code, though it does with the reference solution.")
    return problems[places[-1]] if places else unknown


class Link:
    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self.incoming, self.outgoing, self._lock = incoming, outgoing, threading.RLock()
        self.owner, self.asking = os.getpid(), False

    def send(self, *message: object) -> None:
        with self._lock:
            self.outgoing.write(_dumps(message))
            self.outgoing.flush()

    def receive(self) -> Any:
        return _load(self.incoming)

    def ask(self, *message: object) -> Any:
        if os.getpid() != self.owner:
            raise RuntimeError(PROCESS)
        with self._lock:
            try:
                self.asking = True
                self.send(*message)
                return self.receive()[0]
            except BaseException:  # the worker is gone, or the test's own alarm has rung
                os._exit(1)
            finally:
                self.asking = False

    def end(self, *message: object) -> NoReturn:
        try:
            self.send(*message)
        finally:
            os._exit(0)


_dumps, _load = pickle.dumps, pickle.load  # a test may patch the module
