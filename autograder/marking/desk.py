"""What the app keeps between requests. None of it is a mark: those are only ever in the store."""

import secrets
import threading
import time
from pathlib import Path

from ..assignment.assignment import Assignment
from ..assignment.layout import SPEC
from ..course.output import STORE
from ..course.settings import Policy, find_course
from ..course.store import Store
from ..course.workspace import Workspace
from ..errors import UsageError, suggest
from ..pipeline.last_run import recall_folders
from .pdf import Pictures
from .update import Updates

_PRESENT = 600  # seconds for which a marker is taken to be still on the last student that they opened


class Desk:
    def __init__(self, workspace: Workspace, output: Path, assignment: str | None) -> None:
        if not (output / STORE).exists():
            raise UsageError(f"Nothing is stored in {output} yet. Run `autograder class` first.")
        self.output, self.folder = output.resolve(), workspace.course.folder
        self.identifier = workspace.identifier(None)
        self.only = Path(assignment).resolve().name if assignment else ""
        self.updates, self.pictures = Updates(), Pictures((str(self.output),))
        self.address = ""  # where markers reach it
        self._workspace = workspace
        self._loaded: dict[str, tuple[int, Assignment]] = {}
        self._open: dict[str, tuple[tuple[str, str, str], float]] = {}  # by marker
        self._lock = threading.Lock()
        with Store(output) as store, store.transaction():
            self.salt = store.fact("salt", str, "") or secrets.token_hex(16)
            store.set_fact("salt", self.salt)
            if not (names := self.names(store)):
                known = suggest(self.only, store.recorded("assignment")) if self.only else ""
                raise UsageError(
                    f"{output} holds no results{f' for {self.only}' if self.only else ''}. {known}".strip()
                )
        if self.only:
            self.assignment(names[0])

    def names(self, store: Store) -> list[str]:
        """The assignments that can be marked."""
        recall_folders(store, self._workspace, self.identifier)
        found = store.recorded("assignment") & self.identifier.folders.keys()
        return sorted(found & {self.only} if self.only else found)

    def assignment(self, name: str) -> Assignment:
        """As its spec is now. No data is drawn, so the seed does not matter."""
        folder = self.identifier.folders[name]
        with self._lock:
            changed = (folder / SPEC).stat().st_mtime_ns
            if name not in self._loaded or self._loaded[name][0] != changed:
                self._loaded[name] = changed, Assignment(folder, 0)
            return self._loaded[name][1]

    def policy(self, name: str) -> Policy:
        return find_course(self.folder).policy(name)

    def visit(self, marker: str, assignment: str, test: str, student: str) -> None:
        self._open[marker] = (assignment, test, student), time.monotonic()

    def visitors(self, marker: str, assignment: str, test: str) -> dict[str, str]:
        """By student, the other marker who has this item of theirs open."""
        since = time.monotonic() - _PRESENT
        return {
            place[2]: other
            for other, (place, when) in self._open.copy().items()
            if other != marker and place[:2] == (assignment, test) and when > since
        }
