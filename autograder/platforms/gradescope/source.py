"""The source of a Gradescope autograder, with a unittest suite, as an assignment."""

import re
from pathlib import Path

from ...assignment.layout import role_of
from ...errors import UsageError
from ...formats.files import Files, under, walk
from ...submission.match import listing
from ..importing.beside import read_files
from ..importing.draft import Draft
from ..importing.naming import named_by
from ..importing.packages import imported, packages_for

SCRIPT = "run_autograder"

_COPIED = re.compile(r"""/autograder/submission/([\w./-]*\w\.\w+)""")
_CHECKED = re.compile(r"check_submitted_files\(\s*\[([^\]]*)\]")
_VISIBILITY = re.compile(r"""(?<!stdout_)visibility *= *["'](hidden|after_due_date|after_published)["']""")
_REPLACED = re.compile(
    r"run_autograder|run_tests\.py|setup\.sh|requirements\.txt|Pipfile.*|make_autograder\.sh|.*\.(zip|md)"
)
_TEST_FILE = re.compile(r"(.*/)?(test[^/]*|[^/]*_tests?)\.py")
_RIGHT = re.compile(r"solution|reference|answer|(?<!in)correct", re.I)
_PLAIN_STEP = re.compile(r"\s*($|#|cp |cd |set |mkdir |python[\d.]* )")


def read(folder: Path) -> Draft:
    files = read_files(folder, list(walk(folder)))
    text = {name: data.decode(errors="replace") for name, data in files.items()}
    suites = _suites(text)
    tests = "\n".join(code for name, code in text.items() if name.partition("/")[0] in suites and name.endswith(".py"))
    wanted = _submitted(text, tests)
    if not suites or not wanted:
        lack = "which files students submit" if suites else "where its unittest suite is"
        raise UsageError(f"{folder}: there is no telling {lack}. Write the spec by hand: see docs/pytest.md.")
    solutions = sorted({name.removesuffix(wanted[0]) for name in files if f"/{name}".endswith(f"/{wanted[0]}")})
    kept, notes = _solutions(files, solutions, wanted)
    rest = {name: data for name, data in files.items() if name not in wanted and not _REPLACED.fullmatch(name)}
    moved = [top for top in solutions if top and top.partition("/")[0] not in imported([tests])]
    rest = {name: data for name, data in rest.items() if not name.startswith(tuple(moved))}
    if clashing := sorted({name.partition("/")[0] for name in rest if role_of(name) != "material"}):
        notes.append(f"These names mean something else in an assignment, so they were left: {listing(clashing)}.")
    rest = {name: data for name, data in rest.items() if role_of(name) == "material"}

    code = "\n".join(data.decode(errors="replace") for name, data in kept.items() if name.startswith("reference/"))
    used = {name.partition("/")[0] for name in named_by(code, rest, whole_folders=True)}
    provided = sorted(name for name in used - set(suites) if not _RIGHT.search(name))
    spec = {
        "files": wanted,
        "packages": packages_for([code, tests], [*wanted, *rest, *(name.rpartition("/")[2] for name in rest)]),
        "provided": provided,
        "questions": [{"id": "tests", "tests": [{"name": name, "pytest": name} for name in suites]}],
    }
    if found := _VISIBILITY.search(text.get("run_tests.py", "")):
        spec["visibility"] = found[1]
    if not wanted[0].endswith(".py"):
        notes.append(f"Its suite starts {wanted[0]} itself. `program` tests would give better reports.")
    if steps := [line.strip() for line in text[SCRIPT].splitlines() if not _PLAIN_STEP.match(line)]:
        notes.append(f"These steps of {SCRIPT} were not carried over: {'; '.join(steps[:10])}.")
    return Draft("a Gradescope autograder", spec, rest | kept, notes)


def _suites(text: dict[str, str]) -> list[str]:
    """The files and folders at the top that hold tests. A folder wins, since the runner discovers its tests there."""
    found = [name for name, code in text.items() if _TEST_FILE.fullmatch(name) and "def test" in code]
    return sorted({name.partition("/")[0] for name in found if "/" in name} or found)


def _submitted(text: dict[str, str], tests: str) -> list[str]:
    named = _COPIED.findall(text[SCRIPT] + tests)
    named += [name for names in _CHECKED.findall(tests) for name in re.findall(r"""["']([^"']+)["']""", names)]
    solved = [name.partition("/")[2] for name in text if name.startswith("solution")]
    by_import = [name for name in solved if name.removesuffix(".py") in imported([tests])]
    return list(dict.fromkeys(named or by_import))


def _solutions(files: Files, places: list[str], wanted: list[str]) -> tuple[Files, list[str]]:
    """The reference and the mistakes. `places` are the folders that hold the first wanted file."""
    right = [place for place in places if _RIGHT.search(place)]
    reference = right[0] if right else ""
    kept: Files = {}
    notes = []
    for place in places:
        own = {name.removeprefix(place): data for name, data in files.items() if name.startswith(place)}
        own = own if place else {name: files[name] for name in wanted if name in files}
        if place == reference:
            kept |= under("reference", own)
        elif re.search(r"incorrect|wrong|incomplete|bug", place, re.I):
            kept |= under(f"mistakes/{place.strip('/').replace('/', '_')}", own)
        elif re.search(r"starter|skeleton|template", place, re.I):
            kept |= under("starter", own)
        else:
            notes.append(f"{place}{wanted[0]} was left, since there is no telling whether it is right.")
    return kept, notes
