"""A folder, an archive or one file, as file contents by name."""

import io
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, NamedTuple

from ..formats.files import OUTPUT_MARK, Files
from .archives import ENDING, Entry, name_of, open_zip, tar_entries, zip_entry
from .budget import MAX_DEPTH, Budget
from .budget import Unreadable as Unreadable

_LITTER = re.compile(
    r"__MACOSX|__pycache__|node_modules|Thumbs\.db|desktop\.ini|.*\.pyc|\.(_.*|DS_Store|git|hg|svn|venv|idea|vscode|ipynb_checkpoints|\w+_cache)"
)
_NESTING = 2  # archives are opened this deep inside what was sent


class Unpacked(NamedTuple):
    """What an upload holds."""

    files: Files  # an archive among them is also there as a folder: `work.zip/run.py`
    skipped: list[str]  # what was left out and why, for a message about a missing file


def is_litter(path: str) -> bool:
    return any(_LITTER.fullmatch(part) for part in path.split("/"))


class Collector:
    """Gathers one submission from any number of places. Each method but `finish` raises Unreadable past a limit."""

    def __init__(self) -> None:
        self._files: Files = {}
        self._skipped: list[str] = []
        self._budget = Budget()

    def finish(self) -> Unpacked:
        """Inner archives come last and smallest first, so that one that fails costs nothing that lies beside it."""
        opened: set[str] = set()
        for _ in range(_NESTING):
            inner = [name for name in self._files if ENDING.search(name) and name not in opened]
            opened.update(inner)
            for name in sorted(inner, key=lambda name: (len(self._files[name]), name)):
                outer, self._files = self._files, {}
                try:
                    self._add_archive(io.BytesIO(outer[name]), name, f"{name}/")
                    outer |= self._files
                except Unreadable as error:
                    self._skipped.append(str(error))
                self._files = outer
        return Unpacked(self._files, self._skipped)

    def add_path(self, path: Path) -> None:
        try:
            if path.is_dir():
                self._add_folder(str(path), "")
            elif path.exists() and not path.is_file():
                self._skip_link(path.name)
            elif ENDING.search(path.name):
                with path.open("rb") as archive:
                    self._add_archive(archive, path.name, "")
            else:
                self.add_file(path.name, path.stat().st_size, path.read_bytes)
        except OSError as error:
            raise Unreadable(f"{Path(error.filename or path).name} cannot be read: {error.strerror}.") from None

    def add_file(self, name: str, size: int, read: Callable[[], bytes]) -> None:
        parts = [part.encode(errors="replace") for part in name.split("/")]
        self._budget.spend(size)
        if len(parts) > MAX_DEPTH or len(b"/".join(parts)) > 1000 or max(map(len, parts)) > 255:
            raise Unreadable(f"The path {name[:80]}… is too long.")
        self._files[name] = read()

    def add_entries(self, entries: list[Entry], label: str, prefix: str = "") -> None:
        """Of an open zip. Damage to it is the caller's to catch."""
        wanted = self._wanted(entries, label, _virtualenvs(entries))
        self._budget.allow(len(wanted), sum(entry.size for entry in wanted))
        for entry in wanted:
            self._add_entry(entry, prefix)

    def _add_archive(self, source: IO[bytes], label: str, prefix: str) -> None:
        is_zip = label.lower().endswith(".zip")
        try:
            if is_zip:
                with open_zip(source, label, self._budget) as archive:
                    entries = [zip_entry(archive, name_of(entry), entry, label) for entry in archive.infolist()]
                    self.add_entries(entries, label, prefix)
            else:
                self._add_tar(source, label, prefix)
        except (Unreadable, MemoryError):
            raise
        except Exception:  # the libraries have no one exception for a damaged archive
            kind = "zip" if is_zip else "tar"
            raise Unreadable(f"{label} is damaged, or is not a {kind} file. Make it again and resubmit.") from None

    def _add_tar(self, source: IO[bytes], label: str, prefix: str) -> None:
        """It has no list of its entries, so it is read once to make one, which costs time but no memory."""
        listed, size = [], 0
        for entry in tar_entries(source, label, self._budget.look_at):
            self._budget.skim(entry.size)
            listed.append(entry._replace(path=entry.path[:1100]))
            size += len(listed[-1].path)
            if size > 32 << 20:
                raise Unreadable(f"{label} has too many files and folders.")
        venvs = _virtualenvs(listed)
        wanted = self._wanted(listed, label, venvs)
        self._budget.allow(len(wanted), sum(entry.size for entry in wanted))
        source.seek(0)
        for entry in tar_entries(source, label, lambda _: self._budget.look_at(0)):
            for kept in self._wanted([entry], label, venvs):
                self._add_entry(kept, prefix)

    def _wanted(self, entries: Iterable[Entry], label: str, venvs: set[str]) -> list[Entry]:
        wanted = []
        for entry in entries:
            self._budget.look_at(0)
            parts = [part for part in entry.path.split("/") if part not in ("", ".")]
            if ".." in parts or re.match(r"/.|\w:", entry.path):
                raise Unreadable(f"{label} holds the path {entry.path[:200]}, which leaves its folder.")
            name = "/".join(parts)
            in_venv = venvs and any("/".join(parts[:depth]) in venvs for depth in range(1, min(len(parts), MAX_DEPTH)))
            if name and not entry.path.endswith("/") and not in_venv and not is_litter(name):
                wanted.append(entry._replace(path=name))
        return wanted

    def _add_entry(self, entry: Entry, prefix: str) -> None:
        if entry.read:
            self.add_file(prefix + entry.path, entry.size, entry.read)
        else:
            self._skip_link(prefix + entry.path)

    def _add_folder(self, folder: str, prefix: str) -> None:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        if prefix and any(entry.name in ("pyvenv.cfg", OUTPUT_MARK) for entry in entries):
            return
        self._budget.look_at(len(entries))
        for entry in entries:
            name = prefix + entry.name
            if is_litter(entry.name):
                continue
            if entry.is_dir(follow_symlinks=False):
                self._budget.spend(0)
                if name.count("/") >= MAX_DEPTH:
                    raise Unreadable(f"Its folders are nested more than {MAX_DEPTH} deep.")
                self._add_folder(entry.path, f"{name}/")
            elif entry.is_file(follow_symlinks=False):
                self.add_file(name, entry.stat().st_size, Path(entry.path).read_bytes)
            else:
                self._skip_link(name)

    def _skip_link(self, name: str) -> None:
        self._budget.spend(0)
        self._skipped.append(f"{name[:200]} is a link or a device, and those are never followed.")


def _virtualenvs(entries: list[Entry]) -> set[str]:
    paths = (entry.path.removeprefix("./") for entry in entries)
    return {path.removesuffix("/pyvenv.cfg") for path in paths if path.endswith("/pyvenv.cfg")}


def collect(path: Path) -> Unpacked:
    collector = Collector()
    collector.add_path(path)
    return collector.finish()
