"""What lies beside a source: its data and its helpers."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from ...errors import UsageError
from ...formats.files import Files, under, walk
from ...submission.match import listing
from .draft import Draft
from .packages import imported, packages_for

MAX_BYTES = 2 << 30

_DATA = (".csv", ".tsv", ".json", ".npy", ".npz", ".parquet", ".xlsx", ".db", ".sqlite", ".mat", ".pkl", ".h5")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
_OF_OTHER_GRADERS = ("tests", "dist", "submissions", "otter_config.json", "requirements.txt", "meta.json")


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


def with_surroundings(
    draft: Draft, folder: Path, code: str, text: str, public: Collection[str] = (), private: Collection[str] = ()
) -> Draft:
    """Add what the source uses from its folder. Nothing else is taken, since a folder may hold solutions.

    `code` is the work's own, and `text` what students read. The source may list `public` and `private` files itself.
    """
    own, questions = draft.spec["files"], draft.spec["questions"]
    entries = [path for path in sorted(folder.iterdir()) if not path.name.startswith((".", "__"))]
    entries = [path for path in entries if path.name not in (*own, *_OF_OTHER_GRADERS) and path.suffix != ".ipynb"]
    tests = [(test, _code_of(question, test)) for question in questions for test in question["tests"]]
    shown = [source for test, source in tests if "visibility" not in test]
    hidden = [source for test, source in tests if "visibility" in test]
    of_work = _used(entries, [code], public)
    of_shown = _used(entries, shown, ())
    of_hidden = _used(entries, hidden, private) if hidden else {}

    files, provided, secret, left = dict(draft.files), [], [], []
    for path in entries:
        if path in of_work and _is_module(path) and own[0].endswith(".ipynb"):
            files |= under("starter", of_work[path])  # some courses keep the answers there
        elif data := of_work.get(path) or of_shown.get(path):
            files |= under("provided", data)
            provided.append(f"provided/{path.name}")
        elif data := of_hidden.get(path):
            files |= under("hidden", data)
            secret.append(f"hidden/{path.name}")
        elif mentions(text, path.name) and _has_only_pictures(path):
            files |= under("starter", read_entry(path))
        else:
            left.append(path.name)
    for test, _ in tests:
        test.update({"provided": secret} if secret and "visibility" in test else {})

    taken = of_work | of_shown | of_hidden
    everything = [code, *shown, *hidden, *_python_in(taken), draft.spec.get("before_each_cell", "")]
    packages = packages_for(everything, [*own, *(path.name for path in entries)])
    notes = [f"It does not read these, so they were left: {listing(left)}."] * bool(left)
    notes += [f"Students' code can read these during a hidden test: {listing(secret)}."] * bool(secret)
    if absent := [name for name in (*public, *private) if not (folder / name).exists()]:
        notes.append(f"It lists files that are not there: {listing(absent)}.")
    spec = draft.spec | {"packages": packages, "provided": provided}
    return draft._replace(spec=spec, files=files, notes=[*draft.notes, *notes])


def _code_of(question: dict[str, Any], test: dict[str, Any]) -> str:
    check = test.get("doctest") or test.get("asserts") or ""
    code = check if isinstance(check, str) else check.get("transcript") or check["code"]
    return "\n".join([question.get("setup", ""), test.get("setup", ""), code])


def _is_module(path: Path) -> bool:
    return path.suffix == ".py" or (path.is_dir() and any(path.glob("*.py")))


def _has_only_pictures(path: Path) -> bool:
    return all(name.lower().endswith(_PICTURES) for name in (walk(path) if path.is_dir() else [path.name]))


def _python_in(found: dict[Path, Files]) -> list[str]:
    return [
        data.decode(errors="replace")
        for files in found.values()
        for name, data in files.items()
        if name.endswith(".py")
    ]


def _used(entries: list[Path], sources: list[str], listed: Collection[str]) -> dict[Path, Files]:
    """The files and folders that are listed or that this code names, and those that the modules among them name."""
    found = {path: read_entry(path) for path in entries if path.name in {Path(name).parts[0] for name in listed}}
    while True:
        code = "\n".join([*sources, *_python_in(found)])
        modules = imported([code])
        more = [path for path in entries if path not in found and _is_named(path, code, modules)]
        if not more:
            return found
        found |= {path: read_entry(path) for path in more}


def _is_named(path: Path, code: str, modules: set[str]) -> bool:
    if _is_module(path) and path.stem in modules:
        return True
    if path.suffix == ".py":
        return mentions(code, path.name)
    in_parts = path.suffix.lower() in _DATA and _is_opened(code, path.stem) and path.suffix in code
    return (in_parts or _is_opened(code, path.name)) and not _is_written(code, path.name)
