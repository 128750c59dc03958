"""A submission behind the wall, as a check sees it for the length of one test."""

from collections.abc import Sequence
from typing import Any

from ..errors import GraderError
from ..sandbox.inside import child
from ..sandbox.limits import Limits
from ..values.base import MAX_BYTES
from .connection import Connection
from .failure import Failure, Raised, StudentError
from .preparation import Preparation


class Student(Connection):
    """Runs code among the student's names. Where no value comes back, a method raises StudentError.

    The process starts with the first request. `last` says that no later test will start from the preparation.
    `at` names the place in a notebook where the test runs.
    """

    def __init__(
        self,
        preparation: Preparation,
        limits: Limits,
        deadline: float | None = None,
        last: bool = True,
        setup: Sequence[str] = (),
        at: str = "",
    ) -> None:
        super().__init__(preparation.code, limits)
        self.language, self.wall = preparation.language, preparation.wall
        self.preparation, self.deadline, self.last = preparation, deadline, last
        self.folder, self._setup, self.at = preparation.folder, setup, at

    def run(self, code: str, /, **names: object) -> Any:
        """Run statements with these names set, and return the value of the final expression."""
        self.start()
        return self.language.run(self, code, names)

    def write(self, name: str, data: bytes) -> None:
        """Put a new file in the working folder, after the import, which therefore cannot have seen it."""
        self.start()
        try:
            self.running.scratch.write(_bare(name), data)
        except FileExistsError:
            raise StudentError(Failure("wrong", f"The grader needs the name {name} for an input.")) from None

    def read(self, name: str, what: str = "", limit: int = MAX_BYTES // 2) -> bytes:
        """A file that the student's code wrote in the working folder; `what` names it in messages."""
        self.start()
        try:
            return self.running.scratch.read(_bare(name), limit)
        except ValueError as error:
            raise StudentError(Failure("wrong", f"{what or name} {error}.")) from None

    def start(self) -> None:
        """Have a process in which the submission is prepared: imported, say. Then run the test's `setup`."""
        if self.process:
            return
        self.preparation.start(self)
        for code in self._setup:
            self.language.run(self, f"{code}\nNone", {})
        self._take_printed()

    def start_unprepared(self) -> None:
        """Have a process in which none of the student's code has run."""
        if not self.process:
            self.process = self.preparation.fresh(self.limits, self.deadline)
            if self.folder:
                self.call(child.enter, self.folder)
            self.language.begin(self)

    def stop(self) -> None:
        if self.process and not self.preparation.take_back(self):
            super().stop()

    def meaning(self, error: Raised) -> Failure:
        return self.language.explain(error, self)

    def located(self, failure: Failure, last_words: str) -> Failure:
        return self.language.locate(failure, last_words, self) if last_words else failure


def _bare(name: str) -> str:
    if "/" in name or "\\" in name:  # the student could turn a folder on the way into a link
        raise GraderError(f"a check can only use files at the top of the working folder, not {name}")
    return name
