"""Writing a new assignment's folder. Those that `new` offers lie in `templates/new/`, and each passes `check`."""

import json
import re
from pathlib import Path

from ..assignment import host
from ..assignment.layout import SPEC
from ..errors import UsageError
from ..formats.files import Files, read_folder, write_folder
from .schema import schema_text

_KINDS = host.bundled("templates") / "new"


def kinds() -> list[str]:
    return sorted(folder.name for folder in _KINDS.iterdir() if folder.is_dir())


def title_for(name: str) -> str:
    words = re.sub("[_-]+", " ", name).strip() or name
    return words[:1].upper() + words[1:]


def new_folder(parent: Path, name: str) -> Path:
    """`parent/name`, if an assignment can be written there."""
    if not re.fullmatch(r"\w[\w-]{0,59}", name):
        raise UsageError(f"'{name}' cannot name an assignment. Use up to 60 letters, digits, _ and -, as in hw1_sums.")
    folder = parent / name
    if folder.exists():
        raise UsageError(f"{folder} already exists. Choose another name.")
    return folder


def write_assignment(folder: Path, files: Files) -> list[Path]:
    """With the schema, by which an editor checks the spec."""
    files = files | {"spec.schema.json": schema_text(host.registry(None)).encode()}
    try:
        write_folder(folder, files)
    except OSError as error:
        raise UsageError(f"{folder} cannot be written: {error.strerror}.") from None
    return [folder / name for name in files]


def scaffold(parent: Path, name: str, kind: str = "python") -> list[Path]:
    """Write `parent/name`, which must not exist, and return its files."""
    folder, files = new_folder(parent, name), read_folder(_KINDS / kind)
    files[SPEC] = files[SPEC].replace(b"TITLE", json.dumps(title_for(name), ensure_ascii=False).encode())
    return write_assignment(folder, files)
