"""A package as a whole: whether it can be taken over, its name and its limits."""

import math
import re
from pathlib import Path
from typing import Any

from ...errors import UsageError
from ..importing.draft import Draft
from .cases import read_tests
from .contents import Contents, words
from .submissions import read_solutions
from .validator import number

_USUAL_MEMORY = 2048  # MiB, which the format gives as typical
_OUR_LANGUAGES = ("c", "cpp", "java", "javascript", "python3")
_REFUSED = {
    "interactive": "it is interactive, and needs its own checker to talk to the program",
    "multi-pass": "it has several passes, and needs its own checker between them",
    "submit-answer": "solvers hand in answers, not a program",
    "custom": "it needs its own checker, since comparing with its .ans files would fail right answers",
}


def is_package(folder: Path) -> bool:
    return (folder / "problem.yaml").is_file() or (
        (folder / "data/secret").is_dir() and (folder / "submissions").is_dir()
    )


def read(folder: Path) -> Draft:
    """Raises UsageError."""
    contents = Contents(folder)
    problem = contents.settings("problem.yaml")
    kinds = [*words(problem.get("type")), *words(problem.get("validation"))]
    _refuse_if_needed(contents, problem, kinds)
    tests, data = read_tests(contents, words(problem.get("validator_flags")))
    solutions, notes = read_solutions(contents)
    included = {name: contents.read(name) for name in contents.under("include/default")}

    spec: dict[str, Any] = {"files": ["*"], "limits": _limits(contents, problem), "cflags": "-O2"}
    if title := _title(problem.get("name")):
        spec["title"] = title
    if included:
        spec["provided"] = sorted({"/".join(name.split("/")[:3]) for name in included})
    spec["questions"] = [{"id": "problem", "title": title or "Problem", "tests": tests}]
    if "scoring" in kinds:
        notes.append("The package's scores are not carried over: each case is passed or failed, for one point.")
    else:
        notes.append("Each case is worth one point. For a contest's verdict, give the question `all_or_nothing: true`.")
    if words(problem.get("languages")) not in ([], ["all"]):
        notes.append("The package allows only some languages, and the assignment allows all. Change `files` to suit.")
    return Draft("a problem package", spec, data | solutions | included, notes, is_timed=True)


def _refuse_if_needed(contents: Contents, problem: dict[str, Any], kinds: list[str]) -> None:
    is_legacy = str(problem.get("problem_format_version", "legacy")).startswith("legacy")
    places = ["output_validator"] if is_legacy and problem else ["output_validator", "output_validators"]
    if any(any(contents.under(place)) for place in places):  # a legacy package says so with `validation`
        kinds = [*kinds, "custom"]
    reasons = [reason for kind, reason in _REFUSED.items() if kind in kinds]
    for language in _OUR_LANGUAGES:
        if any(contents.under(f"include/{language}")):
            reasons.append(f"include/{language} adds code to the submissions in one language")
    if reasons:
        raise UsageError(f"This problem package cannot be imported: {reasons[0]}.")


def _title(name: object) -> str:
    if isinstance(name, dict):
        name = name.get("en") or next(iter(name.values()), "")
    return name if isinstance(name, str) else ""


def _limits(contents: Contents, problem: dict[str, Any]) -> dict[str, float]:
    given = problem.get("limits") or {}
    if not isinstance(given, dict):
        raise UsageError("In problem.yaml, `limits` must hold keys and values.")
    given = {"memory": _USUAL_MEMORY, "time_limit": _time_beside(contents)} | {k: v for k, v in given.items() if v}
    limits: dict[str, float] = {}
    for theirs, ours in (
        ("time_limit", "time"),
        ("memory", "memory"),
        ("output", "output"),
        ("compilation_time", "prepare"),
    ):
        if given.get(theirs):
            value = number(given[theirs], f"The limit `{theirs}`")
            limits[ours] = value if ours == "time" and not value.is_integer() else math.ceil(value)
    return limits


def _time_beside(contents: Contents) -> str:
    """The legacy format has no key for it, so judges keep it in files of their own."""
    if contents.path(".timelimit").is_file():
        return contents.read(".timelimit").decode("utf-8-sig", "replace").strip()
    if contents.path("domjudge-problem.ini").is_file():
        text = contents.read("domjudge-problem.ini").decode("utf-8-sig", "replace")
        if found := re.search(r"^\s*timelimit\s*=\s*['\"]?([^'\"\s]*)", text, re.M):
            return found[1]
    return ""
