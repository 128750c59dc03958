"""One allowance for reading all that a student sent, however its archives are nested. Nothing is ever given back."""

import time

MAX_FILES, MAX_BYTES, MAX_DEPTH = 5_000, 256 << 20, 32
MAX_ENTRIES = 200_000  # with folders, and litter such as a virtualenv
MAX_SKIMMED = 1 << 30  # in tar archives, whose litter has to be decompressed to get past it
MAX_SECONDS = 20  # of this thread's CPU time, so that a busy machine costs nobody


class Unreadable(Exception):
    """The submission cannot be opened. The message is for its student."""


class Budget:
    """Each method raises Unreadable past a limit."""

    def __init__(self) -> None:
        self._files = self._bytes = self._entries = self._skimmed = 0
        self._end = time.thread_time() + MAX_SECONDS

    def allow(self, files: int, size: int) -> None:
        """Refuses what would not fit, before any of it is read."""
        if self._files + files > MAX_FILES:
            raise Unreadable(f"The submission has more than {MAX_FILES:,} files.")
        if self._bytes + size > MAX_BYTES:
            raise Unreadable(f"The submission is larger than {MAX_BYTES >> 20} MiB when unpacked.")

    def spend(self, size: int) -> None:
        """On one file."""
        self.allow(1, size)
        self._files += 1
        self._bytes += size
        self.look_at(0)

    def skim(self, size: int) -> None:
        if self._skimmed + size > MAX_SKIMMED:
            raise Unreadable(f"The submission is larger than {MAX_BYTES >> 20} MiB when unpacked.")
        self._skimmed += size

    def look_at(self, entries: int) -> None:
        self._entries += entries
        if self._entries > MAX_ENTRIES:
            raise Unreadable(f"The submission has more than {MAX_ENTRIES:,} files and folders.")
        if time.thread_time() > self._end:
            raise Unreadable(f"The submission takes more than {MAX_SECONDS} s to unpack.")
