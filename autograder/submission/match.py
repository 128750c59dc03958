"""Which of an upload's files are the work for which assignment."""

import functools
import posixpath
import re
from collections.abc import Callable, Iterable, Mapping

from ..assignment.choices import ANY, described, fits, is_choice, options
from ..formats.files import Files
from ..formats.notebooks import ENDING as NOTEBOOK
from ..languages import folders
from ..languages.python.source import notebook_for, script_of
from .archives import ENDING
from .choose import candidates
from .collect import Unpacked
from .names import COPY, NOT_THE_WORK, copies
from .submission import Submission

_NOT_FOR_CODE = (".pdf", ".docx")


@functools.cache
def _mention(assignment: str) -> re.Pattern[str]:
    words = r"(?:[^\w/]|_)*".join(map(re.escape, re.findall(r"[^\W_]+", assignment.lower())))
    return re.compile(rf"(?<![^\W_]){words}(?![^\W_])")


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", ENDING.sub("", COPY.sub("", name.lower())))


def names_it(path: str, assignment: str) -> bool:
    """Whether a folder or zip on the path is named after the assignment, as `knn` and `alice_KNN.zip` are."""
    return bool(_mention(assignment).search(path.lower()))


class Matcher:
    """`wanted` gives the files of every known assignment. `label` is the name of the upload itself.

    `provided` gives the names of the other files that an assignment hands out, and `starter` its starter files.
    """

    def __init__(
        self,
        unpacked: Unpacked,
        label: str,
        wanted: Mapping[str, list[str]],
        provided: Callable[[str], Iterable[str]] = lambda assignment: (),
        starter: Callable[[str], Files] = lambda assignment: {},
    ) -> None:
        self.unpacked, self.label, self.wanted = unpacked, label, wanted
        self.provided, self.starter = provided, starter

    def _tops(self, assignment: str) -> dict[str, list[str]]:
        """Where the assignment's work could start, with the files that suggest it."""
        wanted = self.wanted[assignment]
        if wanted and is_choice(wanted[0]):
            return self._tops_of_choice(assignment)
        flattened = [posixpath.basename(file) for file in wanted if "/" in file and not file.endswith("__init__.py")]
        tops = next(filter(None, (copies(self.unpacked.files, file) for file in (*wanted, *flattened))), {})
        if not tops and wanted and (notebook := self._notebook(self.unpacked.files, wanted[0])):
            tops = copies([notebook], notebook_for(wanted[0]))
        own = {top: names for top, names in tops.items() if self._owner(top) == assignment}
        tops = own or {top: names for top, names in tops.items() if not self._others(top, assignment)}
        return {top: names for top, names in tops.items() if not any(above in tops for above in _folders_above(top))}

    def _tops_of_choice(self, assignment: str) -> dict[str, list[str]]:
        entry = self.wanted[assignment][0]
        if entry.startswith(ANY):
            names = list(candidates(entry, self._not_others(assignment), (), {}, self._known()))
        else:
            files = self._in_own_folders(assignment)
            names = [name for option in options(entry) for found in copies(files, option).values() for name in found]
        return {name[: name.rfind("/") + 1]: [name] for name in names}

    def _not_others(self, assignment: str) -> Files:
        return {name: data for name, data in self.unpacked.files.items() if self._owner(name) in (None, assignment)}

    def _in_own_folders(self, assignment: str) -> Files:
        """Whatever their own names: `mario.c` may be for `mario_more` though there is a `mario`."""
        files = self.unpacked.files
        return {name: files[name] for name in files if self._owner(name[: name.rfind("/") + 1]) in (None, assignment)}

    def _known(self) -> set[str]:
        """The names that any assignment asks for."""
        files = (file for entries in self.wanted.values() for entry in entries for file in options(entry))
        return {posixpath.basename(file).lower() for file in files}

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
        if any(map(is_choice, wanted)):
            return self._with_choices(student, assignment)
        own = self._not_others(assignment)
        tops = self._tops(assignment)
        if not tops and (only := self._only_code(own, assignment) or self._notebook(own, wanted[0])):
            tops = {only[: only.rfind("/") + 1]: [only]}
        found = [name for names in tops.values() for name in names]
        if len(found) > 1:
            problem = f"More than one file could be your {wanted[0]}: {listing(found)}. Submit only one."
            return Submission(student, {}, problem, beside=own)
        if not found:
            return Submission(student, {}, f"{wanted[0]} is missing. {self.contents()}", beside=own)
        (top,) = tops
        files = _inside(self.unpacked.files, top)
        notes = [note for file in wanted if (note := self._find(file, files, assignment))]
        beside = {name: data for name, data in own.items() if not name.startswith(top)}
        return Submission(student, files | self._around(top, beside, assignment), notes=tuple(notes), beside=beside)

    def _with_choices(self, student: str, assignment: str) -> Submission:
        """As if the files that the student chose had been asked for, and no others that could be taken for them."""
        entries, own = self.wanted[assignment], self._in_own_folders(assignment)
        named = [file for entry in entries for file in options(entry)]
        provided, wanted, notes = set(self.provided(assignment)), [], []
        files = dict(self.unpacked.files)
        for entry in entries:
            if not is_choice(entry):
                wanted.append(entry)
                continue
            asked = named if entry.startswith(ANY) else self._known()
            found = candidates(entry, own, provided, self.starter(assignment), asked)
            for owners in ([assignment, None], [assignment]):
                found = {name: as_ for name, as_ in found.items() if self._owner(name) in owners} or found
            found = _outermost(found, own)
            if len(found) > 1:
                problem = f"More than one file could be your {described(entry)}: {listing(list(found))}."
                return Submission(student, {}, f"{problem} Submit only one.", beside=own)
            if not found:
                notes.append(f"{'Your ' * entry.startswith(ANY)}{described(entry)} is missing. {self.contents()}")
                if entry == entries[0]:
                    return Submission(student, {}, notes[0], beside=own)
                continue
            ((name, as_),) = found.items()
            place = name.removesuffix(as_) if f"/{name}".endswith(f"/{as_}") else name[: name.rfind("/") + 1]
            inside = (other for other in files if other.startswith(place))
            rivals = {name, *(other for other in inside if _could_pass_for(other[len(place) :], entry, entries))}
            files = {other: data for other, data in files.items() if other not in rivals}
            files[place + as_] = own[name]
            notes += [f"{name} was graded as {as_}."] * (name != place + as_)
            wanted.append(as_)
        unpacked = self.unpacked._replace(files=files)
        matcher = Matcher(unpacked, self.label, {**self.wanted, assignment: wanted}, self.provided)
        submission = matcher.submission(student, assignment)
        return submission._replace(notes=(*notes, *submission.notes))

    def _find(self, file: str, files: Files, assignment: str) -> str:
        """Give a wanted file its name, if it has another. Returns what the student should be told."""
        wanted = self.wanted[assignment]
        if file in files:
            others = [name for name in files if COPY.sub("", name.lower()) == file.lower()]
            rivals = [name for name in others if files[name] != files[file]]
            return f"{file} was graded, and not {listing(rivals)}." if rivals else ""
        package, base = posixpath.split(file)
        found = copies(files, file).get("", [])
        if not found and package and base not in wanted and (found := copies(files, base).get("", [])):
            helpers = [name for name in files if "/" not in name and name.endswith(".py") and name not in wanted]
            for name in set(helpers) - set(found):  # they may have been flattened with it
                files.setdefault(f"{package}/{name}", files[name])
        if not found and file == wanted[0] and (only := self._only_code(files, assignment)):
            found = [only]
        if not found and file == wanted[0] and (notebook := self._notebook(files, file)):
            files[notebook_for(file)] = files.pop(notebook)
            files[file] = script_of(files[notebook_for(file)])
            return f"{notebook} was graded as {file}, which is what you were asked for. Its cells ran in order."
        if len(found) != 1:
            return f"{file} is missing. {self.contents()}"
        files[file] = files.pop(found[0])
        return f"{found[0]} was graded as {file}."

    def _only_code(self, files: Files, assignment: str) -> str | None:
        """The one file in the wanted one's language that is not plainly something else."""
        ending = posixpath.splitext(self.wanted[assignment][0])[1].lower()
        known = self._known()
        found = []
        for name in files:
            base = COPY.sub("", posixpath.basename(name).lower())
            if base.endswith((ending, f"{ending}.txt")) and base not in known and not NOT_THE_WORK.fullmatch(base):
                found.append(name)
        if len(found) > 1:
            ours = set(map(posixpath.basename, self.provided(assignment)))
            found = [name for name in found if posixpath.basename(name) not in ours]
        return found[0] if ending and len(found) == 1 else None

    def _notebook(self, files: Files, wanted: str) -> str | None:
        """The notebook that was handed in for a `.py` file: the one of that name, or else the only one."""
        known = self._known()
        found = [name for name in files if name.lower().endswith(NOTEBOOK)]
        found = [name for name in found if COPY.sub("", posixpath.basename(name).lower()) not in known]
        named = [name for names in copies(found, notebook_for(wanted)).values() for name in names]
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


def _outermost(found: dict[str, str], files: Files) -> dict[str, str]:
    """Less those in a folder inside another's, such as `old/`, and those that are copies of another."""
    folders = {name[: name.rfind("/") + 1] for name in found}
    outer = [name for name in found if not folders.intersection(_folders_above(name)[:-1])]
    by_content = {files[name]: name for name in sorted(outer, key=len, reverse=True)}
    return {name: found[name] for name in by_content.values()}


def _could_pass_for(name: str, entry: str, entries: list[str]) -> bool:
    return name not in entries and any(fits(name, option) for option in options(entry))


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
