"""Linux calls that the standard library lacks."""

import ctypes
import os

libc = ctypes.CDLL(None, use_errno=True)

PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS = 1, 4, 36, 38


def call(function: str, *arguments: int | bytes | None) -> int:
    """Call a libc function, and raise OSError where it fails."""
    result: int = getattr(libc, function)(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
    return result


# os.fork also runs Python's at-fork handlers, which double the cost of a fork and would reseed `random`.
# A server has one thread and holds no lock, so it needs none of them.
fork = ctypes.PyDLL(None).fork


def prctl(option: int, value: int) -> None:
    call("prctl", option, value, 0, 0, 0)
