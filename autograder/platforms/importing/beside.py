"""What lies beside a source: its data and its helpers, and the packages that it needs."""

import re
import sys
from collections.abc import Collection, Iterable
from pathlib import Path

from ...errors import UsageError
from ...formats.files import Files, under, walk
from ...submission.match import listing
from .draft import Draft

MAX_BYTES = 2 << 30

_IMPORT = re.compile(r"^[ \t>.]*(?:from +(\w+)[\w.]* +import |import +([\w., ]+)|%(?:re)?load_ext +(\w+))", re.M)
_NEVER_ASKED_FOR = {"otter", "IPython", "autoreload", "gradescope_utils", "nbgrader", "google", "__main__"}
_DATA = (".csv", ".tsv", ".json", ".npy", ".npz", ".parquet", ".xlsx", ".db", ".sqlite", ".mat", ".pkl", ".h5")
_OF_OTHER_GRADERS = ("tests", "dist", "submissions", "otter_config.json", "requirements.txt", "meta.json")


def imported(code: Iterable[str]) -> set[str]:
    """Read as text, since a starter's code need not be valid."""
    text = "\n".join(code)
    names = set(re.findall(r'__import__\("(\w+)', text))
    for package, several, extension in _IMPORT.findall(text):
        names.update(re.findall(r"(?:^|,) *([^\W\d]\w*)", package or several or extension))
    return names


def packages_for(code: Iterable[str], own: Iterable[str]) -> list[str]:
    modules = {name.partition("/")[0].removesuffix(".py") for name in own}
    names = imported(code) - modules - sys.stdlib_module_names - _NEVER_ASKED_FOR
    return sorted({{"mpl_toolkits": "matplotlib", "pylab": "matplotlib"}.get(name, name) for name in names})


def read_entry(path: Path) -> Files:
    """A file or a folder, under its own name."""
    names = [f"{path.name}/{name}" for name in walk(path)] if path.is_dir() else [path.name]
    if sum((path.parent / name).stat().st_size for name in names) > MAX_BYTES:
        raise UsageError(f"{path} is larger than {MAX_BYTES >> 30} GiB. Import a copy of the source without it.")
    return {name: (path.parent / name).read_bytes() for name in names}


def mentions(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-])", text))


def _is_opened(code: str, name: str) -> bool:
    """Whether it stands in a string, as a path or the start of one."""
    return bool(re.search(rf"""["'/\\ ]{re.escape(name)}["'/\\]""", code))


def _is_written(code: str, name: str) -> bool:
    """Whether it is left from a run, so that providing it would do a student's work."""
    return bool(re.search(rf"""\.(savefig|savez?|savetxt|to_[a-z]+)\(\s*["']{re.escape(name)}["']""", code))


def with_surroundings(draft: Draft, folder: Path, code: str, text: str, listed: Collection[str] | None = None) -> Draft:
    """Add what the source's `code` uses from its folder, and what its `text` shows.

    Nothing else is taken, since a folder may hold solutions. `listed` are the files that the source names itself.
    """
    own = draft.spec["files"]
    entries = [path for path in sorted(folder.iterdir()) if not path.name.startswith((".", "__"))]
    entries = [path for path in entries if path.name not in (*own, *_OF_OTHER_GRADERS) and path.suffix != ".ipynb"]
    named = {Path(name).parts[0] for name in listed or ()}
    helpers = _helpers(entries, code, named)
    code = "\n".join([code, *(data.decode(errors="replace") for data in helpers.values())])
    files, provided, left = draft.files | under("starter", helpers), [], []
    for path in entries:
        if path.name in {name.partition("/")[0] for name in helpers}:
            continue
        if path.name not in named and _is_written(code, path.name):
            left.append(path.name)
        elif path.name in named or _is_opened(code, path.name) or (listed is None and path.suffix.lower() in _DATA):
            data = under("provided", read_entry(path))
            files |= data
            provided += [f"provided/{path.name}"] * bool(data)
        elif mentions(text, path.name) and not path.name.endswith((".zip", ".py")):
            files |= under("starter", read_entry(path))
        else:
            left.append(path.name)
    spec = draft.spec | {"packages": packages_for([code], [*own, *helpers, *named]), "provided": provided}
    notes = [f"It does not read these, so they were left: {listing(left)}."] * bool(left)
    if absent := [name for name in listed or () if not (folder / name).exists()]:
        notes.append(f"It lists files that are not there: {listing(absent)}.")
    return draft._replace(spec=spec, files=files, notes=[*draft.notes, *notes])


def _helpers(entries: list[Path], code: str, named: set[str]) -> Files:
    """The Python files and packages that it imports or runs, and those that they import."""
    found: Files = {}
    while True:
        wanted = imported([code, *(data.decode(errors="replace") for data in found.values())])
        more: Files = {}
        for path in entries:
            is_module = path.suffix == ".py" or (path.is_dir() and any(path.glob("*.py")))
            if is_module and (path.stem in wanted or path.name in named or (path.suffix and mentions(code, path.name))):
                more |= read_entry(path)
        if more.keys() == found.keys():
            return found
        found = more
