"""The suite's working folder. The student gets what the running test writes or names, and it gets what they write."""

import contextlib
import os
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from .private import Private
from .protocol import KEPT, Plan
from .remote import disk
from .remote.folder import Content, Folder
from .remote.handles import is_handle

_CODE = (".py", ".pyc", ".pyw", ".pyd", ".so", ".pth")
_MOST_ARGUMENTS = 200
_MOST_UNASKED = 8 << 20  # bytes of written files in one message, after which the rest wait for the next


class SuiteFolder(Folder):
    def __init__(self, root: str, plan: Plan, note: Callable[[str], None]) -> None:
        super().__init__(root)
        self.note, self.room = note, plan.room
        theirs = set(map(os.path.normpath, {*plan.files} - {*plan.replaced}))
        self._work = set(map(os.path.normpath, plan.work))
        self.private = Private(root, note, self._is_harmless)
        self.private.add(name for name in self.walk("") if name not in theirs and disk.is_file(self.path(name)))
        self.has_removed = self.is_looking = False
        self._named: dict[str, bool] = {}  # with whether code may cross too
        self._written: dict[str, bool] = {}  # with whether all that is in it counts too
        self._lasting: set[str] = set()  # those that a class's or a module's set-up wrote
        self._lasts = self._putting = False
        self._start: str | None = None  # the current folder as the first test began
        self._current = root
        self._top: tuple[float, set[str]] = 0, set()

    def begin(self) -> None:
        """A test starts. What was written before it, and has not crossed, is not its to give."""
        self.private.begin()
        self._start = self._start or disk.getcwd()
        self._notice_new()
        self.private.add(name for name in self._written if name not in self._lasting)
        self._written = {name: whole for name, whole in self._written.items() if name in self._lasting}
        self._named.clear()

    @contextlib.contextmanager
    def setting_up(self, lasts: bool) -> Iterator[None]:
        before, self._lasts, self.private.lasts = self._lasts, lasts, lasts
        try:
            yield
        finally:
            self._lasts = self.private.lasts = before

    def is_shared(self, name: str) -> bool:
        return name in self.known or (name in self._written and self._start is not None)

    def writing(self, name: str, whole: bool = False) -> None:
        if name and not self._putting:
            self._written[name] = whole
            if self._lasts:
                self._lasting.add(name)

    def name(self, arguments: list[Any]) -> None:
        """Note the paths among a call's arguments, and in lists and dicts of them."""
        arguments = [list(islice(one.values(), _MOST_ARGUMENTS)) if type(one) is dict else one for one in arguments]
        inner = [item for group in arguments if type(group) in (list, tuple) for item in group[:_MOST_ARGUMENTS]]
        for value in (*arguments, *inner):
            if type(value) is str or (not is_handle(value) and hasattr(type(value), "__fspath__")):
                text = os.fspath(value)
                if type(text) is str and len(text) < 1024:
                    whole = type(value) is not str or disk.isabs(text)  # a mere word does not name a folder
                    if (whole or disk.is_file(text)) and (name := self.inside(text)):
                        self._named.setdefault(name, False)

    def name_in_command(self, words: list[str], folder: str) -> None:
        """A command may name a script of the suite's. A file that the student had to write is always theirs."""
        for word in words[:_MOST_ARGUMENTS]:
            name = self.inside(disk.join(folder, word))
            if name and name not in self._work and disk.is_file(self.path(name)):
                self._named[name] = True
            elif disk.isabs(word):
                self.name([word] * (name not in self._work))

    def outgoing(self) -> Iterator[tuple[str, Content]]:
        if self.has_removed:
            self.has_removed = False
            yield from self.changes(sorted((name for name in self.known if not self._exists(name)), reverse=True))
        named = dict(self._named)
        if self._start is not None and (current := disk.getcwd()) != self._start:
            named.setdefault(self.inside(current), False)
        for name, with_code in named.items():
            found = self.walk(name) if name else ()
            yield from self.changes([disk.dirname(name), *(n for n in found if with_code or not _is_code(n))])
        if self._start is not None:
            yield from self._written_changes()

    def moves(self) -> Iterator[tuple[object, ...]]:
        current = disk.getcwd()
        if current != self._current and (current == self.root or self.inside(current)):
            self._current = current
            yield "call", "os", "makedirs", (current, 0o777, True)
            yield "call", "os", "chdir", (current,)

    def accept(self, name: str, content: Content) -> None:
        """A file of the student's. It is never code, and never replaces one that the student was not given."""
        self.room -= 4096 + (len(content) if isinstance(content, bytes) else 0)
        if self.room <= 0 or not name or self.inside(self.path(name)) != name or _is_code(name):
            return
        if self.content(name) == self.known[name] if name in self.known else not self._exists(name):
            self._putting = True
            try:
                self.put(name, content)
            finally:
                self._putting = False
        elif name in self.private.files and name not in self.known:
            self.note(KEPT.format(name))

    def inside(self, path: str) -> str:
        """A path relative to the folder; empty if it is the folder itself or lies outside."""
        path = "" if "\0" in path else disk.absolute(path)
        return path[len(self.root) + 1 :] if path.startswith(self.root + os.sep) else ""

    def _written_changes(self) -> Iterator[tuple[str, Content]]:
        self._notice_new()
        names: list[str] = []
        for name, whole in list(self._written.items()):
            names += self.walk(name) if whole else [name]
        size = 0
        for name, content in self.changes(names):
            yield name, content
            size += len(content) if isinstance(content, bytes) else 0
            if size > _MOST_UNASKED:
                return

    def _notice_new(self) -> None:
        """A library that is written in C can make a file without a word to Python."""
        before, entries = self._top
        changed = disk.stat(self.root).st_mtime
        if changed != before:
            self.is_looking = True
            now = set(disk.listdir(self.root))
            self.is_looking = False
            for name in now - entries - self.known.keys() if entries else ():
                self.writing(name)
            self._top = (changed if disk.time() - changed > 0.02 else 0), now

    def _is_harmless(self, path: str) -> bool:
        """Whether a path is one that the test gave, or can only mean something that is not private."""
        name = self.inside(path)
        if name in self._named and name in self.known:
            return True
        inner = name + os.sep
        return (
            bool(name)
            and disk.isabs(path)
            and not any(f"{file}{os.sep}".startswith(inner) for file in self.private.files)
        )

    def _exists(self, name: str) -> bool:
        return disk.exists(self.path(name))


def _is_code(name: str) -> bool:
    return name.lower().endswith(_CODE)
