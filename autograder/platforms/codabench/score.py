"""The scoring program: judge a prediction file with the code that `grade.py` judges it with."""

import json
from pathlib import Path
from typing import Any, Literal

import msgspec

from ...assignment.assignment import load
from ...errors import GraderError
from ...formats.files import write_atomic
from ...formats.text import number, printable
from ...grading.observations import decode, frozen_path
from ...grading.scoring import score
from ...reports.render import environment, render
from ...reports.shown import for_student
from .handover import take_over

SETTINGS, POINTS = "phase.json", "points"
LARGEST = 9_999_999_999  # Codabench keeps ten digits on each side of the point


class Column(msgspec.Struct):
    rank: str  # its name in a verdict
    title: str
    key: str
    order: Literal["asc", "desc"]
    worst: float  # for an entry with no predictions to score, which must rank last


class Scoring(msgspec.Struct):
    assignment: str  # its folder, from that of the settings
    test: str
    columns: list[Column]


def main(inputs: Path, output: Path) -> None:
    secrets = (inputs / "ref").resolve()
    settings = msgspec.json.decode((secrets / SETTINGS).read_bytes(), type=Scoring)
    assignment = load(secrets / settings.assignment, 0)  # all that a seed would give is frozen
    item, frozen = assignment.items[settings.test], frozen_path(assignment.folder, "reference", settings.test)
    reference = decode(frozen.read_bytes()) if frozen.exists() else None
    theirs = score(item, reference, reference) if reference else None
    (test,) = score(item, take_over(inputs / "res"), reference, theirs)
    if test.earned is None:
        raise GraderError(test.verdict.detail)
    values = {rank.name: rank.value for rank in test.verdict.ranks}
    scores = {column.key: _fitted(float(values.get(column.rank, column.worst))) for column in settings.columns}

    shown, program = for_student(test), Path(__file__).resolve().parents[3]
    page = render(program, "codabench/detailed_results.html", title=assignment.spec.title, test=shown)
    output.mkdir(parents=True, exist_ok=True)
    write_atomic(output / "detailed_results.html", page)
    write_atomic(output / "scores.json", json.dumps(scores | {POINTS: float(number(test.earned))}))
    words: Any = environment(program).get_template("feedback.txt").module
    print(printable(words.explain(shown).strip()))


def _fitted(value: float) -> float:
    return round(max(-LARGEST, min(value, LARGEST)), 10)
