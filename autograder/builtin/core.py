"""The bundled assignments, the basic kinds of check, the metrics and the reports."""

from pathlib import Path

from ..checks.base import Check
from ..checks.cases import Cases
from ..checks.example import Example
from ..checks.metrics import METRICS, Metric
from ..checks.model import Model
from ..checks.rubric import Rubric
from ..checks.written import Written
from ..reports.output import REPORTERS
from ..spec.hooks import Reporter, hookimpl
from ..spec.host import assignments_in, bundled


@hookimpl
def autograder_assignments() -> list[Path]:
    return assignments_in(bundled("assignments"))


@hookimpl
def autograder_checks() -> list[type[Check]]:
    return [
        Example,
        Cases,
        Model,
        Written,
        Rubric,
    ]


@hookimpl
def autograder_metrics() -> dict[str, Metric]:
    return METRICS


@hookimpl
def autograder_reporters() -> dict[str, Reporter]:
    return REPORTERS
