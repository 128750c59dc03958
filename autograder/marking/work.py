"""What a student handed in, as the tabs of their screen."""

from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from msgspec.structs import replace

from ..course.doubts import with_doubts
from ..course.output import folder_name
from ..course.own_files import own_files
from ..errors import UsageError
from ..formats import notebooks
from ..formats.files import Files
from ..grading.result import Result
from ..pipeline.finish import work_digest
from ..reports.source import is_code, lines
from ..submission.gather import gather
from ..submission.work import counting
from .sitting import Sitting, Student

Kind = Literal["pdf", "image", "notebook", "cells", "source", "text", "other", "answers", "tests"]

IMAGES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg"}
WITH_LINES = ("source", "text", "cells")
_MOST_TABS = 40


class Tab(NamedTuple):
    id: str  # its kind and a count, so that it is the like tab of the next student's
    kind: Kind
    title: str
    name: str = ""
    data: bytes = b""
    places: list[tuple[str, int]] = []  # for a notebook's code: each line's cell, and its number there


def _code_of(notebook: Tab) -> list[Tab]:
    """Its code cells as one text, so that a comment can be tied to a line."""
    try:
        cells = [cell for cell in notebooks.cells(notebook.data) if cell.number]
    except notebooks.Damaged:
        return []
    rows, places = [], []
    for cell in cells:
        own = lines(cell.source.encode(errors="replace"))
        rows += [f"# Cell {cell.number}", *own, ""]
        places += [(f"{notebook.name}, cell {cell.number}", min(max(at, 1), len(own))) for at in range(len(own) + 2)]
    name = notebook.id.replace("notebook", "cells")
    return [Tab(name, "cells", "Its code", data="\n".join(rows).encode(), places=places)] if rows else []


def _kind(name: str, data: bytes) -> Kind:
    ending = PurePosixPath(name.lower()).suffix
    if ending in IMAGES:
        return "image"
    if ending == ".pdf":
        return "pdf" if b"%PDF-" in data[:1024] else "other"
    if ending == ".ipynb":
        return "notebook"
    return "source" if is_code(name) else "other" if b"\0" in data[:8000] else "text"


class Handed:
    def __init__(self, sitting: Sitting, student: Student) -> None:
        self.sitting, self.work = sitting, student.work
        self.result = sitting.store.result(sitting.name, student.id)
        self.to_mark: Files = {}
        versions, identifier = sitting.store.work(sitting.name, student.id), sitting.desk.identifier
        files: Files = {}
        if main := counting(versions):
            submission = gather(versions, sitting.store.files, identifier)
            files = own_files(submission, sitting.name, identifier)
            if self.result:
                patterns = {test.verdict.attachments for test in self.result.tests} - {""}
                named = {name: data for one in patterns for name, data in submission.matching(one).items()}
                result = replace(self.result, files=submission.files, own_files=files, attachments=named)
                wanted = sitting.assignment.files_in(submission.files)
                self.result = with_doubts(result, submission, wanted, main.guessed)
                self.to_mark, self.work = self.result.attachments, work_digest(submission, self.result)
        elif student.summary and student.summary.lacks_files:
            place = sitting.desk.output / folder_name(student.id) / sitting.name
            self.to_mark = {
                path.name.removeprefix("submitted-"): path.read_bytes() for path in place.glob("submitted-*")
            }
        self.tabs = self._tabs(self.to_mark | files, self.result)

    def _tabs(self, files: Files, result: Result | None) -> dict[str, Tab]:
        kinds = {name: _kind(name, data) for name, data in files.items()}
        # Data files are many, and must not crowd out the code.
        names = sorted(files, key=lambda name: name not in self.to_mark and kinds[name] in ("text", "image", "other"))
        tabs: list[Tab] = []
        for name in names[:_MOST_TABS]:
            number = sum(tab.kind == kinds[name] for tab in tabs) + 1
            title = name
            if self.sitting.marker.hides_names and name not in self.sitting.assignment.spec.files:
                title = f"file {len(tabs) + 1}{PurePosixPath(name).suffix[:8]}"
            tabs.append(Tab(f"{kinds[name]}{number}", kinds[name], title, name, files[name]))
            if kinds[name] == "notebook" and number == 1:
                tabs += _code_of(tabs[-1])
        if result and any(test.verdict.written is not None for test in result.tests):
            tabs.append(Tab("answers", "answers", "Written answers"))
        tabs.append(Tab("tests", "tests", "Tests"))
        return {tab.id: tab for tab in tabs}

    def cell(self, test: str) -> str:
        """The place in a notebook that an item points at."""
        return next((one.verdict.cell for one in (self.result.tests if self.result else ()) if one.key == test), "")

    def tab(self, wanted: str, test: str) -> Tab:
        """The one asked for, or else the one that the item is about."""
        if wanted in self.tabs:
            return self.tabs[wanted]
        tests = self.result.tests if self.result else []
        own = next((one for one in tests if one.key == test), None)
        if own and own.verdict.cell and "notebook1" in self.tabs:
            return self.tabs["notebook1"]
        if own and not own.verdict.attachments:  # a test that settled nothing
            return self.tabs["tests"]
        if own and not self.to_mark and any(t.verdict.written and t.question == own.question for t in tests):
            return self.tabs["answers"]
        pattern = own.verdict.attachments.lower() if own else ""
        named = (tab for tab in self.tabs.values() if tab.name and fnmatchcase(tab.name.lower(), pattern))
        return next(named, next(iter(self.tabs.values())))

    def line(self, tab: str, typed: str) -> tuple[str, int, str]:
        """A file's name, a line's number and that line."""
        if tab not in self.tabs or self.tabs[tab].kind not in WITH_LINES:
            raise UsageError("Open a source file, to tie a comment to one of its lines.")
        found, typed = lines(self.tabs[tab].data), typed.strip()
        if not (typed.isdecimal() and len(typed) < 9 and 1 <= int(typed) <= len(found)):
            raise UsageError(f"The line must be a number from 1 to {len(found)}, not '{typed[:40]}'.")
        at, places = int(typed) - 1, self.tabs[tab].places
        name, number = places[min(at, len(places) - 1)] if places else (self.tabs[tab].name, at + 1)
        return name, number, found[at].strip()[:300]
