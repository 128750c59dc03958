"""nbgrader's source notebooks as an assignment. The tests are the source's, whatever a student's copies hold."""

import ast
import re
from pathlib import Path
from typing import Any

from ..checks.claims.asserts import SAME
from ..errors import UsageError
from ..formats import notebooks
from ..formats.files import Files
from ..languages.python.names import names_in, used
from .importing.beside import with_surroundings
from .importing.draft import Draft
from .importing.notebooks import Notebook, RawCell, fresh, sources
from .importing.tests import asserts_entry, identifier, points_of, source_of, unique

_AUTOTEST = re.compile(r"^([ \t]*)#+ *(?:HASHED )?AUTOTEST (.*)$", re.M)
_MARKER = re.compile(r"^.*(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME).*\n?", re.M)
_STUBS = {"code": "# YOUR CODE HERE\nraise NotImplementedError()", "markdown": "YOUR ANSWER HERE"}


def _marks(cell: RawCell) -> dict[str, Any]:
    return notebooks.mapping(cell["metadata"], "nbgrader")


def is_source(notebook: Notebook) -> bool:
    return any(_marks(cell).get("grade") or _marks(cell).get("task") for cell in notebook["cells"])


def read(found: dict[Path, Notebook]) -> Draft:
    """The notebooks of one assignment, which lie in one folder."""
    questions, files, notes, taken = [], Files(), list[str](), set[str]()
    cells = [cell for notebook in found.values() for cell in notebook["cells"]]
    is_released = not _MARKER.search(sources(cells, "code")) and any(_marks(cell).get("checksum") for cell in cells)
    for path, notebook in found.items():
        files[f"starter/{path.name}"] = fresh(notebook, [_released(path, cell) for cell in notebook["cells"]])
        for question in _questions(notebook["cells"], notes):
            own = {"file": path.name} if len(found) > 1 else {}
            questions.append({"id": unique(question.pop("id"), taken)} | own | question)
        files[f"reference/{path.name}"] = fresh(notebook, list(map(_solved, notebook["cells"])))
    draft = Draft(
        "an nbgrader assignment", {"files": [path.name for path in found], "questions": questions}, files, notes
    )
    if is_released:
        notes.append("This is a copy for students, without hidden tests. If you have the source, import that.")
        draft = draft._replace(files={}, unproven={path.name: files[f"reference/{path.name}"] for path in found})
    code = _without(sources(cells, "code"), "HIDDEN TESTS")
    return with_surroundings(draft, next(iter(found)).parent, code, sources(cells, "markdown"))


def _without(source: str, region: str, stub: str = "") -> str:
    """Raises ValueError where a region has no end, and might be handed out."""
    kept, inside = [], False
    for line in source.split("\n"):
        if f"BEGIN {region}" in line:
            inside, indent = True, line[: len(line) - len(line.lstrip())]
            kept += [indent + part for part in stub.split("\n") if part]
        elif f"END {region}" in line:
            inside = False
        elif not inside:
            kept.append(line)
    if inside:
        raise ValueError(f"BEGIN {region} has no END {region}")
    return "\n".join(kept)


def _solved(cell: RawCell) -> RawCell:
    return cell | {"source": _without(cell["source"], "HIDDEN TESTS")}


def _released(path: Path, cell: RawCell) -> RawCell:
    source, stub = cell["source"], _STUBS.get(cell["cell_type"], "")
    try:
        if _marks(cell).get("solution") and "BEGIN SOLUTION" not in source:
            source = stub
        source = _without(_without(_without(source, "SOLUTION", stub), "HIDDEN TESTS"), "MARK SCHEME")
    except ValueError as error:
        raise UsageError(f"{path}: {error}, in the cell {_marks(cell).get('grade_id', '')}.") from None
    kept = {key: value for key, value in cell.items() if key != "attachments" or source == cell["source"]}
    return kept | {"source": source}


