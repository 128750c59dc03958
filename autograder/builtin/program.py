"""The kind of check for programs that read standard input and print."""

from ..checks.base import Check
from ..checks.program import Program
from ..spec.hooks import hookimpl


@hookimpl
def autograder_checks() -> list[type[Check]]:
    return [Program]
