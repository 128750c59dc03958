"""In the worker: hands a submission's text to a process in which none of it is run."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import Any

from ...formats import notebooks
from ...formats.files import Files
from ...languages.base import Language
from ...languages.connection import Code
from ...languages.failure import Failure, StudentError
from ...languages.preparation import Preparation
from ...languages.python.source import is_script_of_notebook, notebook_for, place_of, python_of
from ...languages.student import Student
from ...sandbox.limits import Limits
from ...sandbox.runtime import Runtime
from .inside import uses

MOST_SOURCE = 1 << 20  # bytes of Python in all
PYTHON = (".py", notebooks.ENDING)
_LIMITS = Limits(time=30, memory=2048)  # the work is ours or the linter's, so a test's own limits do not fit it
_WRITES = re.compile(r"\s*%%(?:writefile|file) +([\w/]+\.py) *\n")
_IMPORT = re.compile(rb"\b(?:import|from)[ \t(](?:[^\n()]|\([^()]{0,2000}\)){0,300}")


class _Tool(Language):
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    def runtime(self, code: Code) -> Runtime:
        return self._runtime


@contextmanager
def tool(student: Student, runtime: Runtime, files: Files) -> Iterator[Student]:
    """A process of its own among these files, which has nothing of the submission on its path."""
    with Preparation(student.wall, _Tool(runtime), Code(files, [])) as preparation:
        process = Student(preparation, _LIMITS, student.deadline)
        try:
            process.start_unprepared()
            yield process
        finally:
            process.stop()


def as_handed_in(file: str, files: Mapping[str, bytes]) -> str:
    """The file, or the notebook that stands for it. Raises StudentError if it cannot be read, and so breaks no rule."""
    if file not in files:
        raise StudentError(Failure("missing", f"{file} is missing from your submission."))
    if is_script_of_notebook(file, files):
        file = notebook_for(file)
    try:
        if file.endswith(notebooks.ENDING):
            notebooks.cells(files[file])
    except notebooks.Damaged as damage:
        raise StudentError(Failure("exception", f"{file} {damage}.")) from None
    return file


def place(student: Student, file: str, line: int) -> str:
    return place_of(file, student.code.files.get(file, b""), line)


def read(student: Student, own: Files, files: list[str], function: str, rules: list[str], helpers: bool) -> Any:
    """What `uses.find` gives, with each place as its name and its line of code."""
    sources = _sources(own | _written_by_cells(own, files), files)
    if sources is None:
        return ["too much"]
    try:
        with tool(student, Runtime(set_up=uses.set_up), {}) as process:
            answer = process.call(uses.find, sources, files, function, rules, helpers)
    except StudentError as error:
        if error.failure.kind == "not run":
            raise
        student.lasting = False
        return ["too much"]
    lines = {file: source.splitlines() for file, source in sources.items()}

    def shown(file: str, line: int) -> list[str]:
        text = b"".join(lines[file][line - 1 : line]).strip()[:120]
        return [place(student, file, line), text.decode(errors="replace")]

    match answer:
        case ["invalid", file, line, problem]:
            where, text = shown(file, line)
            raise StudentError(Failure("exception", f"Your code could not be read at {where}: {problem}.", text))
        case ["found", found]:
            for places in (places for by_kind in found.values() for places in by_kind.values()):
                places[:] = [shown(*at) for at in places]
    return answer


def _written_by_cells(own: Files, files: list[str]) -> Files:
    """The modules that these notebooks make with `%%writefile`."""
    cells = (cell for name in files if name.endswith(notebooks.ENDING) for cell in notebooks.cells(own[name]))
    starts = ((cell.source, _WRITES.match(cell.source)) for cell in cells if cell.number)
    return {start[1]: source[start.end() :].encode(errors="replace") for source, start in starts if start}


def _sources(own: Files, files: list[str]) -> Files | None:
    """These files, and those of the student's that they may import. None if that is too much."""
    by_word: dict[bytes, list[str]] = {}
    for path in (PurePosixPath(name) for name in own if name.endswith(".py")):
        word = path.parent.name if path.stem == "__init__" else path.stem
        by_word.setdefault(word.encode(errors="replace"), []).append(str(path))
    found, waiting, size = {}, list(files), 0
    for name in waiting:
        found[name] = python_of(name, own[name])
        size += len(found[name])
        if size > MOST_SOURCE:
            return None
        for word in re.findall(rb"[\w\x80-\xff]+", b" ".join(_IMPORT.findall(found[name]))):
            waiting += [other for other in by_word.pop(word, ()) if other not in files]
    return found
