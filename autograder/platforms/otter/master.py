"""A master notebook, from which otter would make the student's notebook and the tests."""

import re
from pathlib import Path
from typing import Any

from ...errors import UsageError
from ...formats import notebooks
from ...formats.files import read_text
from ..importing.beside import with_surroundings
from ..importing.draft import Draft
from ..importing.notebooks import Notebook, RawCell, fresh, markdown_cell, sources
from ..importing.tests import identifier, points_of
from . import settings as otter
from .master_tests import cases_in
from .questions import Case, Test, question_of, rubric_question
from .starter import ANSWER_HERE, check_cell, solved, unsolved_cell, without_otter

_FENCE = re.compile(r"\A\s*```otter\s*\n(.*?)\n?```\s*\Z", re.S)
_DELIMITER = re.compile(
    r"\s*# *(ASSIGNMENT CONFIG|(?:BEGIN|END) (?:QUESTION|PROMPT|SOLUTION|TESTS))[ \t]*(?:\n|\Z)", re.I
)
_IGNORED = re.compile(r"\s*(## ?ignore ?##|# ?ignore)\s*(\n|\Z)", re.I)


def _delimiter(cell: RawCell) -> tuple[str, str]:
    """Such as `BEGIN QUESTION`, and the YAML under it."""
    fenced = _FENCE.match(cell["source"]) if cell.get("cell_type") == "markdown" else None
    text = fenced[1] if fenced else cell["source"] if cell.get("cell_type") == "raw" else ""
    found = _DELIMITER.match(text)
    return (found[1].upper(), text[found.end() :]) if found else ("", "")


def is_master(notebook: Notebook) -> bool:
    return any(_delimiter(cell)[0] for cell in notebook["cells"])


def read(path: Path, notebook: Notebook) -> Draft:
    reader = _Reader(path)
    for cell in notebook["cells"]:
        reader.take(cell)
    if reader.question is not None:
        raise UsageError(f"{path}: {reader.question.get('name')} has no # END QUESTION.")
    config = reader.config
    spec: dict[str, Any] = {"files": [path.name], "questions": reader.questions} | otter.seeding(reader.settings)
    files = {
        f"reference/{path.name}": fresh(notebook, without_otter(reader.reference)),
        f"starter/{path.name}": fresh(notebook, otter.with_students_seed(without_otter(reader.starter), config)),
    }
    notes = [*reader.notes, *otter.left_out(reader.settings | {"plugins": config.get("plugins")})]
    public = [str(name) for key in ("files", "student_files") for name in config.get(key) or ()]
    private = [str(name) for name in config.get("autograder_files") or ()]
    code, text = sources(reader.reference, "code"), sources(reader.starter, "markdown")
    return with_surroundings(
        Draft("an otter master notebook", spec, files, notes), path.parent, code, text, public, private
    )


class _Reader:
    """Goes through the cells, in and out of questions and their blocks."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.config: dict[str, Any] = {}
        self.questions: list[dict[str, Any]] = []
        self.reference: list[RawCell] = []
        self.starter: list[RawCell] = []
        self.notes: list[str] = []
        self.question: dict[str, Any] | None = None
        self._block = self._text = ""
        self._cases: list[Case] = []
        self._has_prompt = False

    @property
    def settings(self) -> dict[str, Any]:
        """As they would stand in otter_config.json."""
        seed = notebooks.mapping(self.config, "seed")
        named = {"seed": seed.get("autograder_value"), "seed_variable": seed.get("variable")}
        return notebooks.mapping(self.config, "generate") | {
            key: value for key, value in named.items() if value is not None
        }

    def take(self, cell: RawCell) -> None:
        word, text = _delimiter(cell)
        if word == "ASSIGNMENT CONFIG":
            self._configure(otter.keys_in(self.path, text))
        elif word == "BEGIN QUESTION":
            self._begin(otter.keys_in(self.path, text))
        elif word == "END QUESTION":
            self._end()
        elif word:
            self._block = word.removeprefix("BEGIN ") if word.startswith("BEGIN") else ""
            self._has_prompt |= word == "BEGIN PROMPT"
        elif _IGNORED.match(cell["source"]):
            return
        elif self._block == "TESTS":
            self._cases += cases_in(self.path, cell, notebooks.mapping(self.config, "tests").get("ok_format", True))
        elif cell.get("cell_type") == "code":
            self.reference.append(cell | {"source": solved(cell["source"])})
            self.starter.append(unsolved_cell(self.path, cell))
        else:
            self._take_words(cell)

    def _configure(self, config: dict[str, Any]) -> None:
        if shared := config.get("config_file"):
            self.config |= otter.keys_in(self.path, read_text(self.path.parent / str(shared), 1 << 20))
        self.config |= config

    def _take_words(self, cell: RawCell) -> None:
        self.reference.append(cell)
        if self._block != "SOLUTION" or "otter_include" in cell["metadata"].get("tags", []):
            self.starter.append(cell)
            self._text = self._text or cell["source"]
        elif self.question and self.question.get("manual") and not self._has_prompt:
            self.starter.append(markdown_cell(ANSWER_HERE))
            self._has_prompt = True

    def _begin(self, question: dict[str, Any]) -> None:
        if self.question is not None or "name" not in question:
            raise UsageError(
                f"{self.path}: each # BEGIN QUESTION needs a `name`, and an # END QUESTION before the next."
            )
        self.question, self._cases, self._text, self._has_prompt = question, [], "", False

    def _end(self) -> None:
        if self.question is None:
            raise UsageError(f"{self.path}: an # END QUESTION has no # BEGIN QUESTION.")
        question, self.question, self._block = self.question, None, ""
        name, points = str(question["name"]), question.get("points")
        if question.get("manual") and not self._cases:
            worth = points_of(points)
            self.questions.append(rubric_question(name, 1 if worth is None else worth, self._text))
            self.starter.append(markdown_cell("<!-- END QUESTION -->"))
            return
        if isinstance(points, dict) and points_of(points.get("each")) is not None:
            points = [points["each"]] * len(self._cases)
        test = Test(name, self._cases, points, bool(question.get("all_or_nothing")))
        entry = question_of(test, otter.visibility(self.settings), self.notes)
        if entry and question.get("manual"):
            entry["tests"] += rubric_question(name, 0, self._text)["tests"]
            self.notes.append(f"{name} has tests and is marked by staff too. Give the staff's part its points.")
        if entry and question.get("check_cell", True):
            for cells in (self.reference, self.starter):
                cells.append(notebooks.code_cell(check_cell(identifier(name))))
        elif entry:
            del entry["at"]
        self.questions += [entry] if entry else []
