"""Reading, writing and fingerprinting files."""

import contextlib
import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ..errors import UsageError

Files = dict[str, bytes]  # contents by relative path, with `/` between folders
OUTPUT_MARK = ".autograder"  # a folder with this file in it holds results: no part of a submission or an assignment


def read_text(path: Path, limit: int) -> str:
    """A UTF-8 file of at most `limit` bytes."""
    try:
        if path.stat().st_size > limit:
            raise UsageError(f"{path}: the file is larger than {limit >> 20} MiB")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{path}:{line}:1: this is not UTF-8 text. Save the file as UTF-8.") from None
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None


def walk(folder: Path, unless: str = "") -> Iterator[str]:
    """The files under one of the course's own folders, less caches, hidden files, and folders that hold `unless`."""
    for parent, folders, names in os.walk(folder, followlinks=True):
        wanted = (name for name in folders if not name.startswith((".", "__pycache__")))
        folders[:] = sorted(name for name in wanted if not unless or not Path(parent, name, unless).exists())
        for name in sorted(names):
            if not name.startswith("."):
                yield Path(parent, name).relative_to(folder).as_posix()


def read_folder(folder: Path) -> Files:
    return {name: (folder / name).read_bytes() for name in walk(folder)}


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def write_folder(folder: Path | str, files: Mapping[str, bytes]) -> None:
    """The course's own files, into a folder that nothing else is using."""
    for name, data in files.items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def write_atomic(path: Path | str, data: str | bytes) -> None:
    """A reader, or a run that is killed, finds the old file or the new one and never a part."""
    folder, name = os.path.split(path)
    partial = os.path.join(folder, f".{name}.{os.getpid()}.partial")
    try:
        with open(partial, "wb") as file:
            file.write(data.encode() if isinstance(data, str) else data)
        os.replace(partial, path)
    except OSError:
        with contextlib.suppress(OSError):
            os.unlink(partial)
        raise


def digest(parts: Iterable[str | bytes]) -> str:
    summary = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        summary.update(len(data).to_bytes(8, "big"))
        summary.update(data)
    return summary.hexdigest()


def digest_files(files: Mapping[str, bytes]) -> str:
    return digest(part for name in sorted(files) for part in (name, files[name]))
