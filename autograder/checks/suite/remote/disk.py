"""The file system, as it is before any test patches `os`. Our own calls must neither use up a mock nor count on it."""

from io import FileIO
from os import getcwd, listdir, lstat, mkdir, remove, rmdir, stat
from os.path import dirname, isabs, join, normpath
from stat import S_ISDIR, S_ISREG
from time import time

__all__ = ["FileIO", "dirname", "getcwd", "isabs", "join", "listdir", "remove", "rmdir", "stat", "time"]


def absolute(path: str) -> str:
    return normpath(join(getcwd(), path))


def is_file(path: str) -> bool:
    return S_ISREG(_mode(path, True))


def is_folder(path: str, through_link: bool = True) -> bool:
    return S_ISDIR(_mode(path, through_link))


def exists(path: str) -> bool:
    return bool(_mode(path, False))


def make_folders(path: str) -> None:
    if not exists(path):
        make_folders(dirname(path))
        mkdir(path)


def _mode(path: str, through_link: bool) -> int:
    try:
        return (stat if through_link else lstat)(path).st_mode
    except (OSError, ValueError):
        return 0
