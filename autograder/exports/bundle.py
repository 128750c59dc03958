"""What every export is made of."""

import io
import zipfile
from pathlib import Path

from ..errors import UsageError
from ..formats.files import Files, read_folder, write_atomic
from ..spec.host import bundled

_MARK = b"Exported by autograder"  # a zip's comment, which is its last bytes


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def grader_files() -> Files:
    """This very grader as an importable package, however it was installed, without any assignment."""
    package = read_folder(Path(__file__).resolve().parents[1])
    code = {name: data for name, data in package.items() if not name.startswith(("_assignments/", "_templates/"))}
    return under("autograder", code | under("_templates", read_folder(bundled("templates"))))


def is_export(data: bytes) -> bool:
    """An earlier export that was saved in an assignment's folder is no part of the assignment."""
    return data.startswith(b"PK") and data.endswith(_MARK)


def zipped(files: Files) -> bytes:
    """The same files always give the same bytes. Scripts, which start with `#!`, are executable."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.comment = _MARK
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def write_zip(path: Path, files: Files, private: bool = False) -> None:
    """A `private` one holds answers, so other users of this computer cannot read it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomic(path, zipped(files))
        if private:
            path.chmod(0o600)
    except OSError as error:
        raise UsageError(f"{path} cannot be written: {error.strerror}.") from None
