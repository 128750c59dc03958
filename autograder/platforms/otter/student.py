"""A notebook as otter hands it out, with its tests in its metadata or in `tests/`."""

import re
from pathlib import Path
from typing import Any

from ...formats import notebooks
from ...formats.files import read_text
from ..importing.beside import with_surroundings
from ..importing.draft import Draft
from ..importing.notebooks import Notebook, RawCell, fresh, sources
from ..importing.tests import unique
from . import settings as otter
from .questions import question_of, read_test, rubric_question
from .starter import ANSWER_HERE, has_solutions, solved, unsolved_cell, without_otter

_NUMBERED = re.compile(r"(?:Question|Problem|Exercise|Part|Task)\s+(\d[\w.]*)", re.I)
_WORTH = re.compile(r"\((\d+(?:\.\d+)?) *(?:points?|pts?)\.?\)|_Points:_ *(\d+(?:\.\d+)?)", re.I)
_MOST_TEXT = 16 << 20


def written_tests(path: Path, notebook: Notebook) -> dict[str, object]:
    """By their names. The folder wins over the metadata, as it does in otter."""
    files = {file.stem: read_text(file, _MOST_TEXT) for file in sorted(path.parent.glob("tests/[!_]*.py"))}
    files = {name: text for name, text in files.items() if re.search(r"^test *= *\{|test_case", text, re.M)}
    return {**files} or notebooks.mapping(notebooks.mapping(notebook["metadata"], "otter"), "tests")


def is_for_otter(path: Path, notebook: Notebook) -> bool:
    return bool(written_tests(path, notebook)) or "<!-- BEGIN QUESTION -->" in sources(notebook["cells"], "markdown")


def read(path: Path, notebook: Notebook) -> Draft:
    notes: list[str] = []
    settings, cells, found = otter.beside(path.parent), notebook["cells"], []
    labelled = notebooks.cells(path.read_bytes())
    for name, written in written_tests(path, notebook).items():
        try:
            test = read_test(written)
        except ValueError as error:
            notes.append(f"The test {name} was left out: {error}.")
            continue
        place = notebooks.find([cell if cell.number else cell._replace(labels=frozenset()) for cell in labelled], name)
        if question := question_of(test._replace(name=name), otter.visibility(settings), notes):
            found.append((len(cells), _without(question, "at")) if place is None else (place, question))
    found += _manual(cells, {question["id"] for _, question in found}, notes)
    questions = [question for _, question in sorted(found, key=lambda placed: placed[0])]
    if not any("visibility" in test for question in questions for test in question["tests"]):
        notes.append("It holds no hidden tests. If the course has some, import the master notebook.")
    spec: dict[str, Any] = {"files": [path.name], "questions": questions} | otter.seeding(settings)
    notes += otter.left_out(settings)
    draft = Draft("an otter notebook", spec, {}, notes, unproven={path.name: fresh(notebook, without_otter(cells))})
    if has_solutions(cells):
        draft = draft._replace(files=_parted(path, notebook), unproven={})
    return with_surroundings(draft, path.parent, sources(cells, "code"), sources(cells, "markdown"))


def _without(question: dict[str, Any], key: str) -> dict[str, Any]:
    return {name: value for name, value in question.items() if name != key}


def _parted(path: Path, notebook: Notebook) -> dict[str, bytes]:
    """The notebook that otter grades with still holds the solutions."""
    reference, starter = [], []
    for cell in without_otter(notebook["cells"]):
        is_code = cell.get("cell_type") == "code"
        reference.append(cell | {"source": solved(cell["source"])} if is_code else cell)
        if is_code:
            starter.append(unsolved_cell(path, cell))
        elif "otter_assign_solution_cell" in cell["metadata"].get("tags", []) or "SOLUTION" in cell["source"]:
            starter.append(cell | {"source": ANSWER_HERE})
        else:
            starter.append(cell)
    return {f"reference/{path.name}": fresh(notebook, reference), f"starter/{path.name}": fresh(notebook, starter)}


def _manual(cells: list[RawCell], taken: set[str], notes: list[str]) -> list[tuple[int, dict[str, Any]]]:
    found, unpriced = [], []
    for at, cell in enumerate(cells):
        _, begins, text = cell["source"].partition("<!-- BEGIN QUESTION -->")
        if not begins or cell.get("cell_type") != "markdown":
            continue
        text = text if text.strip() else "".join(later["source"] for later in cells[at + 1 : at + 2])
        numbered, worth = _NUMBERED.search(text), _WORTH.search(text)
        name = f"q{numbered[1].strip('.').replace('.', '_')}" if numbered else "manual"
        name = unique(f"{name}_manual" if name in taken and numbered else name, taken)
        points = float(worth[1] or worth[2]) if worth else 0
        unpriced += [name] * (not worth)
        found.append((at, rubric_question(name, int(points) if points == int(points) else points, text)))
    if unpriced:
        notes.append(f"It does not say what staff-marked questions are worth. Give points to: {', '.join(unpriced)}.")
    return found
