"""The `pytest` kind of check."""

from ..checks.base import Check
from ..spec.hooks import hookimpl
from ..suites.check import Suite


@hookimpl
def autograder_checks() -> list[type[Check]]:
    return [Suite]
