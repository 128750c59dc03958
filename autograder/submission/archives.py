"""Zip and tar archives, as their entries. What a library would read without bound is metered here."""

import contextlib
import re
import stat
import unicodedata
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from .budget import Budget, Unreadable

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

ENDING = re.compile(r"\.(zip|tar(\.(gz|bz2|xz))?|tgz|tbz2?|txz)$", re.I)
_DIRECTORY, _HEADER, _BLOCK = 16 << 20, 32 << 10, 1 << 20  # the most for a zip's list of entries, and a tar's header


class Entry(NamedTuple):
    path: str
    size: int
    read: Callable[[], bytes] | None  # None for a link or a device


def stem(name: str) -> str:
    """Without its ending, which for `ann.tar.gz` is two."""
    return ENDING.sub("", name) if ENDING.search(name) else name.rpartition(".")[0] or name


def name_of(entry: "ZipInfo") -> str:
    """macOS and `zip` write UTF-8 without the flag that says so, and macOS writes an accent apart from its letter."""
    name = entry.filename
    if not entry.flag_bits & 0x800:
        with contextlib.suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", name).replace("\\", "/")


def open_zip(source: IO[bytes], label: str, budget: Budget) -> "ZipFile":
    import zipfile

    metered: Any = _Directory(source, label)
    archive = zipfile.ZipFile(metered)
    metered.listed = True
    budget.look_at(len(archive.filelist))
    return archive


def zip_entry(archive: "ZipFile", path: str, entry: "ZipInfo", label: str) -> Entry:
    from zipfile import ZIP_DEFLATED, ZIP_STORED

    def read() -> bytes:
        if entry.flag_bits & 1:
            raise Unreadable(f"{label} is protected by a password.")
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise Unreadable(f"{label} uses an unusual compression method. Make an ordinary zip.")
        if entry.compress_size > 2 * entry.file_size + 4096:  # empty blocks, which many entries could share
            raise Unreadable(f"{label} is damaged. Make it again and resubmit.")
        with archive.open(entry) as member:
            return member.read(entry.file_size)

    return Entry(path, entry.file_size, None if stat.S_ISLNK(entry.external_attr >> 16) else read)


def tar_entries(source: IO[bytes], label: str, check: Callable[[int], object]) -> Iterator[Entry]:
    """Each must be read before the next is asked for. `check` is told of each entry, and may raise at any block."""
    import tarfile

    stream: Any = _Forward(_decompressed(source), label, check)
    with tarfile.open(fileobj=stream, mode="r:", encoding="utf-8", errors="replace") as archive:
        while member := archive.next():
            check(1)
            vars(archive)["members"].clear()
            archive.pax_headers.clear()  # type: ignore[attr-defined]
            path = unicodedata.normalize("NFC", member.name)
            if member.size < 0:
                raise tarfile.ReadError
            if not member.isdir():
                plain = member.isreg() and not member.issparse()
                yield Entry(path, member.size, partial(stream.take, member.size) if plain else None)
            stream.allowed = _HEADER
    while stream.take(_BLOCK, whole=False):  # the checksum is at the end
        pass


def _decompressed(source: IO[bytes]) -> Any:
    """By its first bytes, since a browser may have unpacked a `.tar.gz` and kept its name."""
    import bz2
    import gzip
    import lzma

    start = source.read(6)
    source.seek(0)
    openers: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
    return next((opener(source) for magic, opener in openers.items() if start.startswith(magic)), source)


class _Directory:
    """A zip's file. Its list of entries is read in one piece, and takes several times its size in memory."""

    def __init__(self, source: IO[bytes], label: str) -> None:
        self.source, self.label, self.listed = source, label, False
        self.seek, self.tell, self.seekable = source.seek, source.tell, source.seekable

    def read(self, size: int = -1) -> bytes:
        if size > _DIRECTORY and not self.listed:
            raise Unreadable(f"{self.label} has too many files and folders.")
        return self.source.read(size)


class _Forward:
    """A tar's bytes, a block at a time. `read` is for headers, which may claim any size."""

    def __init__(self, source: IO[bytes], label: str, check: Callable[[int], object]) -> None:
        self.source, self.label, self.check = source, label, check
        self.position, self.allowed = 0, _HEADER

    def tell(self) -> int:
        return self.position

    def seek(self, position: int) -> None:
        while self.position < position:
            self.take(min(_BLOCK, position - self.position))

    def read(self, size: int) -> bytes:
        self.allowed -= size
        if size < 0 or self.allowed < 0:
            raise Unreadable(f"{self.label} has an entry whose header is too long.")
        return self.take(size, whole=False)

    def take(self, size: int, whole: bool = True) -> bytes:
        blocks = bytearray()
        while len(blocks) < size and (block := self.source.read(min(_BLOCK, size - len(blocks)))):
            self.check(0)
            blocks += block
        if whole and len(blocks) < size:
            raise EOFError
        self.position += len(blocks)
        return bytes(blocks)
