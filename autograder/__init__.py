"""What a plugin may import. Each name is loaded when first used, so that importing this costs nothing."""

from importlib import import_module
from typing import TYPE_CHECKING

from .version import VERSION

if TYPE_CHECKING:
    from .checks.base import Check as Check
    from .checks.base import DataName as DataName
    from .checks.cases import Case as Case
    from .checks.context import Context as Context
    from .checks.data import Dataset as Dataset
    from .checks.data import GeneratorName as GeneratorName
    from .checks.metrics import Metric as Metric
    from .checks.probe import Probe as Probe
    from .checks.scored import Scored as Scored
    from .checks.verdict import Chart as Chart
    from .checks.verdict import Observation as Observation
    from .checks.verdict import Part as Part
    from .checks.verdict import Verdict as Verdict
    from .errors import GraderError as GraderError
    from .formats.typed_yaml import FileName as FileName
    from .reports.view import Report as Report
    from .sandbox.failure import StudentError as StudentError
    from .sandbox.student import Student as Student
    from .spec.hooks import hookimpl as hookimpl

_HOMES = {
    "Case": "checks.cases",
    "Chart": "checks.verdict",
    "Check": "checks.base",
    "Context": "checks.context",
    "DataName": "checks.base",
    "Dataset": "checks.data",
    "FileName": "formats.typed_yaml",
    "GeneratorName": "checks.data",
    "GraderError": "errors",
    "Metric": "checks.metrics",
    "Observation": "checks.verdict",
    "Part": "checks.verdict",
    "Probe": "checks.probe",
    "Report": "reports.view",
    "Scored": "checks.scored",
    "Student": "sandbox.student",
    "StudentError": "sandbox.failure",
    "Verdict": "checks.verdict",
    "hookimpl": "spec.hooks",
}
__version__ = VERSION

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'autograder' has no attribute '{name}'")
        return getattr(import_module(f"autograder.{_HOMES[name]}"), name)