def _questions(cells: list[RawCell], notes: list[str]) -> list[dict[str, Any]]:
    questions = []
    is_test = [bool(_marks(cell).get("grade")) and not _marks(cell).get("solution") for cell in cells]
    own = [
        _code(cell["source"])
        for cell, test in zip(cells, is_test, strict=True)
        if not test and cell["cell_type"] == "code"
    ]
    defined = names_in({str(at): code.encode() for at, code in enumerate(own)}, set()).defined
    earlier: list[str] = []  # statements of test cells, which a student's copies may lack
    for cell, test in zip(cells, is_test, strict=True):
        marks = _marks(cell)
        name, points = str(marks.get("grade_id", "")), points_of(marks.get("points")) or 0
        if test and cell["cell_type"] == "code":
            try:
                tests = _tests(cell["source"], points, defined, earlier)
            except ValueError as error:
                notes.append(f"The test {name}, worth {points}, was left out: {error}.")
                continue
            questions.append({"id": identifier(name), "at": name, "tests": tests})
            earlier += _lasting(cell["source"], defined)
        elif marks.get("grade") or marks.get("task"):
            marked = {"name": "Marked by staff", "points": points, "rubric": {"cell": name}}
            questions.append({"id": identifier(name), "tests": [marked]})
    return questions


def _code(source: str) -> str:
    def autotest(line: re.Match[str]) -> str:
        return "\n".join(f"{line[1]}{SAME}({part.strip()})" for part in line[2].split(";") if part.strip())

    return notebooks.plain_python(_AUTOTEST.sub(autotest, _MARKER.sub("", source)))


def _tests(source: str, points: float, defined: set[str], earlier: list[str]) -> list[dict[str, Any]]:
    """A cell earns its points as a whole. Where a part is hidden, the rest is also a test that is worth nothing."""
    source = _without(source, "MARK SCHEME")
    shown = _without(source, "HIDDEN TESTS")
    if shown == source:
        return [{"name": "Test", "points": points} | _test(source, defined, earlier)]
    hidden = {"name": "With the hidden part", "points": points, "visibility": "after_published"}
    visible = [{"name": "Visible part", "points": 0} | _test(shown, defined, earlier)] if _statements(shown) else []
    return [*visible, hidden | _test(source, defined, earlier)]


def _statements(source: str) -> list[ast.stmt]:
    """Without a docstring."""
    module = ast.parse(_code(source))
    return module.body[ast.get_docstring(module) is not None :]


def _test(source: str, defined: set[str], earlier: list[str]) -> dict[str, Any]:
    code, body = _code(source), _statements(source)
    if notebooks.as_python(source) is None:
        raise ValueError("it is not valid Python")
    if any(SAME in used(ast.unparse(node)) for node in body if not isinstance(node, ast.Expr)):
        raise ValueError("it has an AUTOTEST line inside a block")
    changes = bool(_bound(code) & defined)
    last = ast.unparse(body[-1]) if body and isinstance(body[-1], ast.Expr) else "assert"
    is_credit = not re.match(rf"[\w.]*(assert|print|{SAME})", last)
    setup = _needed(code, earlier)
    return ({"setup": setup} if setup else {}) | asserts_entry(code, changes_names=changes, partial_credit=is_credit)


def _bound(code: str) -> set[str]:
    names = names_in({"": code.encode()}, set())
    return {*names.defined, *names.modules, *names.borrowed}


def _lasting(source: str, defined: set[str]) -> list[str]:
    """A test cell's imports and definitions, and what its hidden part sets, unless the names are the student's."""
    code, shown = _code(source), set(map(ast.dump, _statements(_without(source, "HIDDEN TESTS"))))
    kinds = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
    lasting = []
    for node in ast.parse(code).body:
        if isinstance(node, kinds) or (isinstance(node, ast.Assign) and ast.dump(node) not in shown):
            lasting.append(source_of(node, code))
    return [statement for statement in lasting if not _bound(statement) & defined]


def _needed(code: str, earlier: list[str]) -> str:
    """The earlier statements that set what this code uses."""
    wanted, needed = set(used(code)) - _bound(code), []
    for statement in reversed(earlier):
        if _bound(statement) & wanted:
            needed.append(f"{statement}\n")
            wanted = (wanted - _bound(statement)) | (used(statement) - _bound(statement))
    return "".join(reversed(needed))
