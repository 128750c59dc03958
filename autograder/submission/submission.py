"""One student's files for one assignment."""

import fnmatch
from pathlib import Path
from typing import NamedTuple

from ..formats.files import Files


class Submission(NamedTuple):
    student: str
    files: Files
    problem: str = ""  # why there is nothing to grade
    notes: tuple[str, ...] = ()  # for the student
    beside: Files = {}  # the rest of the upload that is no other assignment's: a report, say
    assignment: Path | None = None  # its folder, where there is telling which it is for
    remarks: tuple[str, ...] = ()  # for staff
    error: str = ""  # why it could not be read, where that is not the student's fault

    def matching(self, pattern: str) -> Files:
        """Its files with such names, or else those beside it."""
        for files in (self.files, self.beside):
            names = [name for name in files if fnmatch.fnmatchcase(name.lower(), pattern.lower())]
            if names:
                return {name: files[name] for name in names}
        return {}
