"""Whether a program is waiting for input. The kernel says which call each thread is in, so no clock decides."""

import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from ..errors import GraderError
from . import procfs
from .inside import kernel

_BLIND = "this system does not let the grader see when a program waits for input"

# By number: the call's kind, and which of its arguments is the time-out with the value that means none.
_NEVER = 0xFFFFFFFF
_CALLS = {
    "x86_64": {
        **dict.fromkeys((0, 19), ("read", 0, 0)),
        **dict.fromkeys((232, 281), ("epoll", 3, _NEVER)),
        **dict.fromkeys((23, 270), ("poll", 4, 0)),
        441: ("epoll", 3, 0),
        7: ("poll", 2, _NEVER),
        271: ("poll", 2, 0),
    },
    "aarch64": {
        **dict.fromkeys((63, 65), ("read", 0, 0)),
        22: ("epoll", 3, _NEVER),
        441: ("epoll", 3, 0),
        72: ("poll", 4, 0),
        73: ("poll", 2, 0),
    },
}


def is_waiting(pids: list[int], inode: int, user: int | None) -> bool:
    """Whether a thread of these processes waits for the file with this inode, and none is at work."""
    if not user:
        return _look(pids, inode)
    with ThreadPoolExecutor(1, initializer=_become, initargs=(user,)) as thread:
        return thread.submit(_look, pids, inode).result()


def _become(user: int) -> None:
    """In a container, even root may look only at its own user's processes.

    This changes one thread. It is not the main one, which would no longer be told of its parent's death.
    """
    kernel.libc.setfsgid(user)
    kernel.libc.setfsuid(user)


def _look(pids: list[int], inode: int) -> bool:
    """Threads are seen one by one, and one may wake another meanwhile. So none may have run by a second look."""
    threads = list(_threads(pids))
    if any(call == ["running"] for _, call, _ in threads):
        return False
    awaited = (_inode(pid, descriptor) for pid, call, _ in threads for descriptor in _awaited(pid, call))
    return inode in awaited and threads == list(_threads(pids))


def _threads(pids: list[int]) -> Iterator[tuple[int, list[str], bytes]]:
    """For each: its process, the call that it is in, and how much it has run."""
    every = [(pid, thread) for pid in pids for thread in procfs.listing(f"/proc/{pid}/task")]
    for pid, thread in every:
        try:
            with open(f"/proc/{pid}/task/{thread}/syscall") as file:
                yield pid, file.read().split(), procfs.read(f"/proc/{pid}/task/{thread}/schedstat")
        except OSError as error:  # which is no fault if it is ending
            if isinstance(error, PermissionError) and (own := procfs.member(pid)) and own.state == b"S":
                raise GraderError(_BLIND) from None


def require_sight() -> None:
    """Raises GraderError on a system that does not say."""
    if not os.path.exists("/proc/self/syscall") or os.uname().machine not in _CALLS:
        raise GraderError(_BLIND)


def _awaited(pid: int, call: list[str]) -> list[int]:
    """The descriptors that a call waits for. With a time-out, the program has something else to do first."""
    known = _CALLS[os.uname().machine].get(int(call[0])) if call else None
    if not known:
        return []
    kind, place, never = known
    arguments = [int(word, 16) & 0xFFFFFFFF for word in call[1:]]
    if kind == "read":
        return arguments[:1]
    if arguments[place] != never:
        return []
    if kind == "poll":  # whose descriptors lie in the program's memory
        return [0]
    return list(map(int, re.findall(rb"tfd: *(\d+)", procfs.read(f"/proc/{pid}/fdinfo/{arguments[0]}"))))


def _inode(pid: int, descriptor: int) -> int | None:
    try:
        return os.stat(f"/proc/{pid}/fd/{descriptor}").st_ino
    except OSError:
        return None
