"""Follows what the suite does with files and programs, whichever library does it."""

import os
import sys
from typing import Any

from . import programs
from .files import SuiteFolder
from .remote import disk

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_FILES = {"open", "sqlite3.connect", "os.mkdir", "os.remove", "os.rmdir", "os.truncate", "os.listdir", "os.scandir"}
_MOVES = {"os.rename", "os.link", "os.symlink"}
_EVENTS = frozenset({*_FILES, *_MOVES, *programs.STARTS})


def install(folder: SuiteFolder) -> None:
    def audit(event: str, details: tuple[Any, ...]) -> None:
        if event in _EVENTS:
            _follow(folder, event, details)

    sys.addaudithook(audit)


def _follow(folder: SuiteFolder, event: str, details: tuple[Any, ...]) -> None:
    if event in programs.STARTS:
        programs.refuse()
        return
    if isinstance(details[0], int):  # a descriptor
        return
    written = os.fsdecode(details[0] or ".")
    name = folder.inside(written)
    if event in ("os.listdir", "os.scandir"):
        if not folder.is_looking and (name or disk.absolute(written) == folder.root):
            folder.private.listing(name, disk.absolute(written))
        return
    if name and not folder.is_shared(name):
        folder.private.opening(name, written)
    if event in ("os.remove", "os.rmdir", "os.rename"):
        folder.has_removed = True
    if event in _MOVES:
        folder.writing(folder.inside(os.fsdecode(details[1])), whole=True)
    elif event in ("sqlite3.connect", "os.mkdir", "os.truncate") or (event == "open" and details[2] & _WRITING):
        folder.writing(name)
