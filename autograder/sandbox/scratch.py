"""A test's working folder. The judge treats whatever the student left in it as hostile."""

import os
import shutil
import stat
import subprocess
import tempfile
from collections.abc import Mapping

_FLAGS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Scratch:
    def __init__(self) -> None:
        # The folder lies inside another, so that its owner can neither rename nor replace it.
        self._parent = os.path.realpath(tempfile.mkdtemp(prefix="autograder-"))
        os.chmod(self._parent, 0o711)
        self.path = os.path.join(self._parent, "work")
        os.mkdir(self.path, 0o700)
        self.owner: int | None = None
        self.given = 0  # bytes that the judge wrote

    def fill(self, files: Mapping[str, bytes]) -> None:
        """Write a submission. No process may be running here."""
        for name, data in files.items():
            folder = self.path
            for part in name.split("/")[:-1]:
                if not os.path.isdir(folder := os.path.join(folder, part)):
                    os.mkdir(folder)
                    if self.owner:
                        os.chown(folder, self.owner, self.owner)
            self.write(name, data)

    def write(self, name: str, data: bytes) -> None:
        descriptor = os.open(f"{self.path}/{name}", os.O_WRONLY | os.O_CREAT | os.O_EXCL | _FLAGS, 0o644)
        with open(descriptor, "wb") as file:
            if self.owner:
                os.fchown(descriptor, self.owner, self.owner)
            file.write(data)
        self.given += len(data)

    def read(self, name: str, limit: int) -> bytes:
        """A file that the student wrote. Raises ValueError with the reason where it is no such thing."""
        path = os.path.join(self.path, name)
        try:
            with open(os.open(path, os.O_RDONLY | _FLAGS), "rb") as file:
                facts = os.fstat(file.fileno())
                if not stat.S_ISREG(facts.st_mode) or facts.st_nlink > 1:
                    raise ValueError("is a link or a device, not an ordinary file")
                if facts.st_size > limit:
                    raise ValueError(f"is larger than {limit:,} bytes")
                return file.read(facts.st_size)
        except FileNotFoundError:
            raise ValueError("was not written") from None
        except OSError:
            kind = "a link" if os.path.islink(path) else "a folder or unreadable"
            raise ValueError(f"is {kind}, not an ordinary file") from None

    def written(self, limit: int) -> int:
        """Bytes that the student has added, counting a block for each entry, until past the limit."""
        total, folders = -self.given, [self.path]
        while folders and total <= limit:
            try:
                for entry in os.scandir(folders.pop()):
                    total += max(entry.stat(follow_symlinks=False).st_size, 4096)
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
            except OSError:  # it changes as we look
                continue
        return total

    def empty(self) -> None:
        self.given = 0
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
