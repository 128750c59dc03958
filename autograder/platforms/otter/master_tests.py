"""A master notebook's test cells as cases."""

import ast
import re
from pathlib import Path
from typing import Any

from ...formats import notebooks
from ..importing.notebooks import RawCell
from ..importing.tests import prompted, source_of
from .questions import Case, body_of
from .settings import keys_in
from .starter import solved

_CONFIG = re.compile(r"""(?:\"\"\"|''') *# *BEGIN TEST CONFIG[^\n]*\n(.*?)(?:\"\"\"|''');? *# *END TEST CONFIG""", re.S)
_HIDDEN = re.compile(r"\s*#[^\n]*hidden[^\n]*\n", re.I)


def cases_in(path: Path, cell: RawCell, as_transcript: bool) -> list[Case]:
    """One, or none for a cell without code."""
    if cell.get("cell_type") != "code" or not cell["source"].strip():
        return []
    config = _CONFIG.search(cell["source"])
    options = {"hidden": bool(_HIDDEN.match(cell["source"]))} | (keys_in(path, config[1]) if config else {})
    code = notebooks.plain_python(solved(_CONFIG.sub("", cell["source"])))
    body, outputs = ast.parse(code).body, cell.get("outputs") or []
    if function := _test_function(body, outputs):
        before = [source_of(node, code) for node in body[: body.index(function)]]
        return [Case("\n".join([*before, body_of(function, code)]), False, options)]
    return [Case(_transcript(body, code, outputs) if as_transcript else code, as_transcript, options)]


def _test_function(body: list[ast.stmt], outputs: list[dict[str, Any]]) -> ast.FunctionDef | None:
    """A function that is given the notebook's names under those names. Its call may have been marked IGNORE."""
    match body:
        case [*_, ast.FunctionDef() as function]:
            return function
        case [*_, ast.FunctionDef() as function, ast.Expr(ast.Call(ast.Name(called), given))] if not outputs:
            parameters = [argument.arg for argument in function.args.args]
            fits = "env" in parameters or list(map(ast.unparse, given)) == parameters
            return function if called == function.name and fits else None
    return None


def _transcript(body: list[ast.stmt], code: str, outputs: list[dict[str, Any]]) -> str:
    """A test cell expects the output that was saved with it."""
    printed = "".join(notebooks.text(one.get("text")) for one in outputs if one.get("name") == "stdout")
    results = (notebooks.mapping(one, "data") for one in outputs if one.get("output_type") == "execute_result")
    shown = printed + "".join(notebooks.text(data.get("text/plain")) for data in results)
    statements = [source_of(statement, code) for statement in body]
    if printed or any(
        isinstance(statement, ast.Expr) and "assert" not in ast.unparse(statement) for statement in body[:-1]
    ):
        return prompted("\n".join(statements), shown)
    return "".join(prompted(source, shown * (at == len(body))) for at, source in enumerate(statements, 1))
