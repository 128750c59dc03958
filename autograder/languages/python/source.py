"""Python as text: a test's own, made ready to send, and that of a student's file."""

import ast
import functools
import marshal
from collections.abc import Mapping

from ...formats import notebooks

_FROM_NOTEBOOK = b"# The code of the notebook beside this file.\n"


@functools.lru_cache(maxsize=4096)
def split(code: str) -> tuple[str, str]:
    """Code as its leading statements and its final expression; either may be empty."""
    body = ast.parse(code).body
    if not body or not isinstance(last := body[-1], ast.Expr):
        return code, ""
    return "\n".join(map(ast.unparse, body[:-1])), ast.unparse(last.value)


@functools.lru_cache(maxsize=4096)
def compiled(code: str) -> tuple[bytes | None, bytes | None]:
    """Split and compiled once, so that no child has to start the compiler for it."""
    statements, expression = split(code)
    return _bytecode(statements, "exec"), _bytecode(expression, "eval")


def _bytecode(source: str, mode: str) -> bytes | None:
    return marshal.dumps(compile(source, "<test>", mode, optimize=0)) if source else None


def python_of(name: str, data: bytes) -> bytes:
    """The code of a `.py` file, or of a notebook's cells. A damaged notebook has none."""
    if not name.endswith(notebooks.ENDING):
        return data
    return "".join(notebooks.plain_python(cell.source) + "\n" for cell in _code_cells(data)).encode()


def place_of(name: str, data: bytes, line: int) -> str:
    """Where a line of `python_of` is, as in `lab.ipynb, cell 3, line 2`."""
    for cell in _code_cells(data) if name.endswith(notebooks.ENDING) else ():
        length = cell.source.count("\n") + 1
        if line <= length:
            return f"{name}, cell {cell.number}, line {line}"
        line -= length
    return f"{name}, line {line}"


def _code_cells(data: bytes) -> list[notebooks.Cell]:
    try:
        return [cell for cell in notebooks.cells(data) if cell.number]
    except notebooks.Damaged:
        return []


def notebook_for(file: str) -> str:
    """The name of a notebook that stands in for a `.py` file."""
    return file.removesuffix(".py").removesuffix(notebooks.ENDING) + notebooks.ENDING


def script_of(notebook: bytes) -> bytes:
    """The `.py` file that a notebook was handed in for."""
    return _FROM_NOTEBOOK + python_of(notebooks.ENDING, notebook)


def is_script_of_notebook(file: str, files: Mapping[str, bytes]) -> bool:
    return files.get(file, b"").startswith(_FROM_NOTEBOOK) and notebook_for(file) in files
