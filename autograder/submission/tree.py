"""A source's folders and files, alike whether they lie on disk or in an archive."""

import errno
import os
import stat
import tempfile
from pathlib import Path
from typing import IO, TYPE_CHECKING, Protocol

from ..errors import GraderError, UsageError
from ..formats.files import OUTPUT_MARK
from .archives import ENDING, name_of, stem, tar_entries, zip_entry
from .budget import MAX_BYTES
from .collect import Collector, Unreadable, is_litter

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo


class Node(Protocol):
    name: str
    is_folder: bool

    def children(self) -> "list[Node]": ...

    def open(self) -> IO[bytes]: ...

    def add_to(self, collector: Collector, name: str) -> None:
        """A folder's contents, or a file under this name. Raises GraderError where the fault is the download's."""


def _wanted(name: str) -> bool:
    return not name.startswith(".") and not is_litter(name)


class OnDisk:
    def __init__(self, path: str, is_folder: bool) -> None:
        self.path, self.name, self.is_folder = path, os.path.basename(path), is_folder

    def children(self) -> list[Node]:
        try:
            entries = sorted(os.scandir(self.path), key=lambda entry: entry.name)
        except OSError:  # reading the folder as a submission says why
            return []
        return [
            OnDisk(entry.path, entry.is_dir(follow_symlinks=False))
            for entry in entries
            if _wanted(entry.name) and not os.path.exists(f"{entry.path}/{OUTPUT_MARK}")
        ]

    def open(self) -> IO[bytes]:
        return open(self.path, "rb")

    def add_to(self, collector: Collector, name: str) -> None:
        path = Path(self.path)
        if not self.is_folder and (path.is_symlink() or not path.is_file()):
            raise GraderError(f"{self.name} is a link or a device, and those are never followed.")
        if not os.access(self.path, os.R_OK):
            raise GraderError(f"{self.path} cannot be read: permission denied.")
        if self.is_folder or name == self.name:
            collector.add_path(path)
        else:
            collector.add_file(name, path.stat().st_size, path.read_bytes)


class Absent(OnDisk):
    """A folder that a download lists but does not hold."""

    def __init__(self, name: str) -> None:
        super().__init__(name, True)

    def add_to(self, collector: Collector, name: str) -> None:
        raise GraderError(f"The download lists {self.name} but has no such folder. Download it again.")


class InZip:
    """`members` are the entries at or under it, by their paths from it."""

    def __init__(self, archive: "ZipFile", name: str, members: "list[tuple[str, ZipInfo]]", is_folder: bool) -> None:
        self.archive, self.name, self.members, self.is_folder = archive, name, members, is_folder

    def children(self) -> list[Node]:
        found: dict[tuple[str, bool], InZip] = {}
        for path, entry in self.members:
            name, slash, rest = path.partition("/")
            if name and _wanted(name):
                node = found.setdefault((name, bool(slash)), InZip(self.archive, name, [], bool(slash)))
                node.members.append((rest, entry))
        return [found[key] for key in sorted(found)]

    def open(self) -> IO[bytes]:
        return self.archive.open(self.members[-1][1])

    def add_to(self, collector: Collector, name: str) -> None:
        try:
            entries = [zip_entry(self.archive, path or name, entry, self.name) for path, entry in self.members]
            collector.add_entries(entries, self.name)
        except (Unreadable, MemoryError):
            raise
        except Exception:  # zipfile has no one exception for a damaged archive
            raise GraderError(f"{self.archive.filename} is damaged at {self.name}. Download it again.") from None


def open_tree(source: Path) -> Node:
    if source.is_dir():
        return OnDisk(str(source.resolve()), True)
    import zipfile

    try:
        is_tar = ENDING.search(source.name) and source.suffix.lower() != ".zip"
        archive = _as_zip(source) if is_tar else zipfile.ZipFile(source)
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EACCES):
            raise
        raise UsageError(
            f"{source} is neither a folder nor a whole archive. If it was cut short, download it again."
        ) from None
    entries = archive.infolist()
    if any(entry.flag_bits & 1 for entry in entries):
        raise UsageError(f"{source} is protected by a password. Unpack it, and give the folder.")
    members = [(name_of(entry).removeprefix("./").lstrip("/"), entry) for entry in entries]
    return InZip(archive, stem(source.name), members, True)


def _as_zip(source: Path) -> "ZipFile":
    """A tar can only be read in order, so its entries are copied to a temporary file that has no name."""
    import zipfile

    copy = tempfile.TemporaryFile()  # noqa: SIM115
    with source.open("rb") as tar, zipfile.ZipFile(copy, "w") as archive:
        for entry in tar_entries(tar, source.name, int):
            info = zipfile.ZipInfo(entry.path)
            info.external_attr = 0 if entry.read else stat.S_IFLNK << 16
            fits = entry.size <= MAX_BYTES
            archive.writestr(info, entry.read() if entry.read and fits else b"")
            info.file_size = info.file_size if fits else entry.size  # its student is refused before it is read
    archive = zipfile.ZipFile(copy)
    archive.filename = str(source)
    return archive
