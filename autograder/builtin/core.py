"""The bundled assignments, Python and notebooks, the kinds of check, the metrics and the reports."""

from pathlib import Path

from ..assignment.hooks import Reporter, hookimpl
from ..assignment.host import assignments_in, bundled
from ..checks.base import Check
from ..checks.cases import Cases
from ..checks.claims.asserts import Asserts
from ..checks.claims.doctest import Doctest
from ..checks.example import Example
from ..checks.metric import Metric
from ..checks.program import Program
from ..checks.suite.check import Suite
from ..checks.written import Written
from ..languages.base import Language
from ..languages.notebook.language import Notebook
from ..languages.python.language import Python
from ..ml.competition import Competition
from ..ml.curve import RubricWithCurve
from ..ml.metrics import METRICS
from ..ml.model import Model
from ..ml.probe import Probe
from ..platforms.gradescope.results import results_json
from ..reports.pages import staff_page, student_page


@hookimpl
def autograder_assignments() -> list[Path]:
    return assignments_in(bundled("assignments"))


@hookimpl
def autograder_checks() -> list[type[Check]]:
    return [Example, Doctest, Asserts, Cases, Program, Suite, Written, RubricWithCurve, Model, Competition, Probe]


@hookimpl
def autograder_languages() -> list[type[Language]]:
    return [Python, Notebook]


@hookimpl
def autograder_metrics() -> dict[str, Metric]:
    return METRICS


@hookimpl
def autograder_reporters() -> dict[str, Reporter]:
    return {"report.html": student_page, "staff.html": staff_page, "results.json": results_json}
