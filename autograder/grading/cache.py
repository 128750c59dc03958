"""Stored observations, by a digest of everything that could change one."""

import functools
import sqlite3
import sys
from pathlib import Path

from ..errors import GraderError
from ..formats.files import digest, digest_files, read_folder
from ..sandbox import access
from ..spec import host
from ..spec.assignment import Assignment
from ..version import VERSION

# Parts of an assignment's folder that no run of a test reads. The spec counts test by test.
_NOT_INPUTS = {"spec.yaml", "starter", "mistakes", "solutions", "README.md", "__pycache__"}


class Cache:
    """SQLite, so that a run that is killed leaves whole entries only. Without a path, it is in memory."""

    def __init__(self, path: Path | None = None) -> None:
        try:
            self._store = _connect(path)
        except sqlite3.OperationalError as error:
            raise GraderError(f"{path} cannot be opened: {error}") from None
        except sqlite3.DatabaseError:  # damaged; all that it held can be made again
            assert path
            path.unlink()
            self._store = _connect(path)

    def get(self, key: str) -> bytes | None:
        row = self._store.execute("select value from stored where key = ?", [key]).fetchone()
        return row[0] if row else None

    def put(self, entries: list[tuple[str, bytes]]) -> None:
        with self._store:
            self._store.executemany("replace into stored values (?, ?)", entries)

    def close(self) -> None:
        self._store.close()


def _connect(path: Path | None) -> sqlite3.Connection:
    store = sqlite3.connect(path or ":memory:", timeout=60)
    store.executescript(
        "pragma synchronous = off; pragma journal_mode = wal;"
        "create table if not exists stored (key text primary key, value blob)"
    )
    return store


def digest_path(path: Path) -> str:
    return digest_files(read_folder(path)) if path.is_dir() else digest([path.read_bytes()])


@functools.cache
def code_digest() -> str:
    """The grader's code and the installed plugins."""
    sources = sorted(Path(__file__).parents[1].glob("[!_]*/**/*.py"))
    plugins = map(digest_path, host.installed().sources)
    return digest([VERSION, *(path.read_bytes() for path in sources), *plugins])


def grader_digest() -> str:
    return digest([sys.version, code_digest()])


def scoring_digest(assignment: Assignment, runs: dict[str, str]) -> str:
    """All that scoring depends on but the submission. `runs` are the assignment's `run_digests`."""
    paths = [path for name in sorted(_NOT_INPUTS - {"__pycache__"}) if (path := assignment.folder / name).exists()]
    return digest([*runs.values(), *(part for path in paths for part in (path.name, digest_path(path)))])


def run_digests(assignment: Assignment, confined: bool) -> dict[str, str]:
    """For each test, all that its run depends on but the submission. Raises GraderError for a missing file."""
    spec, folder = assignment.spec, assignment.folder
    paths = [path for path in sorted(folder.glob("[!.]*")) if path.name not in _NOT_INPUTS]
    named = map(assignment.materials.path, assignment.named_files)
    paths += [path for path in named if not any(path.resolve().is_relative_to(held) for held in paths)]
    versions = access.installed(tuple(spec.packages)).versions
    settings = (assignment.name, assignment.seed, confined, spec.files, spec.provided, spec.data_module)
    shared = digest(
        [
            grader_digest(),
            repr((*settings, spec.datasets, spec.packages, sorted(versions.items()))),
            *(part for path in paths for part in (path.name, digest_path(path))),
        ]
    )
    return {
        key: digest(
            [shared, key, repr((test.limits, test.visibility, test.file, test.check.key, *test.check.inputs_of_run()))]
        )
        for key, _, _, test, _ in assignment.items.values()
    }
