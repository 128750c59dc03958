"""Stored observations, by a digest of everything that could change one. Losing any of it costs only time."""

import contextlib
import os
import sqlite3
import zlib
from pathlib import Path


class Cache:
    """A damaged file is started afresh. Without a path, or with one that cannot be written, it is in memory."""

    def __init__(self, path: Path | None = None) -> None:
        self._path, self._stored = path, _connect(None)
        try:
            self._stored = _connect(path)
        except sqlite3.Error:
            self._start_afresh()

    def get(self, key: str) -> bytes | None:
        try:
            row = self._stored.execute("select cast(value as blob) from stored where key = ?", [key]).fetchone()
        except sqlite3.Error:
            self._start_afresh()
            return None
        data: bytes = row[0] if row and row[0] else b""
        return data[4:] if data[:4] == _checksum(key, data[4:]) else None

    def put(self, entries: list[tuple[str, bytes]]) -> None:
        rows = [(key, _checksum(key, value) + value) for key, value in entries]
        try:
            with self._stored:
                self._stored.executemany("replace into stored values (?, ?)", rows)
        except sqlite3.Error:
            self._start_afresh()

    def token(self) -> str:
        """The same until the cache is lost. Staff delete the cache to have everything run again."""
        token = self.get("token")
        if not token:
            token = os.urandom(8)
            self.put([("token", token)])
        return token.hex()

    def close(self) -> None:
        self._stored.close()

    def _start_afresh(self) -> None:
        self._stored.close()
        self._stored = _connect(None)
        if self._path:
            with contextlib.suppress(OSError, sqlite3.Error):
                for ending in ("", "-wal", "-shm"):
                    Path(f"{self._path}{ending}").unlink(missing_ok=True)
                self._stored = _connect(self._path)


def _checksum(key: str, value: bytes) -> bytes:
    """SQLite notices damage to its own structure, but not inside a value."""
    return zlib.crc32(value, zlib.crc32(key.encode())).to_bytes(4, "big")


def _connect(path: Path | None) -> sqlite3.Connection:
    stored = sqlite3.connect(path or ":memory:", timeout=60)
    stored.executescript(
        "pragma synchronous = off; pragma journal_mode = wal;"
        "create table if not exists stored (key text primary key, value blob)"
    )
    return stored
