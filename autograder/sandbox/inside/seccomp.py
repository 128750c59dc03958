"""The system calls that no child may make: what Landlock and file permissions leave open.

The server takes the filter once and each child inherits it, which costs a fork nothing.
"""

import ctypes
import errno
import os
import signal
import struct

from . import landlock
from .kernel import call

# Numbers on x86-64 and on AArch64, where 0 means that there is no such call.
_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
# fmt: off
_REFUSED = {
    "ptrace": (101, 117), "process_vm_readv": (310, 270), "process_vm_writev": (311, 271), "kcmp": (312, 272),
    "unshare": (272, 97), "setns": (308, 268), "ioprio_set": (251, 30), "migrate_pages": (256, 238),
    "move_pages": (279, 239), "shmget": (29, 194), "shmat": (30, 196), "shmctl": (31, 195),
    "semget": (64, 190), "semop": (65, 193), "semctl": (66, 191), "semtimedop": (220, 192),
    "msgget": (68, 186), "msgsnd": (69, 189), "msgrcv": (70, 188), "msgctl": (71, 187),
    "mq_open": (240, 180), "mq_unlink": (241, 181), "add_key": (248, 217), "request_key": (249, 218),
    "keyctl": (250, 219), "bpf": (321, 280), "perf_event_open": (298, 241), "userfaultfd": (323, 282),
    "inotify_add_watch": (254, 27), "fanotify_init": (300, 262), "syslog": (103, 116),
    "memfd_create": (319, 279), "tkill": (200, 130), "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240),
}
# These report success and do nothing. A filter cannot tell the scratch folder from any other, and
# `shutil.copy` has to work; a process that left the group could outlive its test.
_IGNORED = {
    "chmod": (90, 0), "fchmod": (91, 52), "fchmodat": (268, 53), "chown": (92, 0), "fchown": (93, 55),
    "lchown": (94, 0), "fchownat": (260, 54), "utime": (132, 0), "utimes": (235, 0), "futimesat": (261, 0),
    "utimensat": (280, 88), "setsid": (112, 157), "setpgid": (109, 154), "setpriority": (141, 140),
}
_UNSUPPORTED = {
    "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7), "removexattr": (197, 14),
    "lremovexattr": (198, 15), "fremovexattr": (199, 16), "fallocate": (285, 47),
}
_ON_SELF_ONLY = {
    "prlimit64": (302, 261), "sched_setaffinity": (203, 122), "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119), "sched_setattr": (314, 274),
}
_OTHERS = {
    "socket": (41, 198), "socketpair": (53, 199), "ioctl": (16, 29), "fcntl": (72, 25), "clone": (56, 220),
    "truncate": (76, 45), "open": (2, 0), "openat": (257, 56), "kill": (62, 129), "tgkill": (234, 131),
    "seccomp": (317, 277),
}
# fmt: on
_NUMBERS = _REFUSED | _IGNORED | _UNSUPPORTED | _ON_SELF_ONLY | _OTHERS

# From this number on, all machines agree, and a call that we do not know does not exist. We know
# pidfd_open, close_range, faccessat2, epoll_pwait2, landlock_restrict_self and futex_waitv.
_RECENT, _RECENT_ALLOWED = 424, (434, 436, 439, 441, 446, 449)
_IOCTLS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)  # terminal queries, FIONREAD, FIONBIO, FIO(N)CLEX
_SET_OWNER_OR_LEASE = (8, 15, 1024, 1026)  # F_SETOWN(_EX) signals others; F_SETLEASE and F_NOTIFY watch them
_NEW_NAMESPACES = 0x7E020000
_AF_UNIX, _SOCK_STREAM = 1, 1
_ALLOW, _ASK_JUDGE, _ERRNO = 0x7FFF0000, 0x7FC00000, 0x00050000
_DENY = _ERRNO | errno.EPERM
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06


def _op(code: int, value: int, then: int = 0, otherwise: int = 0) -> bytes:
    return struct.pack("HBBI", code, then, otherwise, value)


