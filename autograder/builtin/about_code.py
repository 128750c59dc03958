"""The kinds of check that are about a student's source and tests, not their answers."""

from ..assignment.hooks import hookimpl
from ..checks.base import Check
from ..checks.source.check import Source
from ..checks.student_tests.check import StudentTests


@hookimpl
def autograder_checks() -> list[type[Check]]:
    return [Source, StudentTests]
