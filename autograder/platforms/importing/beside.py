"""What lies beside a source: its data and its helpers, and who may have each."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from ...errors import UsageError
from ...formats.files import Files, under, walk
from ...submission.match import listing
from .draft import Draft
from .naming import is_within, is_written, mentions, named_by
from .packages import imported, packages_for

MAX_BYTES = 2 << 30

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
_OF_OTHER_GRADERS = ("tests", "dist", "submissions", "otter_config.json", "requirements.txt", "meta.json")


def read_files(folder: Path, names: Collection[str]) -> Files:
    if sum((folder / name).stat().st_size for name in names) > MAX_BYTES:
        raise UsageError(f"{folder} holds more than {MAX_BYTES >> 30} GiB. Import a copy with less of its data.")
    return {name: (folder / name).read_bytes() for name in sorted(names)}


def with_surroundings(
    draft: Draft, folder: Path, code: str, text: str, public: Collection[str] = (), private: Collection[str] = ()
) -> Draft:
    """Add what the source uses from its folder. Nothing else is taken, since a folder may hold solutions.

    `code` is the work's own, and `text` what students read. The source may list `public` and `private` files itself.
    """
    own, questions = draft.spec["files"], draft.spec["questions"]
    names = [name for name in walk(folder) if not is_within(name, [*own, *_OF_OTHER_GRADERS])]
    names = [name for name in names if not name.endswith(".ipynb")]
    tests = [(test, _code_of(question, test)) for question in questions for test in question["tests"]]
    shown = [source for test, source in tests if "visibility" not in test]
    hidden = [source for test, source in tests if "visibility" in test]

    def used(sources: list[str], listed: Collection[str]) -> set[str]:
        return _used(folder, names, sources, listed, whole_folders=not public and not private)

    kept_back = {name for name in names if is_within(name, private)}
    told_of = {name for name in names if not name.endswith(".py") and mentions(text, name.rpartition("/")[2])}
    told_of -= {name for name in told_of if is_written(code, name)}
    pictures = {name for name in told_of if name.lower().endswith(_PICTURES)}
    of_work = (used([code], public) | told_of - pictures) - kept_back  # opening a file may be the student's task
    starter = {name for name in of_work if name.endswith(".py") and own[0].endswith(".ipynb")}  # it may hold answers
    provided = (of_work | used(shown, ())) - kept_back - starter
    secret = used(hidden, private) - provided - starter if hidden else set()
    starter |= pictures - provided - secret - kept_back
    parts = {"starter": starter, "provided": provided, "hidden": secret}
    files = dict(draft.files)
    for part, taken in parts.items():
        files |= under(part, read_files(folder, taken))
    for test, _ in tests:
        test.update({"provided": _tops("hidden", secret)} if secret and "visibility" in test else {})

    helpers = [data.decode(errors="replace") for name, data in files.items() if name.endswith(".py")]
    packages = packages_for([code, *shown, *hidden, *helpers, draft.spec.get("before_each_cell", "")], [*own, *names])
    called = imported([*shown, *hidden]) | {
        word for word in imported([code]) if f"{word}." in "\n".join([*shown, *hidden])
    }
    notes = {
        "It does not read these, so they were left": set(names) - starter - provided - secret,
        "Students' code can read these during a hidden test": secret,
        "Tests call these, and a student's own copy wins. Unless they hold answers, provide them": {
            name for name in starter if name.removesuffix(".py") in called
        },
        "It lists files that are not there": {name for name in (*public, *private) if not (folder / name).exists()},
    }
    said = [f"{words}: {listing(list(which))}." for words, which in notes.items() if which]
    spec = draft.spec | {"packages": packages, "provided": _tops("provided", provided)}
    return draft._replace(spec=spec, files=files, notes=[*draft.notes, *said])


def _tops(part: str, names: set[str]) -> list[str]:
    return sorted({f"{part}/{name.partition('/')[0]}" for name in names})


def _code_of(question: dict[str, Any], test: dict[str, Any]) -> str:
    check = test.get("doctest") or test.get("asserts") or ""
    code = check if isinstance(check, str) else check.get("transcript") or check["code"]
    return "\n".join([question.get("setup", ""), test.get("setup", ""), code])


def _used(folder: Path, names: list[str], sources: list[str], listed: Collection[str], whole_folders: bool) -> set[str]:
    """The files that are listed or that this code names, and those that the modules among them name."""
    found = {name for name in names if is_within(name, listed)}
    while True:
        modules = read_files(folder, [name for name in found if name.endswith(".py")])
        code = "\n".join([*sources, *(data.decode(errors="replace") for data in modules.values())])
        more = named_by(code, names, whole_folders) - found
        if not more:
            return found
        found |= more
