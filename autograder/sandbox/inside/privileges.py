"""What the server gives up before it forks: the shared /dev/shm, the user and all capabilities."""

import os
import struct
from collections.abc import Callable
from functools import partial

from .kernel import PR_SET_DUMPABLE, PR_SET_NO_NEW_PRIVS, call, prctl

SHM = "/dev/shm"
_NEW_MOUNTS, _NEW_USERS = 0x20000, 0x10000000
_RECURSIVELY_PRIVATE, _NO_SETUID_OR_DEVICES = 0x44000, 6


def _works(step: Callable[[], object]) -> bool:
    """Try a step that cannot be undone, in a process of its own."""
    if pid := os.fork():
        return os.waitpid(pid, 0)[1] == 0
    try:
        step()
        os._exit(0)
    finally:
        os._exit(1)


def _mount_shm() -> None:
    user, group = os.geteuid(), os.getegid()
    call("unshare", _NEW_MOUNTS | (_NEW_USERS if user else 0))
    if user:
        for name, text in (("setgroups", "deny"), ("uid_map", "{0} {0} 1"), ("gid_map", "{1} {1} 1")):
            with open(f"/proc/self/{name}", "w") as setting:
                setting.write(text.format(user, group))
    call("mount", None, b"/", None, _RECURSIVELY_PRIVATE, None)
    call("mount", b"tmpfs", SHM.encode(), b"tmpfs", _NO_SETUID_OR_DEVICES, b"size=256m,nr_inodes=4096")


def own_shm(needed: list[str]) -> bool:
    """Mount a /dev/shm that only this server's children see, where namespaces allow it."""
    if any(path.startswith(SHM) for path in needed) or not _works(_mount_shm):
        return False
    _mount_shm()
    return True


def _become(user: int, needed: list[str]) -> None:
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
    prctl(PR_SET_DUMPABLE, 0)
    for path in needed:
        os.close(os.open(path, os.O_RDONLY))


def own_user(needed: list[str]) -> int | None:
    """As root, become a user that nobody else is, if that user can read what is needed and reach here."""
    if os.geteuid() == 0:
        home = os.getcwd()
        for user in ((1 << 30) + os.getpid(), 61184 + os.getpid() % 4096):  # containers may map only 65,536
            try:
                os.chown(home, user, user)
            except OSError:
                continue
            if _works(partial(_become, user, [home, *needed])):
                _become(user, [])
                return user
            os.chown(home, 0, 0)
    return None


def drop_capabilities() -> None:
    """Hold none, and gain none back by running a program."""
    prctl(PR_SET_NO_NEW_PRIVS, 1)
    call("capset", struct.pack("Ii", 0x20080522, 0), bytes(24))
