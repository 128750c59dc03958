"""The course that a command runs in."""

from collections.abc import Callable
from pathlib import Path

from ..assignment import host
from ..submission.identify import Identifier
from .seed import FILE as SEED_FILE
from .seed import course_seed
from .settings import find_course


class Workspace:
    """The course that the working folder lies in, and the assignments known there.

    Nothing is taken from inside `submissions`, where a plugin or a template would be a student's.
    """

    def __init__(self, notify: Callable[[str], None], *submissions: Path) -> None:
        start = Path.cwd()
        for submission in map(Path.resolve, submissions):
            if start.is_relative_to(submission):
                start = submission.parent
        self.notify = notify
        self.course = find_course(start)
        self.known = host.discover(self.course.folder, start)
        for message in host.installed().broken:
            notify(message)

    def find(self, assignment: str) -> Path:
        return host.find(assignment, self.known)

    def identifier(self, assignment: str | None) -> Identifier:
        return Identifier(self.known, self.find(assignment) if assignment else None)

    def seed(self, given: int | None) -> int:
        return course_seed(self.course, self.notify) if given is None else given

    @property
    def secrets(self) -> list[Path]:
        return [self.course.folder / SEED_FILE]
