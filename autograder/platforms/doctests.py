"""A Python file with doctests as an assignment: a question for each function or class that has some."""

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import UsageError
from ..formats.files import read_text
from .importing.beside import with_surroundings
from .importing.draft import Draft
from .importing.tests import doctest_entry, identifier, transcript_of, unique

_Documented = ast.Module | ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def read(path: Path) -> Draft:
    code = read_text(path, 16 << 20)
    try:
        module = ast.parse(code)
    except SyntaxError as error:
        raise UsageError(f"{path}:{error.lineno}: this is not valid Python: {error.msg}.") from None
    questions: dict[str, list[dict[str, Any]]] = {}
    notes, taken = [], set[str]()
    for name, node in _documented(module, ""):
        try:
            if transcript := transcript_of(ast.get_docstring(node) or ""):
                test = {"name": unique(name or path.name, taken)} | doctest_entry(transcript)
                questions.setdefault(identifier(name.partition(".")[0] or path.stem), []).append(test)
        except ValueError as error:
            notes.append(f"The doctest of {name or path.name} was left out: {error}.")
    if not questions:
        raise UsageError(" ".join([f"{path} has no doctests.", *notes]))
    entries = [{"id": name, "points": 1, "tests": tests} for name, tests in questions.items()]
    spec = {"files": [path.name], "questions": entries}
    draft = Draft("a Python file with doctests", spec, {}, notes, unproven={path.name: path.read_bytes()})
    return with_surroundings(draft, path.parent, code, "")


def _documented(node: _Documented, name: str) -> Iterator[tuple[str, _Documented]]:
    """Where doctest looks: not inside functions."""
    yield name, node
    for inner in node.body if isinstance(node, ast.Module | ast.ClassDef) else ():
        if isinstance(inner, _Documented):
            yield from _documented(inner, f"{name}.{inner.name}".lstrip("."))
