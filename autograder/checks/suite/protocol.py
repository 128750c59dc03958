"""What pytest's process is told, and its end of the conversation with the worker. `messages` has the other end."""

import json
import os
import threading
from os import _exit, getpid
from typing import NamedTuple, NoReturn

from ...sandbox.inside.channel import Channel
from .remote.side import PASS_ON

ORDER = ("visible", "after_due_date", "after_published", "hidden")
MOST_NOTES = 10  # for one test

ATTACHED = "The student's SQL attached a database file, which a connection that the test passed may not do."
AUTOGRAD = "Gradients do not flow through the student's code, since a tensor crosses by value."
CHATTY = "There are over 20,000 calls between the test and the student's code, and each costs time."
COMPARED = (
    "The student's object was compared with a plain value. Its own `==` and `<` are never asked about one:"
    " it has to convert to that value's type."
)
KEPT = "The student's code wrote {}, which is also a file of the suite's. The test saw the suite's."
PRIVATE = "The student's code named {}, a file of the suite's that it was not given, so the test could not open it."
PROCESS = "A fork of the suite cannot reach the student's code, and only `subprocess` and `os.system` can start it."
THREADS = "Calls from the test's threads reach the student's code one at a time, so this test cannot see a race."

_encode = json.JSONEncoder(ensure_ascii=False).encode  # a test may patch the module


class Plan(NamedTuple):
    """One run of pytest, in plain values."""

    suite: str
    own: list[str]  # the student's top-level modules
    files: list[str]  # those in the student's folder
    work: list[str]  # those of them that the reference has too
    defined: set[str]  # the built-in names that the reference defines too
    provided: list[str]  # modules
    packages: tuple[str, ...]
    room: int  # bytes of files that the student may add
    seed: int
    visibility: str  # of a test that does not say
    wanted: set[str] | None = None  # the keys of the tests to run; None for those of the most visible kind
    replaced: tuple[str, ...] = ()  # the names among `files` under which the suite has a file of its own
    canary: str = ""  # a file whose tests have to fail


class Link:
    """It uses nothing that a test might patch or watch, as the channel's own methods do."""

    def __init__(self, channel: Channel) -> None:
        self._incoming = os.fdopen(channel.incoming, "rb", closefd=False)
        self._outgoing = os.fdopen(channel.outgoing, "wb", closefd=False)
        self._lock, self._owner = threading.RLock(), getpid()
        self.noted: set[str] = set()  # in the running test

    def send(self, *message: object) -> None:
        if getpid() != self._owner:  # a fork that has run on into pytest
            _exit(0)
        with self._lock:
            self._write(_encode(message).encode(errors="replace"))

    def note(self, limit: str) -> None:
        """Say that this test met something that does not cross the wall."""
        if getpid() == self._owner and limit not in self.noted and len(self.noted) < MOST_NOTES:
            self.noted.add(limit)
            self.send("note", limit[:500])

    def ask(self, data: bytes) -> bytes:
        """One turn with the student's process."""
        if getpid() != self._owner:
            raise RuntimeError(PROCESS)
        with self._lock:
            try:
                self._write(PASS_ON + data)
                size = int.from_bytes(self._incoming.read(4), "big")
                if size:
                    return self._incoming.read(size)[1:]
            except BaseException:  # the test's own alarm has rung
                _exit(1)
            _exit(1)

    def end(self, *message: object) -> NoReturn:
        try:
            self.send(*message)
        finally:
            _exit(0)

    def _write(self, data: bytes) -> None:
        self._outgoing.write(len(data).to_bytes(4, "big") + data)
        self._outgoing.flush()
