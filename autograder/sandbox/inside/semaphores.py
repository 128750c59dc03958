"""Process pools where /dev/shm cannot be made private.

A folder that tests share could carry a hidden input to a visible test, so it stays closed, and the locks
of `multiprocessing` lie in memory that forked processes share instead.
"""

import ctypes
import mmap
import sys
from typing import Any

from .kernel import call


def install() -> None:
    import multiprocessing.heap

    native: Any = sys.modules.get("_multiprocessing") or __import__("_multiprocessing")
    named, pages = native.SemLock, []

    class SemLock:
        SEM_VALUE_MAX = named.SEM_VALUE_MAX

        def __new__(cls, kind: int, value: int, most: int, name: str, unlink: bool) -> Any:
            pages.append(mmap.mmap(-1, 64))
            address = ctypes.addressof(ctypes.c_char.from_buffer(pages[-1]))
            call("sem_init", address, 1, value)
            return named._rebuild(address, kind, most, None)

    native.SemLock = SemLock
    multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
