"""nbgrader's source notebooks as an assignment. The tests are the source's, whatever a student's copies hold."""

from pathlib import Path
from typing import Any

from ...errors import UsageError
from ...formats import notebooks
from ...formats.files import Files
from ...languages.python.names import names_in
from ..importing.beside import with_surroundings
from ..importing.draft import Draft
from ..importing.notebooks import Notebook, RawCell, fresh, sources
from ..importing.tests import identifier, points_of, unique
from .cells import MARKER, code_of, lasting_in, tests_in, without

_STUBS = {"code": "# YOUR CODE HERE\nraise NotImplementedError()", "markdown": "YOUR ANSWER HERE"}


def _marks(cell: RawCell) -> dict[str, Any]:
    return notebooks.mapping(cell["metadata"], "nbgrader")


def is_source(notebook: Notebook) -> bool:
    return any(_marks(cell).get("grade") or _marks(cell).get("task") for cell in notebook["cells"])


def read(found: dict[Path, Notebook]) -> Draft:
    """The notebooks of one assignment, which lie in one folder."""
    questions, files, notes, taken = [], Files(), list[str](), set[str]()
    cells = [cell for notebook in found.values() for cell in notebook["cells"]]
    is_released = not MARKER.search(sources(cells, "code")) and any(_marks(cell).get("checksum") for cell in cells)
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
    code = without(sources(cells, "code"), "HIDDEN TESTS")
    return with_surroundings(draft, next(iter(found)).parent, code, sources(cells, "markdown"))


def _solved(cell: RawCell) -> RawCell:
    return cell | {"source": without(cell["source"], "HIDDEN TESTS")}


def _released(path: Path, cell: RawCell) -> RawCell:
    source, stub = cell["source"], _STUBS.get(cell["cell_type"], "")
    try:
        if _marks(cell).get("solution") and "BEGIN SOLUTION" not in source:
            source = stub
        source = without(without(without(source, "SOLUTION", stub), "HIDDEN TESTS"), "MARK SCHEME")
    except ValueError as error:
        raise UsageError(f"{path}: {error}, in the cell {_marks(cell).get('grade_id', '')}.") from None
    kept = {key: value for key, value in cell.items() if key != "attachments" or source == cell["source"]}
    return kept | {"source": source}


def _questions(cells: list[RawCell], notes: list[str]) -> list[dict[str, Any]]:
    questions = []
    is_test = [bool(_marks(cell).get("grade")) and not _marks(cell).get("solution") for cell in cells]
    own = [
        code_of(cell["source"])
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
                tests = tests_in(cell["source"], points, defined, earlier)
            except ValueError as error:
                notes.append(f"The test {name}, worth {points}, was left out: {error}.")
                continue
            questions.append({"id": identifier(name), "at": name, "tests": tests})
            earlier += lasting_in(cell["source"], defined)
        elif marks.get("grade") or marks.get("task"):
            marked = {"name": "Marked by staff", "points": points, "rubric": {"cell": name}}
            questions.append({"id": identifier(name), "tests": [marked]})
    return questions
