"""An upload into one submission for each assignment that it is for."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ..assignment.assignment import load, submitted_files
from ..assignment.choices import described, options, picked
from ..assignment.host import Found
from ..formats.files import Files
from .archives import stem
from .collect import Unpacked, Unreadable
from .match import Matcher, names_it
from .submission import Submission

UNIDENTIFIED = "unidentified"  # stands for the assignment where there is no telling which was meant


class Identified(NamedTuple):
    submissions: dict[Path, Submission]  # by the assignment's folder
    problem: str = ""  # why some or all of the upload belongs to no assignment
    ambiguous: bool = False
    files: Files = {}  # all that the upload holds


def is_like(name: str, file: str) -> bool:
    """Whether a submitted file is named much like a wanted one, as `new/Solution v2.py` is."""
    theirs, ours = PurePosixPath(name.lower()), PurePosixPath(file.lower())
    return (
        theirs.suffix == ours.suffix and ours.stem in theirs.stem and "test" not in theirs.stem.replace(ours.stem, "")
    )


class Identifier:
    """With a `chosen` assignment every upload is for that one; otherwise its files say."""

    def __init__(self, known: Mapping[str, Found], chosen: Path | None = None) -> None:
        self.folders = {name: found.folder for name, found in known.items()}
        self.chosen = chosen
        self.wanted = {name: submitted_files(folder) for name, folder in self.folders.items()}
        if chosen:
            self.add(chosen)
        self.bundled = [name for name, found in known.items() if found.origin == "bundled"]

    def add(self, folder: Path) -> None:
        self.folders[folder.name], self.wanted[folder.name] = folder, submitted_files(folder)

    def provided(self, assignment: str) -> Files:
        return load(self.folders[assignment], 0).provided

    def starter(self, assignment: str) -> Files:
        return load(self.folders[assignment], 0).starter

    def wanted_in(self, files: Collection[str]) -> dict[str, list[str]]:
        """`wanted`, with the names that this submission has wherever there is a choice."""
        return {name: picked(entries, files) for name, entries in self.wanted.items()}

    def named_by(self, label: str) -> list[Path]:
        """The assignment, if any, of an upload that cannot be opened."""
        named = [folder for name, folder in self.folders.items() if names_it(label, name)]
        return [self.chosen] if self.chosen else named[:1]

    def identify(self, student: str, label: str, read: Callable[[], Unpacked]) -> Identified:
        """`label` is the upload's own name, which may be an assignment's."""
        try:
            matcher = Matcher(read(), "" if self.chosen else label, self.wanted, self.provided, self.starter)
        except Unreadable as error:
            if folders := self.named_by(label):
                return Identified({folders[0]: Submission(student, {}, str(error), assignment=folders[0])})
            return Identified({}, str(error))
        names, doubts = ([self.chosen.name], []) if self.chosen else matcher.assignments(self.bundled)
        found = {}
        for name in names:
            submission = matcher.submission(student, name) if self.wanted[name] else Submission(student, {})
            found[self.folders[name]] = submission._replace(assignment=self.folders[name])
        problem = " ".join(doubts)
        if not found and not doubts:
            expected = "; ".join(f"{described(files[0])} for {name}" for name, files in self.wanted.items() if files)
            problem = f"No assignment's file was found ({expected}). {matcher.contents()}"
        return Identified(found, problem, bool(doubts), matcher.unpacked.files)

    def raise_for_broken_specs(self) -> None:
        """Work that fits no assignment may be for one whose spec is too broken to say so."""
        for name, folder in self.folders.items():
            if not self.wanted[name]:
                load(folder, 0)

    def student_of(self, path: Path) -> str:
        """The name of the folder, zip or file, or of its parent where that name is not a person's."""
        path = path.resolve() if path.name in ("", "..") else path.absolute()
        name = path.name if path.is_dir() else stem(path.name)
        generic = {
            "submission",
            *self.folders,
            *(Path(file).stem.lower() for files in self.wanted.values() for entry in files for file in options(entry)),
        }
        return path.parent.name if name.lower() in generic and path.parent.name else name
