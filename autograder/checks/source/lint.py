"""Runs the course's linter behind the wall, and counts what it finds."""

import os
import re
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from importlib import util
from pathlib import PurePosixPath
from typing import Any

from ...errors import GraderError
from ...formats.files import Files
from ...languages import toolchain
from ...languages.failure import StudentError
from ...languages.inside import building
from ...languages.python.source import python_of
from ...languages.student import Student
from ...sandbox.runtime import Runtime
from ...values.text import cut
from ..base import Remark
from ..suite.processes import libraries
from .reading import place, tool

MOST_SHOWN = 30
_ENVIRONMENT = {"RUFF_NO_CACHE": "true", "RUFF_OUTPUT_FORMAT": "concise", "RAYON_NUM_THREADS": "1", "NO_COLOR": "1"}
_ENVIRONMENT |= {"PYTHONUTF8": "1", "PYTHONHASHSEED": "0"}
# What ruff, flake8 and pylint find in any notebook that is read as a script: a cell's last value, imports in a later
# cell, blank lines between cells, and IPython's own names.
_OF_CELLS = re.compile(r" (B018|E30[235]|E402|W391|W0104|C0413)\b| (F821|E0602)\b.*[`'](display|get_ipython)[`']")


def findings(student: Student, line: str, pattern: str, files: list[str], provided: Files) -> tuple[int, list[str]]:
    """How many there are, and the first. Only the course's own settings lie beside the files."""
    names = {_linted_name(file): file for file in files}
    laid = {name: _linted_text(file, student.code.files[file]) for name, file in names.items()}
    words = _without_silencing(shlex.split(line))
    program = _program(words[0])
    installed = libraries(student.wall.secrets)
    readable = (program, *toolchain.installation(program), *installed)
    runtime = Runtime(readable, installed, tuple(_ENVIRONMENT.items()), building.set_up)
    try:
        with tool(student, runtime, provided | laid) as process:
            printed, status = process.language.run_tool(process, [program, *words[1:], *names])
    except StudentError as error:
        if error.failure.kind == "not run":
            raise
        raise GraderError(f"The linter `{line}` did not finish: {error.failure.message}") from None
    located = re.compile(rf"^(?:\S*/)??({'|'.join(map(re.escape, names))}):(\d{{1,9}})\b(?::\d+\b)?:? *")
    is_finding = re.compile(pattern).search if pattern else located.match
    found = [text for text in (text[:300] for text in printed.splitlines()) if is_finding(text)]
    if status and not found:
        raise GraderError(f"The linter `{line}` failed, and named no line: {cut(printed.strip(), 1000)}")
    from_cells = {name for name, file in names.items() if name != file}
    found = [
        text for text in found if not ((at := located.match(text)) and at[1] in from_cells and _OF_CELLS.search(text))
    ]
    shown = [
        located.sub(lambda at: f"{place(student, names[at[1]], int(at[2]))}: ", text) for text in found[:MOST_SHOWN]
    ]
    return len(found), shown


def not_exported(line: str, spec: Any) -> Iterator[Remark]:
    """What the spec lacks for a Gradescope bundle to install the linter."""
    name, *rest = shlex.split(line)
    if name in ("python", "python3") and rest[:1] == ["-m"] and rest[1:]:
        name = rest[1].partition(".")[0]
    if name in ("python", "python3", "sh", "bash", *spec.packages, *spec.system_packages, *sys.stdlib_module_names):
        return
    if name.isidentifier() and util.find_spec(name):
        yield Remark("warn", f"a Gradescope bundle would not install the linter. Add {name} to `packages`")
    elif not spec.system_packages:
        yield Remark("note", f"a Gradescope bundle would not install {name}. Add its package to `system_packages`")


def _program(name: str) -> str:
    """The grader's own environment comes first, whether or not it is activated."""
    if name in ("python", "python3"):
        return sys.executable
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)])
    if not (found := shutil.which(name, path=path)):
        raise GraderError(
            f"The linter {name} is not installed. For Gradescope, add it to `packages` or `system_packages`."
            f" If it is a script, write `python {name}` or `sh {name}`"
        )
    return os.path.abspath(found)


def _without_silencing(words: list[str]) -> list[str]:
    """A comment of the student's must not turn a rule off."""
    if words == ["ruff"]:
        words = ["ruff", "check"]
    start = [PurePosixPath(word).name for word in words[:4]]
    option = "--ignore-noqa" if {"ruff", "check"} <= set(start) else "--disable-noqa" if "flake8" in start else ""
    return [*words, option] if option and option not in words else words


def _linted_name(file: str) -> str:
    return file.removesuffix(".ipynb") + ".py" if file.endswith(".ipynb") else file


def _linted_text(file: str, data: bytes) -> bytes:
    return python_of(file, data) if file.endswith(".ipynb") else data
