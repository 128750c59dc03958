"""What every export is made of."""

import io
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from ..assignment.host import bundled
from ..assignment.layout import EXPORT_MARK
from ..errors import GraderError, UsageError
from ..formats.files import Files, read_folder, under, write_atomic, write_folder


def grader_files() -> Files:
    """This very grader as an importable package, however it was installed, without any assignment."""
    package = read_folder(Path(__file__).resolve().parents[1])
    code = {name: data for name, data in package.items() if not name.startswith(("_assignments/", "_templates/"))}
    templates = {name: data for name, data in read_folder(bundled("templates")).items() if not name.startswith("new/")}
    return under("autograder", code | under("_templates", templates))


def run_from_copy(files: Files, *arguments: str) -> None:
    """Run Python among a bundle's files, away from the course's own. Raises GraderError if that fails."""
    with tempfile.TemporaryDirectory(prefix="autograder-") as folder:
        write_folder(folder, files)
        path = os.pathsep.join(filter(None, [folder, os.environ.get("PYTHONPATH")]))
        process = subprocess.run(
            [sys.executable, "-X", "utf8", *arguments],
            cwd=folder,
            env={**os.environ, "PYTHONPATH": path},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    if process.returncode:
        raise GraderError(
            "The assignment works here, but not from a copy of the bundle. Does the plugin use a file"
            f" outside the assignment's folder, or data that is not plain values?\n{process.stderr.strip()}"
        )


def zipped(files: Files) -> bytes:
    """The same files always give the same bytes. Scripts, which start with `#!`, are executable."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.comment = EXPORT_MARK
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
