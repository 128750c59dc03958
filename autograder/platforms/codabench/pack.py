"""A competition as a version 2 bundle for Codabench."""

import math
import re
from typing import Any

import msgspec

from ...assignment.layout import FOR_SCORING
from ...authoring.bundle import grader_files, run_from_copy, zipped
from ...course.settings import Course
from ...errors import UsageError
from ...formats.files import Files, read_folder, under
from ...reports.render import render, template_bytes
from ..needs import imported, pip_options, plugin_files, requirements
from ..snapshot import Snapshot
from . import ingest, score
from .handover import PREDICTIONS
from .phases import Phase

_PAGES = ("competition.yaml", "pages/overview.md", "pages/evaluation.md", "pages/data.md", "pages/terms.md")
_GRADER_NEEDS = {
    "ingestion": ("msgspec", "packaging", "pluggy", "yaml"),
    "scoring": ("jinja2", "msgspec", "pluggy", "yaml"),
}
_SPARE_SECONDS = 300  # for installing what the image lacks
MOST_SECONDS = 600  # on the default queue
_TITLE, _IMAGE = 36, 128  # the most characters in a column's title and an image's name


def longest(phases: list[Phase]) -> int:
    """The seconds that an entry may take. Without the wall, it is stopped by the clock."""
    return math.ceil(max(phase.item.test.limits.time + phase.item.test.limits.waiting for phase in phases))


def pack(snapshot: Snapshot, phases: list[Phase], course: Course, image: str, daily_limit: int) -> Files:
    if len(image) > _IMAGE:
        raise UsageError(f"Codabench takes an image's name of {_IMAGE} characters at most.")
    assignment, columns = snapshot.assignment, _columns(snapshot, phases)
    judging = assignment.layout.portable(FOR_SCORING)[1] | snapshot.frozen
    scoring = plugin_files() | under("templates", read_folder(course.folder / "templates"))
    files = _program("ingestion", course, set(assignment.spec.packages), {})
    files |= _program("scoring", course, imported(judging | scoring), scoring)
    for phase in phases:
        settings = score.Scoring(snapshot.place, phase.item.key, columns)
        files |= under(f"reference_data/{phase.name}", judging | {score.SETTINGS: msgspec.json.encode(settings)})
        files |= under(f"input_data/{phase.name}", _inputs(snapshot, phase))

    names: dict[str, Any] = {"spec": assignment.spec, "phases": phases, "columns": columns, "points": score.POINTS}
    names |= {
        "image": image,
        "daily_limit": daily_limit,
        "seconds": min(longest(phases) + _SPARE_SECONDS, MOST_SECONDS),
    }
    names |= {"metrics": assignment.materials.metrics, "module": assignment.language(phases[0].item.test)[1][0]}
    files |= {name: render(course.folder, f"codabench/{name}", **names).encode() for name in _PAGES}

    kit = {"README.md": files["pages/overview.md"]} | assignment.starter | assignment.provided
    if assignment.starter:
        kit["submission.zip"] = zipped(assignment.starter)
    training = {name: files[f"input_data/{phases[0].name}/{name}"] for name in ingest.INPUTS[:2]}
    return (
        files
        | under("starting_kit", kit)
        | under("public_data", training)
        | {"logo.png": template_bytes(course.folder, "codabench/logo.png")}
    )


def score_from_copy(files: Files, phases: list[Phase]) -> None:
    """Score the true labels from a copy of the bundle, which shows whether anything was left behind."""
    for phase in phases:
        layout = {f"input/res/{PREDICTIONS}": phase.rows.test.labels_csv()}
        for source, target in (("scoring_program/", ""), (f"reference_data/{phase.name}/", "input/ref/")):
            layout |= {target + name[len(source) :]: data for name, data in files.items() if name.startswith(source)}
        run_from_copy(layout, "scoring.py", "input", "output")


def _program(step: str, course: Course, packages: set[str], more: Files) -> Files:
    """An assignment's packages are installed together or not at all, since they are built against each other."""
    groups = [*([name] for name in _GRADER_NEEDS[step]), packages]
    needs = [requirements(group) for group in groups if group]
    names = {"step": step, "needs": needs, "pip_options": pip_options(line for one in needs for line in one.values())}
    templates = {f"{step}.py": "codabench/launcher.py.j2", "metadata.yaml": "codabench/metadata.yaml"}
    own = {name: render(course.folder, template, **names).encode() for name, template in templates.items()}
    return under(f"{step}_program", more | grader_files() | own)


def _inputs(snapshot: Snapshot, phase: Phase) -> Files:
    assignment, test, (train, held_out) = snapshot.assignment, phase.item.test, phase.rows
    spec, function = assignment.spec, phase.check.function
    settings = ingest.Ingestion(
        assignment.name, spec.files, assignment.language(test)[1], function, tuple(spec.packages), test.limits
    )
    tables = (train.features_csv(), train.labels_csv(), held_out.features_csv())
    files = dict(zip(ingest.INPUTS, tables, strict=True)) | {ingest.SETTINGS: msgspec.json.encode(settings)}
    return files | under(ingest.PROVIDED, assignment.provided | assignment.provided_to(test))


def _columns(snapshot: Snapshot, phases: list[Phase]) -> list[score.Column]:
    """Whatever the check ranks. The true labels stand in for an entry, since there may be no reference."""
    columns: dict[str, score.Column] = {}
    for phase in phases:
        metrics = [snapshot.assignment.materials.metrics[name] for name in phase.check.metrics]
        floor = -score.LARGEST if any(metric.takes == "numbers" for metric in metrics) else 0
        for rank in phase.check.score(phase.rows.test.labels_csv(), None, phase.item.context).ranks:
            if rank.name not in columns:
                title = rank.name if len(rank.name) <= _TITLE else f"{rank.name[:22]}…{rank.name[23 - _TITLE :]}"
                key = re.sub(r"\W+", "_", rank.name.lower()).strip("_")[:30]
                if key in ("", score.POINTS, *(column.key for column in columns.values())):
                    key += f"_{len(columns)}"
                worst = floor if rank.order == "desc" else score.LARGEST
                columns[rank.name] = score.Column(rank.name, title, key, rank.order, worst)
    return list(columns.values())
