"""The store's file: its tables, its format's version, its transactions, and how records are written in it."""

import contextlib
import json
import random
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from ..errors import GraderError, UsageError

T = TypeVar("T")

FORMAT = 2  # format 1 is the output folder of release 0.1.0, which had no store
_TABLES = (
    "facts (name text primary key, value blob not null)",
    "files (digest text primary key, data blob not null)",
    "work (id integer primary key, assignment text not null, student text not null, record blob not null)",
    "results (assignment text, student text, summary blob not null, primary key (assignment, student))",
    "tested (assignment text, student text, record blob not null, primary key (assignment, student))",
    # The columns after the record repeat parts of it, to search by.
    "marks (revision integer primary key, assignment text not null, student text not null, record blob not null,"
    " kind text, test text, criterion text, given integer, action text)",
    "sent (assignment text, student text, grade real, primary key (assignment, student, grade)) without rowid",
)
_INDEXES = (
    "work_of on work (assignment, student)",
    "marks_of on marks (assignment, student)",
    "marks_about on marks (assignment, kind, test, student, criterion, given)",
    "marks_by on marks (assignment, action)",
)


class Damaged(sqlite3.DatabaseError):
    """A record that SQLite can read, but that is not what was written."""


def connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=60, isolation_level=None)
    (version,) = connection.execute("pragma user_version").fetchone()
    if version > FORMAT:
        raise UsageError(f"{path} was made by a later version of autograder. Upgrade to open it.")
    connection.executescript("pragma journal_mode = wal; pragma synchronous = normal")
    if not version:
        with transaction(connection):
            for table in _TABLES:
                connection.execute(f"create table if not exists {table}")
            for index in _INDEXES:
                connection.execute(f"create index if not exists {index}")
            connection.execute(f"pragma user_version = {FORMAT}")
    return connection


@contextlib.contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    """All of it or none, with no other writer meanwhile. One inside another is part of the outer one."""
    if connection.in_transaction:
        yield
        return
    connection.execute("begin immediate")
    with connection:
        yield


def explained(path: Path, error: sqlite3.Error) -> GraderError:
    if isinstance(error, sqlite3.OperationalError):
        return GraderError(f"{path} cannot be used: {error}. Nothing is lost. Put that right, and run again.")
    return GraderError(
        f"{path} is damaged: {error}. Put back a copy of it. Or move it away, and the next run takes the grades and"
        " marks from the folder's other files."
    )


@contextlib.contextmanager
def one_run(folder: Path, notify: Callable[[str], object]) -> Iterator[None]:
    """Runs in one folder take turns. SQLite's lock ends with the process, and its workers do not inherit it."""
    path = folder / ".lock"
    try:
        lock = sqlite3.connect(path, timeout=0, isolation_level=None)
        if not _take(lock):
            notify(f"Waiting for another run in {folder} to end.")
            while not _take(lock):
                time.sleep(random.uniform(0.1, 0.3))
    except sqlite3.Error as error:
        raise GraderError(f"{path} cannot be used: {error}.") from None
    with contextlib.closing(lock):
        yield


def _take(lock: sqlite3.Connection) -> bool:
    try:
        lock.executescript("pragma journal_mode = off; begin exclusive")
    except sqlite3.OperationalError as error:
        if "locked" not in str(error):
            raise
        return False
    return True


def pack(record: object) -> bytes:
    """The standard library's JSON, since a student's text may hold half a surrogate pair, and a metric may be NaN."""
    return zlib.compress(json.dumps(msgspec.to_builtins(record, enc_hook=_plain)).encode(), 1)


def unpack(data: bytes, kind: type[T]) -> T:
    """Raises msgspec.ValidationError for a whole record of another shape."""
    return msgspec.convert(json.loads(inflate(data)), kind, str_keys=True, dec_hook=lambda kind, value: kind(value))


def inflate(data: bytes) -> bytes:
    try:
        return zlib.decompress(data)
    except (zlib.error, TypeError):
        raise Damaged("a record fails its checksum") from None


def _plain(value: Any) -> object:
    """A plugin may put numpy's numbers in a verdict."""
    return value.tolist() if not isinstance(value, Fraction) and hasattr(value, "tolist") else str(value)
