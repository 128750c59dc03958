"""Telling what kind of assignment a source is."""

import tempfile
import zipfile
from pathlib import Path

from ...errors import UsageError
from ...formats.files import walk
from ...formats.notebooks import ENDING
from ...submission.match import listing
from .. import doctests, problem_package
from ..gradescope import source as gradescope
from ..nbgrader import source as nbgrader
from ..otter import master, student
from . import notebooks
from .beside import MAX_BYTES
from .draft import Draft

_MOST_FILES = 100_000
_KINDS = "an otter or nbgrader notebook, a Python file with doctests, a Gradescope autograder or a problem package"


def draft_of(path: Path) -> Draft:
    """Raises UsageError. Nothing of the source is run."""
    if path.is_dir():
        return _of_folder(path)
    if path.suffix.lower() == ENDING:
        return _of_notebooks([path])
    if path.suffix.lower() == ".py":
        return doctests.read(path)
    if not zipfile.is_zipfile(path):
        raise UsageError(f"{path} cannot be imported. Give {_KINDS}, or a folder or zip of one.")
    with tempfile.TemporaryDirectory(prefix="autograder-") as temporary:
        folder = Path(temporary, path.stem)
        _unzip(path, folder)
        try:
            return _of_folder(folder)
        except UsageError as error:
            raise UsageError(str(error).replace(str(folder), str(path))) from None


def _unzip(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            entries = [entry for entry in archive.infolist() if not entry.filename.startswith("__MACOSX")]
            if len(entries) > _MOST_FILES or sum(entry.file_size for entry in entries) > MAX_BYTES:
                raise UsageError(f"{path} holds more than {MAX_BYTES >> 30} GiB, or {_MOST_FILES:,} files.")
            folder.mkdir()
            archive.extractall(folder, entries)
    except (zipfile.BadZipFile, RuntimeError, EOFError) as error:
        raise UsageError(f"{path} cannot be unpacked: {error}.") from None


def _of_folder(folder: Path) -> Draft:
    if problem_package.is_package(folder):
        return problem_package.read(folder)
    if found := sorted(path for path in folder.glob(f"*{ENDING}") if not path.name.startswith(".")):
        return _of_notebooks(found)
    if (folder / "otter_config.json").exists() or (folder / "run_otter.py").exists():
        raise UsageError(
            f"{folder} has otter's tests, but no notebook. Put the notebook beside them, or give the master."
        )
    if (folder / gradescope.SCRIPT).is_file():
        return gradescope.read(folder)
    if scripts := [path for path in sorted(folder.glob("*.py")) if b">>> " in path.read_bytes()]:
        named = [path for path in scripts if path.stem == folder.resolve().name]
        return doctests.read(_only(named or scripts, folder))
    marks = (ENDING, f"/{gradescope.SCRIPT}", "/problem.yaml", ".py")
    inner = {name.partition("/")[0] for name in walk(folder) if "/" in name and name.endswith(marks)}
    if not inner:
        raise UsageError(f"{folder} holds nothing that can be imported. Give {_KINDS}.")
    return _of_folder(_only([folder / name for name in sorted(inner)], folder))


def _only(paths: list[Path], folder: Path) -> Path:
    if len(paths) > 1:
        raise UsageError(f"{folder} may hold several assignments: {listing([path.name for path in paths])}. Name one.")
    return paths[0]


def _of_notebooks(paths: list[Path]) -> Draft:
    """otter comes first, since its notebooks often keep nbgrader's metadata from earlier years."""
    found = {path: notebooks.read(path) for path in paths}
    folder = paths[0].parent
    if masters := [path for path in paths if master.is_master(found[path])]:
        return master.read(_only(masters, folder), found[masters[0]])
    if tested := [path for path in paths if student.is_for_otter(path, found[path])]:
        return student.read(_only(tested, folder), found[tested[0]])
    if graded := {path: notebook for path, notebook in found.items() if nbgrader.is_source(notebook)}:
        return nbgrader.read(graded)
    raise UsageError(f"{paths[0]} has no tests: none of otter's, in it or in tests/, and no graded cell of nbgrader's.")