def _choose(offset: int, among: tuple[int, ...], then: int, otherwise: int, mask: int = 0xFFFFFFFF) -> bytes:
    """Return `then` if the masked word at `offset` is among these values."""
    tests = b"".join(_op(_IF_EQUAL, value, len(among) - at) for at, value in enumerate(among))
    return _op(_LOAD, offset) + _op(_AND, mask) + tests + _op(_RETURN, otherwise) + _op(_RETURN, then)


def _rules(abi: int, ask_about_signals: bool) -> dict[str, bytes]:
    first, second, third = 16, 24, 32  # where the arguments lie
    rules = dict.fromkeys([*_REFUSED, "socket"], _op(_RETURN, _DENY))
    rules |= dict.fromkeys(_IGNORED, _op(_RETURN, _ERRNO))
    rules |= dict.fromkeys(_UNSUPPORTED, _op(_RETURN, _ERRNO | errno.ENOTSUP))
    rules |= dict.fromkeys(_ON_SELF_ONLY, _choose(first, (0,), _ALLOW, _DENY))
    rules["socketpair"] = _choose(second, (_SOCK_STREAM,), _ALLOW, _DENY, mask=0xF)
    rules["ioctl"] = _choose(second, _IOCTLS, _ALLOW, _ERRNO | errno.ENOTTY)
    rules["fcntl"] = _choose(second, _SET_OWNER_OR_LEASE, _DENY, _ALLOW)
    rules["clone"] = _choose(first, (0,), _ALLOW, _DENY, mask=_NEW_NAMESPACES)
    if abi >= landlock.SOCKET_FILES:
        rules["socket"] = _choose(first, (_AF_UNIX,), _ALLOW, _DENY)
    if abi < landlock.TRUNCATION:
        unwritable = (os.O_TRUNC, os.O_TRUNC | os.O_ACCMODE)
        rules["truncate"] = _op(_RETURN, _DENY)
        for name, flags in (("open", second), ("openat", third)):
            rules[name] = _choose(flags, unwritable, _DENY, _ALLOW, mask=os.O_TRUNC | os.O_ACCMODE)
    # Nothing may signal the server, except to end its whole group, which is how the server itself leaves.
    server = (os.getpid(), -os.getpid() & 0xFFFFFFFF, 0xFFFFFFFF)
    rules["tgkill"] = _choose(first, server, _DENY, _ASK_JUDGE if ask_about_signals else _ALLOW)
    group = _choose(second, (signal.SIGKILL,), _ALLOW, _DENY)
    rules["kill"] = _op(_LOAD, first) + _op(_IF_EQUAL, 0, 0, len(group) // 8) + group + rules["tgkill"]
    return rules


def install(abi: int, ask_about_signals: bool) -> list[int]:
    """Take the filter. Returns the descriptor on which the judge is asked about signals, if it is."""
    machine = os.uname().machine
    if machine not in _MACHINES or struct.calcsize("P") != 8:
        raise OSError(f"there is no system call filter for this Python on {machine}")
    column, architecture = _MACHINES[machine]
    absent = _ERRNO | errno.ENOSYS
    program = _op(_LOAD, 4) + _op(_IF_EQUAL, architecture, 1) + _op(_RETURN, absent) + _op(_LOAD, 0)
    for name, rule in _rules(abi, ask_about_signals).items():
        if number := _NUMBERS[name][column]:
            program += _op(_IF_EQUAL, number, 0, len(rule) // 8) + rule
    program += _op(_IF_AT_LEAST, _RECENT, 1) + _op(_RETURN, _ALLOW)
    for number in _RECENT_ALLOWED:
        program += _op(_IF_EQUAL, number, 0, 1) + _op(_RETURN, _ALLOW)
    program += _op(_RETURN, absent)
    buffer = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(buffer))
    listener = call("syscall", _NUMBERS["seccomp"][column], 1, 8 if ask_about_signals else 0, header)
    return [listener] if ask_about_signals else []
