"""Reading, writing and fingerprinting files."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..errors import UsageError

Files = dict[str, bytes]  # contents by relative path, with `/` between folders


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


def read_folder(folder: Path) -> Files:
    """Every file under one of the course's own folders, less caches and hidden files."""
    files = {}
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__pycache__")))
        for path in sorted(Path(parent, name) for name in names if not name.startswith(".")):
            files[path.relative_to(folder).as_posix()] = path.read_bytes()
    return files


def write_folder(folder: Path | str, files: Mapping[str, bytes]) -> None:
    """The course's own files, into a folder that nothing else is using."""
    for name, data in files.items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def write_atomic(path: Path | str, data: str | bytes) -> None:
    """A reader, or a run that is killed, finds the old file or the new one and never a part."""
    folder, name = os.path.split(path)
    partial = os.path.join(folder, f".{name}.{os.getpid()}.partial")
    with open(partial, "wb") as file:
        file.write(data.encode() if isinstance(data, str) else data)
    os.replace(partial, path)


def digest(parts: Iterable[str | bytes]) -> str:
    summary = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        summary.update(len(data).to_bytes(8, "big"))
        summary.update(data)
    return summary.hexdigest()


def digest_files(files: Mapping[str, bytes]) -> str:
    return digest(part for name in sorted(files) for part in (name, files[name]))
