"""Jupyter notebooks as students and staff save them."""

import ast
import functools
import json
import re
import warnings
from typing import Any, NamedTuple

ENDING = ".ipynb"
MAX_BYTES, MAX_ITEMS = 64 << 20, 5_000_000  # of the file, whose saved outputs are most of it
MAX_CELLS, MAX_CODE = 5_000, 1 << 20

_CHECK = re.compile(
    r"""^[^#\n]{0,200}?(?:\.check\(\s*["']([^"'\n]+)["']|selfcheck(?:\.py)? +(?:-q|--question)[ =]+([\w.-]+))""", re.M
)
_CHECK_OF_OTTER = "grader.check("
_TIMED = re.compile(r"^([ \t]*)%time(?:it)? ", re.M)
_MAGIC = re.compile(r"^([ \t]*)((?:[%!?]|[\w.]+\?|\w+ *= *[%!]).*)$", re.M)
_PYTHON_CELL_MAGICS = ("%%time", "%%capture", "%%prun")


class Damaged(ValueError):
    """The rest of a sentence that starts with the file's name."""


class Cell(NamedTuple):
    kind: str  # code, markdown or raw
    source: str
    number: int  # as Jupyter numbers code when all is run afresh; 0 for a cell that does not run
    labels: frozenset[str]  # by which a spec can name it: its tags and ids, and the questions that it checks
    is_test: bool  # a copy of one of nbgrader's test cells
    locked_as: str  # nbgrader's id for code that students are not to change
    is_restored: bool = False  # whether a student did change it


def document(data: bytes) -> dict[str, Any]:
    """The whole notebook in format 4, with each source as one text. Raises Damaged."""
    if len(data) > MAX_BYTES or sum(map(data.count, (b",", b"[", b"{"))) > MAX_ITEMS:
        raise Damaged(
            f"is larger than {MAX_BYTES >> 20} MiB, or has millions of outputs. Clear them, and save it again"
        )
    try:
        notebook = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise Damaged(_why_not_json(data, error)) from None
    if isinstance(notebook, dict) and "worksheets" in notebook:
        notebook = _upgraded(notebook)
    found = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(found, list) or not all(isinstance(cell, dict) for cell in found):
        raise Damaged("is not a notebook: it has no cells")
    if len(found) > MAX_CELLS:
        raise Damaged(f"has more than {MAX_CELLS:,} cells")
    notebook["metadata"] = mapping(notebook, "metadata")
    for cell in found:
        cell["source"], cell["metadata"] = text(cell.get("source")), mapping(cell, "metadata")
    return notebook  # type: ignore[no-any-return]


def mapping(part: dict[str, Any], key: str) -> dict[str, Any]:
    value = part.get(key)
    return value if isinstance(value, dict) else {}


def text(source: object) -> str:
    """A notebook keeps text whole, or as a list of lines."""
    lines = source if isinstance(source, list) else [source]
    whole = "".join(line for line in lines if isinstance(line, str))
    return whole.replace("\r\n", "\n").encode(errors="replace").decode()


def _why_not_json(data: bytes, error: Exception) -> str:
    start = data[:200].lstrip().lower()
    if not start:
        return "is empty"
    if start.startswith((b"<!doctype", b"<html", b"%pdf")):
        return "is a web page or a PDF, not a notebook. Download the notebook itself, as .ipynb"
    if b"\n<<<<<<< " in data:
        return "holds a merge conflict, marked by <<<<<<<. Resolve it, and see that Jupyter opens the file"
    place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
    return f"is damaged{place}, so that Jupyter could not open it either. Save it again from Jupyter"


def _upgraded(notebook: dict[str, Any]) -> Any:
    import nbformat

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return nbformat.convert(nbformat.reader.reads(json.dumps(notebook)), 4)  # type: ignore[no-untyped-call]
    except Exception:
        raise Damaged("is in an old format, and damaged. Save it again from Jupyter") from None


@functools.lru_cache(maxsize=4)
def cells(data: bytes) -> list[Cell]:
    """Raises Damaged. Saved outputs are never read."""
    notebook, found, count = document(data), [], 0
    language = mapping(notebook["metadata"], "kernelspec").get("language")
    if isinstance(language, str) and language.lower() in ("r", "julia", "scala", "java", "octave", "matlab"):
        raise Damaged(f"is a notebook for {language}. Only those for Python can be run")
    for_otter = any(_CHECK_OF_OTTER in cell["source"] for cell in notebook["cells"])  # whose nbgrader ids are stale
    for cell in notebook["cells"]:
        kind, source, metadata = str(cell.get("cell_type")), cell["source"], cell["metadata"]
        tags, nbgrader = _words(metadata.get("tags")), mapping(metadata, "nbgrader")
        runs = kind == "code" and bool(source.strip()) and "otter_ignore" not in tags
        count += runs
        labels = [*tags, *_words([cell.get("id"), metadata.get("id"), nbgrader.get("grade_id")])]
        labels += _words(mapping(metadata, "otter").get("tests"))
        labels += [called or run for called, run in _CHECK.findall(source)] if runs else []
        is_given = kind == "code" and not nbgrader.get("solution") and not _CHECK.search(source) and not for_otter
        is_test = is_given and bool(nbgrader.get("grade"))
        locked_as = str(nbgrader.get("grade_id", "")) if is_test or (is_given and nbgrader.get("locked")) else ""
        found.append(Cell(kind, source, count * runs, frozenset(labels), is_test, locked_as))
    if sum(len(cell.source) for cell in found if cell.number) > MAX_CODE:
        raise Damaged(f"has more than {MAX_CODE >> 20} MiB of code")
    return found


def _words(value: object) -> list[str]:
    return [word for word in value if isinstance(word, str)] if isinstance(value, list) else []


def find(among: list[Cell], label: str) -> int | None:
    """The position of the last cell with this label."""
    return next((at for at in reversed(range(len(among))) if label in among[at].labels), None)


def plain_python(source: str) -> str:
    """A cell's code, line for line, with what only IPython understands as comments."""
    python = as_python(source)
    if python is not None:
        return python
    return "\n".join(f"# {line}" for line in source.replace("\0", "").replace("\r", " ").split("\n"))


def as_python(source: str) -> str | None:
    """None for a cell in another language, or with a syntax error."""
    magic = source.lstrip().partition("\n")[0] if source.lstrip().startswith("%%") else ""
    if not magic or magic.startswith(_PYTHON_CELL_MAGICS):
        for attempt in (source, _MAGIC.sub(r"\1pass  # \2", _TIMED.sub(r"\1", source))):
            if _parses(attempt):
                return attempt
    return None


def _parses(source: str) -> bool:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def written(notebook: dict[str, Any]) -> bytes:
    """As Jupyter lays it out."""
    lined = [cell | {"source": cell["source"].splitlines(keepends=True)} for cell in notebook["cells"]]
    return json.dumps(notebook | {"cells": lined}, indent=1, ensure_ascii=False).encode(errors="replace") + b"\n"


def code_cell(source: str) -> dict[str, Any]:
    return {"cell_type": "code", "execution_count": None, "metadata": {}, "outputs": [], "source": source}
