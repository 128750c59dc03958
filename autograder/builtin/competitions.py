"""The kinds of check that competitions are made from."""

from ..checks.base import Check
from ..checks.competition import Competition
from ..checks.probe import Probe
from ..spec.hooks import hookimpl


@hookimpl
def autograder_checks() -> list[type[Check]]:
    return [Competition, Probe]
