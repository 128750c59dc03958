"""Digests of all that could change an observation or a score, by which stored ones are found."""

import functools
import os
import sys
from pathlib import Path

from ..assignment import host, layout
from ..assignment.assignment import Assignment, Item
from ..formats.files import digest, digest_files, read_folder
from ..languages import toolchain
from ..languages.python.packages import installed
from ..version import VERSION

_GRADE_NOTHING = ("cli", "marking", "similarity")


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()


def digest_path(path: Path) -> str:
    return digest_files(read_folder(path)) if path.is_dir() else digest([path.read_bytes()])


@functools.cache
def code_digest() -> str:
    """The grader's code and the installed plugins."""
    package = os.path.dirname(os.path.dirname(__file__))
    sources = []
    for parent, folders, names in os.walk(package):
        folders[:] = sorted(name for name in folders if not name.startswith("_") and name not in _GRADE_NOTHING)
        sources += [os.path.join(parent, name) for name in sorted(names) if name.endswith((".py", ".c"))]
    plugins = map(digest_path, host.installed().sources)
    return digest([VERSION, *map(_read, sources), *plugins])


def grader_digest() -> str:
    return digest([sys.version, code_digest()])


def scoring_digest(assignment: Assignment, runs: dict[str, str]) -> str:
    """All that scoring depends on but the submission. `runs` are the assignment's `run_digests`."""
    return digest([*runs.values(), assignment.layout.digest(layout.EVERYTHING)])


def run_digests(assignment: Assignment, confined: bool) -> dict[str, str]:
    """For each test, all that its run depends on but the submission. Raises GraderError for a missing file."""
    spec = assignment.spec
    has_plugins = (assignment.folder / layout.PLUGIN).exists() or host.installed().sources
    files = assignment.layout.digest(layout.FOR_PLUGINS if has_plugins else layout.FOR_RUNS)
    versions = sorted(installed(tuple(spec.packages)).versions.items())
    settings = (assignment.name, assignment.seed, confined, spec.files, spec.provided, spec.data_module)
    shared = digest(
        [
            grader_digest(),
            repr((*settings, spec.datasets, spec.packages, versions, spec.before_each_cell)),
            files,
            digest_files(assignment.defaults | assignment.starter_notebooks),
            *map(toolchain.version, assignment.tools),
            *assignment.unreleased,
        ]
    )
    return {key: digest([shared, *_own_inputs(assignment, item)]) for key, item in assignment.runs.items()}


def _own_inputs(assignment: Assignment, item: Item) -> list[str]:
    test = item.test
    options = list(test.check.inputs_of_run(item.context))
    files = [*test.provided, *assignment.provided_to(test)]
    return [
        item.key,
        *assignment.setup(item),
        repr(files),
        repr((test.limits, test.visibility, test.file, test.at, test.building, test.check.key, options)),
    ]
