"""The solutions that a student's tests are run on, and the names that they may use of them."""

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple, Protocol, cast

from ...errors import GraderError, UsageError, suggest
from ...formats.files import Files
from ...languages.python.names import names_in
from ..context import Context


class _Variant(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def forms(self) -> list[Files]: ...


class _Solutions(Protocol):
    """What an assignment has besides what every check may ask for."""

    solutions: Sequence[_Variant]
    mistakes: Sequence[_Variant]


class Target(NamedTuple):
    name: str
    is_right: bool
    files: Files  # without any tests

    @property
    def modules(self) -> dict[str, bytes]:
        return {module_name(file): data for file, data in self.files.items() if file.endswith(".py")}


def module_name(file: str) -> str:
    return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def is_test(file: str) -> bool:
    path = PurePosixPath(file)
    named = path.stem.startswith("test_") or path.stem.endswith("_test") or path.stem == "conftest"
    return named and path.suffix == ".py"


def targets(context: Context, tests: str, chosen: list[str]) -> list[Target]:
    """The reference first. Raises GraderError if there is nothing to test, or no mistake to catch."""
    course = cast(_Solutions, context.files)

    def target(name: str, is_right: bool, files: Files) -> Target:
        return Target(
            name, is_right, {file: data for file, data in files.items() if file != tests and not is_test(file)}
        )

    reference = target("reference", True, context.files.reference)
    if not reference.modules:
        raise GraderError(f"reference/ needs the Python that {tests} is to test")
    try:
        right = [target(one.name, True, files) for one in course.solutions for files in one.forms]
        wrong = [target(one.name, False, one.forms[0]) for one in course.mistakes]
    except UsageError as error:
        raise GraderError(str(error)) from None
    right, wrong = ([one for one in some if one.files != reference.files] for some in (right, wrong))
    names = [one.name for one in wrong]
    if unknown := [name for name in chosen if name not in names]:
        raise GraderError(f"no mistake named {unknown[0]} changes the code under test. {suggest(unknown[0], names)}")
    if not wrong:
        example = next(file for file in reference.files if file.endswith(".py"))
        raise GraderError(f"`student_tests` needs mistakes/ that change the code under test, as with `file: {example}`")
    found = [reference, *right, *(one for one in wrong if one.name in (chosen or names))]
    for one in found:
        for module, source in one.modules.items():
            try:
                compile(source, module, "exec")
            except (SyntaxError, ValueError) as error:
                raise GraderError(f"{one.name} cannot be imported, so tests cannot be run on it: {error}") from None
    return found


def shared_names(every: list[Target]) -> dict[str, list[str]]:
    """The public names that all of them define. One that only some have would tell them apart."""

    def defined(target: Target, module: str) -> set[str]:
        own = {name.partition(".")[0] for name in target.modules}
        return names_in({module: target.modules.get(module, b"")}, own).defined

    found = {}
    for module in every[0].modules:
        names = set.intersection(*(defined(target, module) for target in every))
        found[module] = sorted(name for name in names if not name.startswith("_"))
    return found
