"""The role of each file of an assignment. The cache, suites, the cluster and the exports all choose files by it."""

import functools
import os
import posixpath
from collections.abc import Collection, Iterator
from pathlib import Path, PureWindowsPath
from typing import Literal, get_args

from ..checks.context import FROZEN
from ..errors import GraderError, UsageError
from ..formats.files import OUTPUT_MARK, Files, digest, walk

Role = Literal["spec", "plugin", "reference", "starter", "mistakes", "solutions", "frozen", "readme", "material"]

SPEC, PLUGIN = "spec.yaml", "plugin.py"
EXPORT_MARK = b"Exported by autograder"  # a zip's comment, which is its last bytes
_ROLES: dict[str, Role] = {
    SPEC: "spec",
    PLUGIN: "plugin",
    "reference": "reference",
    "starter": "starter",
    "mistakes": "mistakes",
    "solutions": "solutions",
    FROZEN: "frozen",
    "README.md": "readme",
}  # and anything else is material: data, suites, and their helpers

EVERYTHING: tuple[Role, ...] = get_args(Role)
FOR_RUNS: tuple[Role, ...] = ("plugin", "reference", "frozen", "material")  # the spec counts test by test
FOR_PLUGINS: tuple[Role, ...] = (*FOR_RUNS, "starter", "readme")
FOR_SCORING: tuple[Role, ...] = ("spec", "plugin", "frozen", "readme", "material")
FOR_SUITES: tuple[Role, ...] = ("plugin", "readme", "material")


def role_of(name: str) -> Role:
    return _ROLES.get(name.partition("/")[0], "material")


class Layout:
    """`named` are the files and folders that the spec names. They may lie outside the folder."""

    def __init__(self, folder: Path, named: Collection[str] = ()) -> None:
        self.folder, self.named = folder, named

    def read(self, roles: Collection[Role]) -> Files:
        """The files with these roles, and all that the spec names, by their paths from the folder."""
        files = {name: (self.folder / name).read_bytes() for name in self._names if role_of(name) in roles}
        for name in self.named:
            if (target := posixpath.normpath(name)) not in files:
                files |= self.read_named(name, target)
        return files

    def digest(self, roles: Collection[Role]) -> str:
        """Of what `read` gives, without holding it all: a folder of inputs may be very large."""
        names = [name for name in self._names if role_of(name) in roles]
        for name in self.named:
            path = self._named(name)
            names += [posixpath.join(name, inner) for inner in _own(path)] if path.is_dir() else [name]
        paths = {posixpath.normpath(name): self.folder / name for name in names}
        return digest(part for name in sorted(paths) for part in (name, _digest_file(paths[name])))

    def read_part(self, role: Role) -> Files:
        """The reference or the starter, shaped like a submission."""
        names = (name for name in self._names if role_of(name) == role and "/" in name)
        return {name.partition("/")[2]: (self.folder / name).read_bytes() for name in names}

    def read_named(self, name: str, target: str) -> Files:
        """A file or folder that the spec names, under the name `target`."""
        path = self._named(name)
        if not path.is_dir():
            return {target: path.read_bytes()}
        return {posixpath.normpath(posixpath.join(target, inner)): (path / inner).read_bytes() for inner in _own(path)}

    def _named(self, name: str) -> Path:
        path = self.folder / name
        if not path.exists():
            raise GraderError(f"{self.folder.name}/{SPEC} names {name}, which does not exist")
        return path

    def around(self, name: str) -> tuple[Files, str]:
        """The working folder of a suite that the spec names, and the suite's name in it."""
        folder, path = self.folder.resolve(), (self.folder / name).resolve()
        if not path.is_relative_to(folder):
            folder = path.parent
        inner = path.relative_to(folder).as_posix()
        return Layout(folder, [inner]).read({*FOR_SUITES, role_of(inner)}), inner

    def portable(self, roles: Collection[Role] = EVERYTHING) -> tuple[str, Files]:
        """The files as they would lie on another machine, and the folder's place among them.

        What the spec names outside the folder keeps its place beside it.
        """
        if absolute := [name for name in self.named if PureWindowsPath(name).anchor]:
            raise UsageError(
                f"{self.folder / SPEC} names {absolute[0]}, a path that the platform will not have."
                " Give it by a relative path, as in data/train.csv or ../common/train.csv."
            )
        climb = max((posixpath.normpath(name).split("/").count("..") for name in self.named), default=0)
        place = "/".join(["assignments", *self.folder.parts[1:][-climb - 1 :]])
        return place, {posixpath.normpath(f"{place}/{name}"): data for name, data in self.read(roles).items()}

    @functools.cached_property
    def _names(self) -> list[str]:
        return list(_own(self.folder))


def _digest_file(path: Path) -> str:
    with path.open("rb") as file:
        return digest(iter(lambda: file.read(1 << 20), b""))


def _own(folder: Path) -> Iterator[str]:
    """Results and exports that were saved in an assignment's folder are no part of it."""
    for name in walk(folder, unless=OUTPUT_MARK):
        if not _is_export(folder / name):
            yield name


def _is_export(path: Path) -> bool:
    if path.suffix.lower() != ".zip" or path.stat().st_size < len(EXPORT_MARK):
        return False
    with path.open("rb") as archive:
        archive.seek(-len(EXPORT_MARK), os.SEEK_END)
        return archive.read() == EXPORT_MARK
