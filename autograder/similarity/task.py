"""What an assignment adds to a comparison: which files are the work, what was handed out, and staff's solutions."""

from pathlib import PurePosixPath

from ..assignment.assignment import load
from ..authoring.handout import FOLDER as SELFCHECK
from ..formats.files import Files
from ..submission.identify import Identifier
from ..submission.match import names_it
from .code import Code, read_code
from .entry import Entry
from .given import Given
from .texts import texts_of


class Task:
    """Without a `name` there is no assignment, and every source file counts. `starter` adds to what it hands out."""

    def __init__(self, identifier: Identifier, name: str, starter: Files) -> None:
        self.name = name
        self._assignment = assignment = load(identifier.folders[name], 0) if name else None
        self.title = assignment.spec.title if assignment else ""
        handed_out = assignment.layout.read(["starter"]) if assignment else {}  # and all that the spec names
        handed_out = handed_out | starter
        self._handed_out = set(handed_out.values())
        self._given = Given(text for file, data in handed_out.items() for text in texts_of({file: data})[0])
        self.knows_starter = bool(name or starter)
        self._wanted = identifier.wanted.get(name, [])
        self._others = [other for other in identifier.wanted if name and not names_it(name, other)]
        self._not_work = {"selfcheck.py", *(file for other in self._others for file in identifier.wanted[other])}
        if assignment and assignment.spec.data_module:
            self._not_work.add(f"{assignment.spec.data_module}.py")

    def read(self, files: Files) -> Code:
        """Without the files that staff handed out, and work for other assignments."""
        own = {name: data for name, data in files.items() if SELFCHECK not in name.split("/")}
        work = {name: data for name, data in own.items() if name in self._wanted or not self._is_other(name, data)}
        return self._given.take_from(read_code(work))

    def _is_other(self, name: str, data: bytes) -> bool:
        if name in self._not_work or data in self._handed_out:
            return True
        folder = str(PurePosixPath(name).parent)
        return any(names_it(folder, other) for other in self._others)

    def solutions(self) -> list[Entry]:
        if not self._assignment:
            return []
        named = {f"solutions/{variant.name}": variant.forms[0] for variant in self._assignment.solutions}
        found = {"reference": self._assignment.reference} | named
        return [Entry([name], "staff", self.read(files)) for name, files in found.items() if files]
