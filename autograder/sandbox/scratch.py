"""A test's working folder. The judge treats whatever the student left in it as hostile."""

import contextlib
import errno
import math
import os
import shutil
import stat
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping

_FLAGS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
_MOST_ENTRIES = 20_000  # in a folder that tests start from
_CLOCK_TICK = 0.02  # seconds within which two writes to a file may get the same time

PROGRAMS = (b"\x7fELF", b"\xcf\xfa\xed\xfe")  # how one starts, on Linux and on macOS

Stamp = tuple[int, ...]


class Scratch:
    def __init__(self) -> None:
        # The folder lies inside another, so that its owner can neither rename nor replace it.
        self._parent = os.path.realpath(tempfile.mkdtemp(prefix="autograder-"))
        os.chmod(self._parent, 0o711)
        self.path = os.path.join(self._parent, "work")
        os.mkdir(self.path, 0o700)
        self.owner: int | None = None
        self.given = 0  # bytes that the judge wrote
        self._start = ""
        self._remembered: tuple[dict[str, Stamp], int] = {}, 0

    def fill(self, files: Mapping[str, bytes], start: str = "") -> None:
        """Write a submission, whose code starts in the folder `start`. No process may be running here."""
        try:
            for name, data in files.items():
                self._make_folders(name)
                self._write(f"{self.path}/{name}", data)
            self._link_into(start)
        except OSError:
            self.empty()
            raise
        self._start = start

    def write(self, name: str, data: bytes | Iterable[bytes]) -> None:
        """A new file, in the folder that the code starts in."""
        with self._in_start(name) as (path, folder):
            self._write(path, data, folder)

    def read(self, name: str, limit: int) -> bytes:
        """A file that the student wrote. Raises ValueError with the reason where it is no such thing."""
        try:
            with self._in_start(name) as (path, folder):
                descriptor = os.open(path, os.O_RDONLY | _FLAGS, dir_fd=folder)
            with open(descriptor, "rb") as file:
                facts = os.fstat(descriptor)
                if not stat.S_ISREG(facts.st_mode) or facts.st_nlink > 1:
                    raise ValueError("is a link or a device, not an ordinary file")
                if facts.st_size > limit:
                    raise ValueError(f"is larger than {limit:,} bytes")
                return file.read(facts.st_size)
        except FileNotFoundError:
            raise ValueError("was not written") from None
        except OSError as error:
            kind = "a link" if error.errno == errno.ELOOP else "a folder or unreadable"
            raise ValueError(f"is {kind}, not an ordinary file") from None

    @contextlib.contextmanager
    def _in_start(self, name: str) -> Iterator[tuple[str, int | None]]:
        """A path, and the open folder that it is from. The student may have put a link on the way there."""
        if not self._start or os.open not in os.supports_dir_fd:
            yield os.path.join(self.path, self._start, name), None
            return
        with contextlib.ExitStack() as opened:
            folder = None
            for part in (self.path, *self._start.split("/")):
                folder = os.open(part, os.O_RDONLY | os.O_DIRECTORY | _FLAGS, dir_fd=folder)
                opened.callback(os.close, folder)
            yield name, folder

    def _make_folders(self, name: str) -> None:
        folder = self.path
        for part in name.split("/")[:-1]:
            folder = os.path.join(folder, part)
            if not os.path.isdir(folder):
                os.mkdir(folder)
                if self.owner:
                    os.chown(folder, self.owner, self.owner)

    def _link_into(self, start: str) -> None:
        """The student may have run their code from further out, and then names what is there without `..`."""
        inner = start
        while inner:
            outer, _, own = inner.rpartition("/")
            for name in set(os.listdir(os.path.join(self.path, outer))) - {own}:
                with contextlib.suppress(OSError):  # it has its own of that name, or this system has no links
                    os.symlink(os.path.join(self.path, outer, name), os.path.join(self.path, start, name))
            inner = outer

    def _write(self, path: str, data: bytes | Iterable[bytes], folder: int | None = None) -> None:
        is_program = isinstance(data, bytes) and data.startswith((*PROGRAMS, b"#!"))
        mode = 0o755 if is_program else 0o644  # behind the wall, chmod does nothing
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | _FLAGS, mode, dir_fd=folder)
        with open(descriptor, "wb") as file:
            if self.owner:
                os.fchown(descriptor, self.owner, self.owner)
            for piece in [data] if isinstance(data, bytes) else data:
                self.given += file.write(piece)
            file.flush()
            if os.utime in os.supports_fd:  # so that a test's write, however soon, changes the file's time
                os.utime(descriptor, (time.time() - 1,) * 2)

    def room(self) -> float:
        """The bytes that are free on its disk."""
        space = os.statvfs(self.path)
        if space.f_files and space.f_favail < 16:
            return 0
        return space.f_bavail * space.f_frsize if space.f_blocks else math.inf

    def written(self, limit: int) -> int:
        """Bytes that the student has added, counting a block for each entry, until past the limit."""
        total, folders = -self.given, [self.path]
        while folders and total <= limit:
            try:
                for entry in os.scandir(folders.pop()):
                    total += max(entry.stat(follow_symlinks=False).st_size, 4096)
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
            except OSError as error:  # it changes as we look; but a folder made to be unreadable could hold anything
                if error.errno in (errno.EACCES, errno.ENAMETOOLONG):
                    return limit + 1
        return total

    def remember(self) -> bool:
        """Note what the folder holds, for `restore`. False if that is too much."""
        stamps = self._stamps()
        if stamps is None:
            return False
        newest = max((stamp[0] for stamp in stamps.values()), default=0) / 1e9
        if time.time() - newest < _CLOCK_TICK:
            time.sleep(_CLOCK_TICK)
        self._remembered = stamps, self.given
        return True

    def restore(self) -> bool:
        """Remove what a test added at the top. False if it changed anything else.

        A student's process is alive meanwhile, and could put a link in the way of any deeper path.
        """
        stamps, self.given = self._remembered
        try:
            for entry in list(os.scandir(self.path)):
                if entry.path not in stamps:
                    (shutil.rmtree if entry.is_dir(follow_symlinks=False) else os.unlink)(entry.path)
        except (OSError, RecursionError):
            return False
        return self._stamps() == stamps

    def holds(self, files: Mapping[str, bytes]) -> bool:
        """After `restore`. On tmpfs, a write through a mapping leaves a file's time as it was."""
        for name, data in files.items():
            with open(f"{self.path}/{name}", "rb", buffering=0) as file:
                if file.read() != data:
                    return False
        return True

    def _stamps(self) -> dict[str, Stamp] | None:
        stamps: dict[str, Stamp] = {}
        folders = [self.path]
        try:
            while folders:
                for entry in os.scandir(folders.pop()):
                    facts = entry.stat(follow_symlinks=False)
                    if stat.S_ISDIR(facts.st_mode):
                        stamps[entry.path] = 0, facts.st_ino
                        folders.append(entry.path)
                    else:
                        stamps[entry.path] = facts.st_mtime_ns, facts.st_ino, facts.st_size
                    if len(stamps) > _MOST_ENTRIES:
                        return None
        except OSError:
            return None
        return stamps

    def empty(self) -> None:
        self.given, self._start = 0, ""
        for entry in list(os.scandir(self.path)):
            remove(entry.path)

    def close(self) -> None:
        remove(self._parent)


def remove(path: str) -> None:
    """Remove a file or a tree, even one that is very deep or has locked folders in it."""
    try:
        os.unlink(path)
    except FileNotFoundError:
        pass
    except OSError:
        if os.name == "posix":
            try:
                shutil.rmtree(path)
            except (OSError, RecursionError):
                subprocess.run(["chmod", "-R", "u+rwX", path], capture_output=True)
                subprocess.run(["rm", "-rf", path], check=True)
        else:
            shutil.rmtree(path, ignore_errors=True)
