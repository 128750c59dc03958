"""Landlock: which files a child may open, and that it may signal or trace nothing outside."""

import os
import stat
import struct

from .kernel import call

_CREATE, _ADD_RULE, _RESTRICT = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_RIGHTS = {"list": _READ_DIR, "read": _EXECUTE | _READ_FILE | _READ_DIR, "write": -1}

TRUNCATION, SIGNALS, SOCKET_FILES = 3, 6, 9  # the first versions that govern each


def version() -> int:
    """The kernel's Landlock version, or 0 for none."""
    try:
        return call("syscall", _CREATE, None, 0, 1)
    except OSError:
        return 0


def enter(abi: int, grants: list[tuple[str, str]]) -> None:
    """Deny this process and its descendants all but the grants, each a path and `list`, `read` or `write`."""
    handled = (1 << 13 + sum(abi >= first for first in (2, TRUNCATION, 5, SOCKET_FILES))) - 1
    attributes = struct.pack("QQQ", handled, 0, 3 if abi >= SIGNALS else 0)
    rules = call("syscall", _CREATE, attributes, len(attributes), 0)
    for path, right in grants:
        try:
            target = os.open(path, os.O_PATH)
        except OSError:
            continue
        allowed = _RIGHTS[right] & handled
        if not stat.S_ISDIR(os.fstat(target).st_mode):
            allowed &= _FILE_RIGHTS
        call("syscall", _ADD_RULE, rules, 1, struct.pack("=Qi", allowed, target), 0)
        os.close(target)
    call("syscall", _RESTRICT, rules, 0)
    os.close(rules)
