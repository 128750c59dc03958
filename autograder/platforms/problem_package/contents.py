"""A package's files. It comes from elsewhere, so a link in it may not lead out of it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from ...errors import UsageError
from ...formats.typed_yaml import compose

_MOST_FILES = 100_000


class Contents:
    def __init__(self, folder: Path) -> None:
        self.folder, self._seen = folder, 0

    def path(self, name: str) -> Path:
        path = self.folder / name
        try:
            is_inside = path.resolve().is_relative_to(self.folder.resolve())
        except (OSError, RuntimeError):  # a link to itself
            is_inside = False
        if not is_inside or (path.is_symlink() and not path.exists()):
            raise UsageError(f"{name} is a link that leads to no file of the package.")
        return path

    def read(self, name: str) -> bytes:
        try:
            return self.path(name).read_bytes()
        except OSError as error:
            raise UsageError(f"{name}: {error.strerror}") from None

    def under(self, name: str, within: tuple[Path, ...] = ()) -> Iterator[str]:
        """The files in a folder and below, by their paths from the top of the package."""
        path = self.path(name)
        if path.resolve() in within:
            raise UsageError(f"{name} is a link to a folder that holds it.")
        for entry in sorted(path.iterdir()) if path.is_dir() else ():
            self._seen += 1
            if self._seen > _MOST_FILES:
                raise UsageError(f"The package has more than {_MOST_FILES:,} files.")
            if entry.name.startswith((".", "__pycache__")):
                continue
            if entry.is_dir():
                yield from self.under(f"{name}/{entry.name}", (*within, path.resolve()))
            elif self.path(f"{name}/{entry.name}").is_file():
                yield f"{name}/{entry.name}"

    def settings(self, name: str) -> dict[str, Any]:
        """A YAML file with every value as it is written, or nothing if there is no such file."""
        if not self.path(name).is_file():
            return {}
        found = _plain(compose(self.path(name))) or {}
        if not isinstance(found, dict):
            raise UsageError(f"{name} must hold keys and values.")
        return found


def _plain(node: yaml.Node) -> Any:
    if isinstance(node, yaml.MappingNode):
        return {str(key.value): _plain(value) for key, value in node.value}
    if isinstance(node, yaml.SequenceNode):
        return list(map(_plain, node.value))
    return "" if node.tag.endswith(":null") else node.value


def words(value: object) -> list[str]:
    """Flags come as a line, as a list, or under `flags`."""
    if isinstance(value, dict):
        return words(value.get("flags", ""))
    return list(map(str, value)) if isinstance(value, list) else str(value or "").split()
