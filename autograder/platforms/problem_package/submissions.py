"""A package's own solutions, as the reference, `solutions/` and `mistakes/`."""

import ast
import posixpath
import re
import warnings
from typing import NamedTuple

from ...formats.files import Files
from .contents import Contents

_ENDINGS = (".cpp", ".cc", ".cxx", ".c++", ".C", ".c", ".py", ".java", ".js")  # the first makes the best reference
_FAILING = ("wrong_answer", "time_limit_exceeded", "run_time_error", "partially_accepted", "rejected", "brute_force")


class Solution(NamedTuple):
    verdict: str  # the folder under submissions/
    name: str  # of its file or folder there
    file: str
    source: bytes


def read_solutions(contents: Contents) -> tuple[Files, list[str]]:
    """The assignment's files, and notes on what is left out."""
    entries: dict[tuple[str, str], list[str]] = {}
    for path in contents.under("submissions"):
        if len(parts := path.split("/")) > 2:
            entries.setdefault((parts[1], parts[2]), []).append(path)
    solutions, skipped = list[Solution](), dict[str, list[str]]()
    for (verdict, name), paths in entries.items():
        source = contents.read(paths[0])
        file = re.sub(r"\.py3$", ".py", posixpath.basename(paths[0]))
        if reason := _obstacle(verdict, file, source, len(paths)):
            skipped.setdefault(reason, []).append(f"{verdict}/{name}")
        else:
            solutions.append(Solution(verdict, name, file, source))
    notes = [f"Skipped, as {reason}: {', '.join(names)}." for reason, names in skipped.items()]

    accepted = [solution for solution in solutions if solution.verdict == "accepted"]
    if not accepted:
        notes.append("No accepted solution could be taken over. Put one in reference/.")
    reference = min(accepted, key=lambda solution: _ENDINGS.index(_ending(solution.file)), default=None)
    return {f"{_place(solution, reference)}/{solution.file}": solution.source for solution in solutions}, notes


def _place(solution: Solution, reference: Solution | None) -> str:
    if solution is reference:
        return "reference"
    name = solution.name.lstrip("_")
    return f"solutions/{name}" if solution.verdict == "accepted" else f"mistakes/{solution.verdict}-{name}"


def _ending(file: str) -> str:
    return posixpath.splitext(file)[1]


def _obstacle(verdict: str, file: str, source: bytes, files: int) -> str:
    if _ending(file) not in _ENDINGS or (file.endswith(".py") and _is_python_2(source)):
        return "they are in other languages"
    if files > 1:
        return "they have several files"
    if verdict not in ("accepted", *_FAILING):
        return "their folder does not say whether they pass"
    return ""


def _is_python_2(source: bytes) -> bool:
    if re.match(rb"#!.*python2", source) or (b"raw_input(" in source and not re.search(rb"raw_input *=", source)):
        return True
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return bool(re.search(rb"^\s*print [^(]", source, re.M))
    return False
