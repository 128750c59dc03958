"""Which of an upload's files are the work for which assignment."""

import functools
import re
from collections.abc import Iterable, Mapping

from ..formats.files import Files
from .collect import Unpacked
from .submission import Submission

# What browsers, file managers and learning platforms add to the name of a second copy.
_COPY = re.compile(r"( ?\(\d+\)|-\d+|-[0-9a-f]{8}-[0-9a-f-]{27}| \d+|( -)? copy)+(?=\.\w+$)")


@functools.cache
def _mention(assignment: str) -> re.Pattern[str]:
    words = r"(?:[^\w/]|_)*".join(map(re.escape, re.findall(r"[^\W_]+", assignment.lower())))
    return re.compile(rf"(?<![^\W_]){words}(?![^\W_])")


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", _COPY.sub("", name.lower()).removesuffix(".zip"))


def names_it(path: str, assignment: str) -> bool:
    """Whether a folder or zip on the path is named after the assignment, as `knn` and `alice_KNN.zip` are."""
    return bool(_mention(assignment).search(path.lower()))


def _copies(files: Iterable[str], wanted: str) -> dict[str, list[str]]:
    """The files that could be the wanted one, by the folder that would then be the submission's top."""
    found: dict[str, list[str]] = {}
    ending = f"/{wanted.lower()}"
    for name in files:
        for spelling in (f"/{name.lower()}", _COPY.sub("", f"/{name.lower()}")):
            if spelling.endswith(ending):
                top = "".join(f"{part}/" for part in name.split("/")[: -ending.count("/")])
                found.setdefault(top, []).append(name)
                break
    return {top: [top + wanted] if top + wanted in names else names for top, names in found.items()}


class Matcher:
    """`wanted` gives the files of every known assignment. `label` is the name of the upload itself."""

    def __init__(self, unpacked: Unpacked, label: str, wanted: Mapping[str, list[str]]) -> None:
        self.unpacked, self.label, self.wanted = unpacked, label, wanted

    def _tops(self, assignment: str) -> dict[str, list[str]]:
        """Where the assignment's work could start, with the files that suggest it."""
        tops = next(filter(None, (_copies(self.unpacked.files, file) for file in self.wanted[assignment])), {})
        own = {top: names for top, names in tops.items() if self._owner(top) == assignment}
        tops = own or {top: names for top, names in tops.items() if not self._others(top, assignment)}
        return {top: names for top, names in tops.items() if not any(top != up and top.startswith(up) for up in tops)}

    def _owner(self, path: str) -> str | None:
        """The assignment that the innermost such folder is named after; of `hw1` and `hw1_extra`, the longer."""
        for part in reversed(f"{self.label}/{path}".split("/")):
            if named := [name for name in self.wanted if part and names_it(part, name)]:
                return max(named, key=len)
        return None

    def _others(self, path: str, assignment: str) -> bool:
        """Whether it lies in the folder of another assignment that has a file of the same name."""
        owner = self._owner(path)
        return owner not in (None, assignment) and bool({*self.wanted[str(owner)]} & {*self.wanted[assignment]})

    def assignments(self, fallback: Iterable[str] = ()) -> tuple[list[str], list[str]]:
        """Those that the upload holds work for, and a message for each file that could be for several.

        An assignment in `fallback` gives way to any other that claims the same file.
        """
        found, claims = [], dict[str, list[str]]()
        for name in self.wanted:
            tops = self._tops(name)
            if any(self._owner(top) == name for top in tops):
                found.append(name)
            elif tops:
                claims.setdefault(next(iter(tops.values()))[0], []).append(name)
            elif any(self._owner(f"{path.rpartition('/')[0]}/") == name for path in self.unpacked.files if "/" in path):
                found.append(name)  # its folder is there, so the student is told what is missing from it
            elif any(_plain(path) == _plain(name) for path in self.unpacked.files if path.lower().endswith(".zip")):
                found.append(name)
        doubts = []
        for file, names in claims.items():
            names = [name for name in names if name not in fallback] or names
            if len(names) == 1:
                found += names
            else:
                doubts.append(
                    f"{file} could be for {' or '.join(names)}. Choose with -a, or put it in a folder named after one."
                )
        return sorted(found), doubts

    def submission(self, student: str, assignment: str) -> Submission:
        everything, wanted = self.unpacked.files, self.wanted[assignment]
        tops = self._tops(assignment)
        candidates = [name for names in tops.values() for name in names]
        beside = {name: data for name, data in everything.items() if self._owner(name) in (None, assignment)}
        if len(candidates) > 1:
            problem = f"More than one file could be your {wanted[0]}: {listing(candidates)}. Submit only one."
            return Submission(student, {}, problem, beside=beside)
        if not candidates:
            return Submission(student, {}, f"{wanted[0]} is missing. {self.contents()}", beside=beside)
        (top,) = tops
        files = {name[len(top) :]: data for name, data in everything.items() if name.startswith(top)}
        # A zip stays a zip. So does anything else that is both a file and a folder.
        files = {name: data for name, data in files.items() if "/" not in name or not _under(name, files)}
        notes = []
        for file in wanted:
            copies = _copies(files, file).get("", [])
            if len(copies) == 1 and file not in files:
                files[file] = files.pop(copies[0])
                notes.append(f"{copies[0]} was graded as {file}.")
            elif file in files:
                others = [name for name in files if _COPY.sub("", name.lower()) == file.lower()]
                if rivals := [name for name in others if files[name] != files[file]]:
                    notes.append(f"{file} was graded, and not {listing(rivals)}.")
            else:
                notes.append(f"{file} is missing. {self.contents()}")
        beside = {name: data for name, data in beside.items() if not name.startswith(top)}
        return Submission(student, files, notes=tuple(notes), beside=beside)

    def contents(self) -> str:
        files = self.unpacked.files
        held = f"The submission holds: {listing(list(files))}." if files else "The submission is empty."
        return " ".join([held, *self.unpacked.skipped[:5]])


def _under(name: str, files: Files) -> bool:
    return any(name[: slash.start()] in files for slash in re.finditer("/", name))


def listing(names: list[str]) -> str:
    return ", ".join(sorted(names)[:20]) + (f" and {len(names) - 20} more" if len(names) > 20 else "")
