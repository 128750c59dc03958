"""Which of an upload's files are the work for which assignment."""

import functools
import posixpath
import re
from collections.abc import Callable, Iterable, Mapping

from ..formats.files import Files
from ..formats.notebooks import ENDING as NOTEBOOK
from ..languages import folders
from ..languages.python.source import notebook_for, script_of
from .archives import ENDING
from .collect import Unpacked
from .submission import Submission

# What browsers, file managers and learning platforms add to the name of a second copy.
_COPY = re.compile(r"([ +_]?\(\d+\)|-\d+|-[0-9a-f]{8}-[0-9a-f-]{27}| \d+|( -)? copy){1,5}(?=\.\w+$)")
_NOT_THE_WORK = re.compile(r"(selfcheck|setup|conftest|__init__|test_.*|.*_tests?)\.py")
_NOT_FOR_CODE = (".pdf", ".docx")


@functools.cache
def _mention(assignment: str) -> re.Pattern[str]:
    words = r"(?:[^\w/]|_)*".join(map(re.escape, re.findall(r"[^\W_]+", assignment.lower())))
    return re.compile(rf"(?<![^\W_]){words}(?![^\W_])")


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", ENDING.sub("", _COPY.sub("", name.lower())))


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
    """`wanted` gives the files of every known assignment. `label` is the name of the upload itself.

    `provided` gives the names of the other files that an assignment hands out.
    """

    def __init__(
        self,
        unpacked: Unpacked,
        label: str,
        wanted: Mapping[str, list[str]],
        provided: Callable[[str], Iterable[str]] = lambda assignment: (),
    ) -> None:
        self.unpacked, self.label, self.wanted, self.provided = unpacked, label, wanted, provided

    def _tops(self, assignment: str) -> dict[str, list[str]]:
        """Where the assignment's work could start, with the files that suggest it."""
        wanted = self.wanted[assignment]
        flattened = [posixpath.basename(file) for file in wanted if "/" in file and not file.endswith("__init__.py")]
        tops = next(filter(None, (_copies(self.unpacked.files, file) for file in (*wanted, *flattened))), {})
        if not tops and wanted and (notebook := self._notebook(self.unpacked.files, wanted[0])):
            tops = _copies([notebook], notebook_for(wanted[0]))
        own = {top: names for top, names in tops.items() if self._owner(top) == assignment}
        tops = own or {top: names for top, names in tops.items() if not self._others(top, assignment)}
        return {top: names for top, names in tops.items() if not any(above in tops for above in _folders_above(top))}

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
            elif any(_plain(path) == _plain(name) for path in self.unpacked.files if ENDING.search(path)):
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
        wanted = self.wanted[assignment]
        own = {name: data for name, data in self.unpacked.files.items() if self._owner(name) in (None, assignment)}
        tops = self._tops(assignment)
        if not tops and (only := self._only_code(own, assignment) or self._notebook(own, wanted[0])):
            tops = {only[: only.rfind("/") + 1]: [only]}
        candidates = [name for names in tops.values() for name in names]
        if len(candidates) > 1:
            problem = f"More than one file could be your {wanted[0]}: {listing(candidates)}. Submit only one."
            return Submission(student, {}, problem, beside=own)
        if not candidates:
            return Submission(student, {}, f"{wanted[0]} is missing. {self.contents()}", beside=own)
        (top,) = tops
        files = _inside(self.unpacked.files, top)
        notes = [note for file in wanted if (note := self._find(file, files, assignment))]
        beside = {name: data for name, data in own.items() if not name.startswith(top)}
        return Submission(student, files | self._around(top, beside, assignment), notes=tuple(notes), beside=beside)

    def _find(self, file: str, files: Files, assignment: str) -> str:
        """Give a wanted file its name, if it has another. Returns what the student should be told."""
        wanted = self.wanted[assignment]
        if file in files:
            others = [name for name in files if _COPY.sub("", name.lower()) == file.lower()]
            rivals = [name for name in others if files[name] != files[file]]
            return f"{file} was graded, and not {listing(rivals)}." if rivals else ""
        package, base = posixpath.split(file)
        copies = _copies(files, file).get("", [])
        if not copies and package and base not in wanted and (copies := _copies(files, base).get("", [])):
            helpers = [name for name in files if "/" not in name and name.endswith(".py") and name not in wanted]
            for name in set(helpers) - set(copies):  # they may have been flattened with it
                files.setdefault(f"{package}/{name}", files[name])
        if not copies and file == wanted[0] and (only := self._only_code(files, assignment)):
            copies = [only]
        if not copies and file == wanted[0] and (notebook := self._notebook(files, file)):
            files[notebook_for(file)] = files.pop(notebook)
            files[file] = script_of(files[notebook_for(file)])
            return f"{notebook} was graded as {file}, which is what you were asked for. Its cells ran in order."
        if len(copies) != 1:
            return f"{file} is missing. {self.contents()}"
        files[file] = files.pop(copies[0])
        return f"{copies[0]} was graded as {file}."

    def _only_code(self, files: Files, assignment: str) -> str | None:
        """The one file in the wanted one's language that is not plainly something else."""
        ending = posixpath.splitext(self.wanted[assignment][0])[1].lower()
        known = {posixpath.basename(file).lower() for names in self.wanted.values() for file in names}
        found = []
        for name in files:
            base = _COPY.sub("", posixpath.basename(name).lower())
            if base.endswith((ending, f"{ending}.txt")) and base not in known and not _NOT_THE_WORK.fullmatch(base):
                found.append(name)
        if len(found) > 1:
            ours = set(map(posixpath.basename, self.provided(assignment)))
            found = [name for name in found if posixpath.basename(name) not in ours]
        return found[0] if ending and len(found) == 1 else None

    def _notebook(self, files: Files, wanted: str) -> str | None:
        """The notebook that was handed in for a `.py` file: the one of that name, or else the only one."""
        known = {posixpath.basename(file).lower() for names in self.wanted.values() for file in names}
        found = [name for name in files if name.lower().endswith(NOTEBOOK)]
        found = [name for name in found if _COPY.sub("", posixpath.basename(name).lower()) not in known]
        named = [name for names in _copies(found, notebook_for(wanted)).values() for name in names]
        return (named or found)[0] if wanted.endswith(".py") and len(named or found) == 1 else None

    def _around(self, top: str, beside: Files, assignment: str) -> Files:
        """What lies beside a folder such as `src/`, as far out as the assignment's own folder or zip."""
        ends = [folder for folder in (*_folders_above(top), top) if _is_whole(folder, assignment)]
        root = max(ends, key=len)
        theirs = {file for names in self.wanted.values() for file in names}
        around = _inside(beside, root)
        around = {name: data for name, data in around.items() if _is_for_code(name)}
        folder = top[len(root) : -1]
        imports_it = re.compile(rb"\b(from|import) %s\b" % re.escape(folder.replace("/", ".").encode(errors="replace")))
        if folder and any(
            imports_it.search(data) for name, data in self.unpacked.files.items() if name.endswith(".py")
        ):
            around[".top"] = b""  # so that the folder is kept, with nothing beside it
        return {folders.beside(folder, name): data for name, data in around.items() if name not in theirs}

    def contents(self) -> str:
        files = self.unpacked.files
        held = f"The submission holds: {listing(list(files))}." if files else "The submission is empty."
        return " ".join([held, *self.unpacked.skipped[:5]])


def _folders_above(path: str) -> list[str]:
    """Each ends in a slash, but for the top, which is empty."""
    ends = [slash.end() for slash in re.finditer("/", path.rstrip("/"))]
    return [path[:end] for end in (0, *ends)] if path else []


def _is_for_code(name: str) -> bool:
    return not name.lower().endswith(_NOT_FOR_CODE) and not ENDING.search(name)


def _is_whole(folder: str, assignment: str) -> bool:
    """Whether a folder is all of the work: the upload itself, an archive, or one named after the assignment."""
    name = folder.rstrip("/").rpartition("/")[2]
    return not name or bool(ENDING.search(name)) or names_it(name, assignment)


def _inside(files: Files, top: str) -> Files:
    """A zip stays a zip. So does anything else that is both a file and a folder."""
    inner = {name[len(top) :]: data for name, data in files.items() if name.startswith(top)}
    return {name: data for name, data in inner.items() if not any(up[:-1] in inner for up in _folders_above(name))}


def listing(names: list[str]) -> str:
    return ", ".join(sorted(names)[:20]) + (f" and {len(names) - 20} more" if len(names) > 20 else "")
