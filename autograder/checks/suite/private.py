"""The suite's files that the student was not given. Once the student's code has named one, no test can open it.

Otherwise a test that reads the path that it is returned would read a hidden test, or the answer, for the student.
"""

import os
import sys
import traceback
from collections.abc import Callable, Iterable
from typing import Any

from ...values.base import Opaque, package_of
from .protocol import PRIVATE
from .remote import disk
from .remote.handles import is_handle

_LONGEST = 4096
_NUMBERS = {int, float, bool, type(None)}
_ON_THE_WAY = (__name__, f"{__package__}.audit", "pathlib")
_READ_SOURCE = ("importlib", "_frozen_importlib", "tokenize", "_pytest.assertion", "_pytest._code", "_pytest.pathlib")


class Private:
    def __init__(self, root: str, note: Callable[[str], None], is_harmless: Callable[[str], bool]) -> None:
        self.note, self.is_harmless = note, is_harmless
        self.lasts = True  # whether what comes now may be kept for later tests, as by a module's set-up
        self._lasting: set[str] = set()
        self.files: set[str] = set()  # by their paths from the root
        self._parts = {".", "..", os.path.basename(root)}  # of those paths
        self._paths: set[str] = set()  # the parts that have come as a path, or with an ending
        self._words: set[str] = set()  # those that have come bare, as any word of a right answer might

    def begin(self) -> None:
        """A test starts, and has nothing of what earlier ones were told."""
        self.lasts = False
        self._paths &= self._lasting
        self._words &= self._lasting

    def add(self, names: Iterable[str]) -> None:
        for name in names:
            self.files.add(name)
            self._parts.update(name.split(os.sep))

    def hear(self, values: list[Any]) -> None:
        """Note the names among what the student's side has sent."""
        if _NUMBERS.issuperset(map(type, values)):
            return
        for value in values:
            kind = type(value)
            if issubclass(kind, str):
                self._hear(str.strip(value))
            elif issubclass(kind, bytes) and bytes.__len__(value) < _LONGEST:
                self._hear(bytes.decode(value, errors="replace").strip())

    def hear_inside(self, value: Any) -> None:
        """For a value that has come whole, such as an array of text, and not item by item."""
        kind = type(value)
        if is_handle(value):
            return
        if kind is Opaque:
            self.hear([value.text])
        elif kind in (list, tuple, set, frozenset, dict):
            items = [*value, *value.values()] if kind is dict else list(value)
            self.hear(items)
            for item in items:
                if type(item) is not str:
                    self.hear_inside(item)
        elif package_of(kind) == "numpy" and value.dtype.kind in "OSU":
            self.hear_inside(value.ravel().tolist())
        elif package_of(kind) == "pandas" and hasattr(value, "ndim"):
            cells = value.select_dtypes(exclude="number") if value.ndim == 2 else value
            for part in (cells, *getattr(value, "axes", ())):
                self.hear_inside(part.to_numpy())

    def _hear(self, text: str) -> None:
        is_path = "/" in text or os.sep in text
        last = os.path.basename(os.path.normpath(text)) if is_path else text
        if last in self._parts and (is_path or text.strip(".")):  # a full stop is seldom meant as a folder
            if is_path and self.is_harmless(text.split()[-1]):  # as in `Wrote out/a.txt`
                return
            (self._paths if is_path or "." in text else self._words).add(last)
            if self.lasts:
                self._lasting.add(last)

    def opening(self, name: str, written: str) -> None:
        """Raises PermissionError where it has to. `written` is the path as the test gave it."""
        named = os.path.basename(name) in self._paths or written in self._words
        if named and name in self.files and not _reads_source() and not _is_literal(written):
            self.note(PRIVATE.format(name))
            raise PermissionError(13, "Your code named a file that is not its own", name)

    def listing(self, name: str, path: str) -> None:
        """If the student named this folder, that names all that is in it."""
        here = "." in self._paths and path == disk.getcwd()
        if (here or ".." in self._paths or os.path.basename(path) in self._paths) and not _reads_source():
            inside = os.path.join(name, "")
            self._paths.update(os.path.basename(file) for file in self.files if file.startswith(inside))


def _reads_source() -> bool:
    """Whether Python or pytest is reading the suite's own code, to run or to quote it."""
    frame: Any = sys._getframe()
    while frame and frame.f_globals.get("__name__", "").startswith(_ON_THE_WAY):
        frame = frame.f_back
    return bool(frame) and frame.f_globals.get("__name__", "").startswith(_READ_SOURCE)


def _is_literal(text: str) -> bool:
    """Whether this very object is written in the code that is running, as none of the student's can be."""
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
    return len(text) > 1 and any(text is constant for frame in frames for constant in frame.f_code.co_consts)
