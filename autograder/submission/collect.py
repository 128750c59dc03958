"""A folder, a zip or one file, as file contents by name."""

import io
import os
import re
import stat
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from ..formats.files import OUTPUT_MARK, Files

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

MAX_FILES, MAX_BYTES, MAX_DEPTH = 5_000, 256 << 20, 32
_LITTER = re.compile(
    r"__MACOSX|__pycache__|node_modules|Thumbs\.db|desktop\.ini|.*\.pyc|\.(_.*|DS_Store|git|hg|svn|venv|idea|vscode|ipynb_checkpoints|\w+_cache)"
)


class Unreadable(Exception):
    """The submission cannot be opened. The message is for its student."""


class Unpacked(NamedTuple):
    """What an upload holds."""

    files: Files  # a zip among them is also there as a folder: `work.zip/run.py`
    skipped: list[str]  # what was left out and why, for a message about a missing file


def is_litter(path: str) -> bool:
    return any(_LITTER.fullmatch(part) for part in path.split("/"))


class Collector:
    """Gathers one submission from any number of places. Each method raises Unreadable past a limit."""

    def __init__(self) -> None:
        self.unpacked, self._size, self._seen = Unpacked({}, []), 0, 0

    def add_path(self, path: Path) -> None:
        try:
            if path.is_dir():
                self._add_folder(str(path), "")
            elif path.exists() and not path.is_file():
                self._skip_link(path.name)
            elif path.suffix.lower() == ".zip":
                with path.open("rb") as archive:
                    self.add_zip(archive, path.name)
            else:
                self.add_file(path.name, path.stat().st_size, path.read_bytes)
        except OSError as error:
            raise Unreadable(f"{Path(error.filename or path).name} cannot be read: {error.strerror}.") from None

    def add_file(self, name: str, size: int, read: Callable[[], bytes], nesting: int = 0) -> None:
        parts = name.split("/")
        self._size += size
        self._count()
        if self._size > MAX_BYTES:
            raise Unreadable(f"The submission is larger than {MAX_BYTES >> 20} MiB when unpacked.")
        if len(parts) > MAX_DEPTH or len(os.fsencode(name)) > 1000 or max(map(len, map(os.fsencode, parts))) > 255:
            raise Unreadable(f"The path {name[:80]}… is too long.")
        self.unpacked.files[name] = data = read()
        if name.lower().endswith(".zip") and nesting < 2:
            before = dict(self.unpacked.files), self._size, self._seen
            try:
                self.add_zip(io.BytesIO(data), name, f"{name}/", nesting + 1)
            except Unreadable as error:  # the work may well lie beside it
                self.unpacked = Unpacked(before[0], [*self.unpacked.skipped, str(error)])
                self._size, self._seen = before[1:]

    def add_zip(self, source: IO[bytes], label: str, prefix: str = "", nesting: int = 0) -> None:
        import zipfile

        try:
            with zipfile.ZipFile(source) as archive:
                self.add_members(archive, [(e.filename, e) for e in archive.infolist()], label, prefix, nesting)
        except Unreadable:
            raise
        except Exception:  # zipfile has no one exception for a damaged archive
            raise Unreadable(f"{label} is damaged, or is not a zip file. Make it again and resubmit.") from None

    def add_members(
        self, archive: "ZipFile", members: "list[tuple[str, ZipInfo]]", label: str, prefix: str = "", nesting: int = 0
    ) -> None:
        """Some of an open zip's entries, each under a name. Damage to the zip is the caller's to catch."""
        from zipfile import ZIP_DEFLATED, ZIP_STORED

        venvs = tuple(given.removesuffix("pyvenv.cfg") for given, _ in members if given.endswith("/pyvenv.cfg"))
        for given, entry in members:
            path = given.replace("\\", "/")
            if ".." in path.split("/") or re.match(r"/.|\w:", path):
                raise Unreadable(f"{label} holds the path {path[:200]}, which leaves its folder.")
            name = "/".join(part for part in path.split("/") if part not in ("", "."))
            if path.endswith("/") or not name or is_litter(name) or given.startswith(venvs):
                continue
            if entry.flag_bits & 1:
                raise Unreadable(f"{label} is protected by a password.")
            if stat.S_ISLNK(entry.external_attr >> 16):
                self._skip_link(prefix + name)
            elif entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise Unreadable(f"{label} uses an unusual compression method. Make an ordinary zip.")
            else:
                with archive.open(entry) as member:
                    self.add_file(prefix + name, entry.file_size, partial(member.read, entry.file_size), nesting)

    def _add_folder(self, folder: str, prefix: str) -> None:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        if prefix and any(entry.name in ("pyvenv.cfg", OUTPUT_MARK) for entry in entries):
            return
        for entry in entries:
            name = prefix + entry.name
            if is_litter(entry.name):
                continue
            if entry.is_dir(follow_symlinks=False):
                self._count()
                if name.count("/") >= MAX_DEPTH:
                    raise Unreadable(f"Its folders are nested more than {MAX_DEPTH} deep.")
                self._add_folder(entry.path, f"{name}/")
            elif entry.is_file(follow_symlinks=False):
                self.add_file(name, entry.stat().st_size, Path(entry.path).read_bytes)
            else:
                self._skip_link(name)

    def _skip_link(self, name: str) -> None:
        self._count()
        self.unpacked.skipped.append(f"{name} is a link or a device, and those are never followed.")

    def _count(self) -> None:
        self._seen += 1
        if self._seen > MAX_FILES:
            raise Unreadable(f"The submission has more than {MAX_FILES:,} files.")


def collect(path: Path) -> Unpacked:
    collector = Collector()
    collector.add_path(path)
    return collector.unpacked
