"""The suite's working folder. The student gets the files that a test names, and it gets those the student writes."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from .remote.folder import Content, Folder
from .remote.handles import is_handle

_CODE = (".py", ".pyc", ".pyw", ".pyd", ".so", ".pth")
_MOST_ARGUMENTS = 200


class SuiteFolder(Folder):
    def __init__(self, root: str, room: int) -> None:
        super().__init__(root)
        self.room = room  # bytes that the student may still add
        self.named: dict[str, None] = {}
        self._heard: set[int] = set()
        self._current = root

    def hear(self, nodes: list[Any]) -> None:
        """A test may pass on what the student returned, which must not be a way to ask for a file."""
        self._heard.update(map(hash, filter(str.__instancecheck__, nodes)))

    def name(self, arguments: list[Any]) -> None:
        """Note the paths among a call's arguments, and in lists of them."""
        inner = [item for group in arguments if type(group) in (list, tuple) for item in group[:_MOST_ARGUMENTS]]
        for value in (*arguments, *inner):
            if type(value) is str or (not is_handle(value) and hasattr(type(value), "__fspath__")):
                text = os.fspath(value)
                if type(text) is str and len(text) < 1024 and hash(text) not in self._heard:
                    whole = type(value) is not str or os.path.isabs(text)  # a mere word does not name a folder
                    if (whole or os.path.isfile(text)) and (name := self._inside(text)):
                        self.named[name] = None

    def outgoing(self) -> Iterator[tuple[object, ...]]:
        current = os.getcwd()
        moved = self._inside(current) if current != self.root else ""
        named = [*self.named, moved] if moved else self.named
        if named:
            names = [found for name in named for found in (os.path.dirname(name), *self._files(name))]
            gone = [name for name in self.known if not os.path.lexists(self.path(name))]
            yield from self.changes([*names, *gone])
        if current != self._current and (moved or current == self.root):
            self._current = current
            yield "call", "os", "chdir", (current,)

    def accept(self, name: str, content: Content) -> None:
        """A file of the student's. It is never code, and never replaces one that the student was not given."""
        self.room -= 4096 + (len(content) if isinstance(content, bytes) else 0)
        allowed = self.room > 0 and self._inside(self.path(name)) == name and not name.lower().endswith(_CODE)
        if allowed and (self.content(name) == self.known[name] if name in self.known else not self._exists(name)):
            self.put(name, content)

    def _exists(self, name: str) -> bool:
        return os.path.lexists(self.path(name))

    def _files(self, name: str) -> Iterable[str]:
        return (found for found in self.walk(name) if not found.lower().endswith(_CODE))

    def _inside(self, path: str) -> str:
        """A path relative to the folder; empty if it is the folder itself or lies outside."""
        path = "" if "\0" in path else os.path.abspath(path)
        return path[len(self.root) + 1 :] if path.startswith(self.root + os.sep) else ""
