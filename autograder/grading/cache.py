"""Stored observations, by a digest of everything that could change one."""

import sqlite3
from pathlib import Path

from ..errors import GraderError


class Cache:
    """SQLite, so that a run that is killed leaves whole entries only. Without a path, it is in memory."""

    def __init__(self, path: Path | None = None) -> None:
        try:
            self._store = _connect(path)
        except sqlite3.OperationalError as error:
            raise GraderError(f"{path} cannot be opened: {error}") from None
        except sqlite3.DatabaseError:  # damaged; all that it held can be made again
            assert path
            path.unlink()
            self._store = _connect(path)

    def get(self, key: str) -> bytes | None:
        row = self._store.execute("select value from stored where key = ?", [key]).fetchone()
        return row[0] if row else None

    def put(self, entries: list[tuple[str, bytes]]) -> None:
        with self._store:
            self._store.executemany("replace into stored values (?, ?)", entries)

    def close(self) -> None:
        self._store.close()


def _connect(path: Path | None) -> sqlite3.Connection:
    store = sqlite3.connect(path or ":memory:", timeout=60)
    store.executescript(
        "pragma synchronous = off; pragma journal_mode = wal;"
        "create table if not exists stored (key text primary key, value blob)"
    )
    return store
