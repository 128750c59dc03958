"""What a plugin may import. Each name is loaded when first used, so that importing this costs nothing."""

from importlib import import_module
from typing import TYPE_CHECKING

from .version import VERSION

if TYPE_CHECKING:
    from .assignment.hooks import hookimpl as hookimpl
    from .checks.base import Check as Check
    from .checks.base import DataName as DataName
    from .checks.cases import Case as Case
    from .checks.context import Context as Context
    from .checks.data import Dataset as Dataset
    from .checks.data import GeneratorName as GeneratorName
    from .checks.data import Rows as Rows
    from .checks.metric import Metric as Metric
    from .checks.program import Program as Program
    from .checks.verdict import Chart as Chart
    from .checks.verdict import Observation as Observation
    from .checks.verdict import Part as Part
    from .checks.verdict import Verdict as Verdict
    from .errors import GraderError as GraderError
    from .formats.typed_yaml import FileName as FileName
    from .languages.base import Language as Language
    from .languages.failure import StudentError as StudentError
    from .languages.student import Student as Student
    from .ml.probe import Probe as Probe
    from .ml.scored import Scored as Scored
    from .reports.view import Report as Report

_HOMES = {
    "Case": "checks.cases",
    "Chart": "checks.verdict",
    "Check": "checks.base",
    "Program": "checks.program",
    "Context": "checks.context",
    "DataName": "checks.base",
    "Dataset": "checks.data",
    "FileName": "formats.typed_yaml",
    "GeneratorName": "checks.data",
    "GraderError": "errors",
    "Language": "languages.base",
    "Metric": "checks.metric",
    "Observation": "checks.verdict",
    "Part": "checks.verdict",
    "Probe": "ml.probe",
    "Report": "reports.view",
    "Rows": "checks.data",
    "Scored": "ml.scored",
    "Student": "languages.student",
    "StudentError": "languages.failure",
    "Verdict": "checks.verdict",
    "hookimpl": "assignment.hooks",
}
__version__ = VERSION

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'autograder' has no attribute '{name}'")
        return getattr(import_module(f"autograder.{_HOMES[name]}"), name)
