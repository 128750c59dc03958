"""C, C++, Java and JavaScript, and tests that report in JUnit's XML."""

from ..assignment.hooks import hookimpl
from ..checks.base import Check
from ..checks.junit import JUnit
from ..languages.base import Language
from ..languages.c.language import C, Cpp
from ..languages.java.language import Java
from ..languages.javascript.language import JavaScript


@hookimpl
def autograder_languages() -> list[type[Language]]:
    return [C, Cpp, Java, JavaScript]


@hookimpl
def autograder_checks() -> list[type[Check]]:
    return [JUnit]
