"""What a test draws on, and which of an assignment's files students must not be given."""

import re
import typing
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from ..formats.files import Files
from ..formats.typed_yaml import meta_of
from .assignment import Assignment
from .layout import PLUGIN, SPEC

_TEST_FILE = re.compile(r"/(test[^/]*|[^/]*_tests?)\.py$")


def uses(value: object, what: str, kind: Any = None) -> Iterator[str]:
    """The `files`, `datasets`, `generators` or `metrics` that a part of a spec names, at any depth."""
    kind, notes = meta_of(kind)
    inner = typing.get_args(kind)
    if isinstance(value, msgspec.Struct):
        for field in msgspec.structs.fields(value):
            yield from uses(getattr(value, field.name), what, field.type)
    elif isinstance(value, str) and what == notes.get("among", "files" if "file" in notes else None):
        yield value
    elif typing.get_origin(kind) is list and isinstance(value, list):
        for item in value:
            yield from uses(item, what, inner[0])
    elif typing.get_origin(kind) is dict and isinstance(value, dict):
        for key, item in value.items():
            yield from uses(key, what, inner[0])
            yield from uses(item, what, inner[1])
    elif typing.get_origin(kind) not in (list, dict):  # a union
        for option in inner:
            yield from uses(value, what, option)


def is_held_out(assignment: Assignment, dataset: str) -> bool:
    """A data set's test rows are secret unless it serves only tests that show students their inputs."""
    tests = [item.test for item in assignment.items.values() if dataset in uses(item.test.check, "datasets")]
    return not tests or any(test.is_held_out or not test.check.runs_code for test in tests)


def secret_files(assignment: Assignment) -> Files:
    """The reference, the plugin, the spec, held-out rows, and the tests that are not visible."""
    names = [name for name in (PLUGIN, SPEC) if (assignment.folder / name).is_file()]
    solved = [name for name in assignment.files_in(assignment.reference) if name in assignment.reference]
    changed = [name for name in solved if assignment.reference[name] != assignment.starter.get(name)]
    names += [f"reference/{name}" for name in changed or solved]  # students may be given some files complete
    public, held = set[str](), set[str]()
    for dataset, data in assignment.materials.datasets.items():
        (held if data.hold_out else public).update(uses(data.train, "files"))
        held.update(uses(data.test, "files") if is_held_out(assignment, dataset) else ())
    for item in assignment.items.values():
        if item.test.visibility != "visible":
            names += uses(item.test.check, "files")
    return _only_for_held_out_tests(assignment) | {
        path: content
        for name in (*names, *sorted(held - public))
        for path, content in assignment.layout.read_named(name, name).items()
        if content.strip() and (path == name or _TEST_FILE.search(path))  # a suite's helpers may be shared
    }


def _only_for_held_out_tests(assignment: Assignment) -> Files:
    tests = [item.test for item in assignment.items.values()]
    shown = {data for test in tests if not test.is_held_out for data in assignment.provided_to(test).values()}
    secret = [assignment.provided_to(test) for test in tests if test.is_held_out]
    return {name: data for files in secret for name, data in files.items() if data.strip() and data not in shown}


def exposed(assignment: Assignment, files: Mapping[str, bytes]) -> list[str]:
    """A sentence for each of these files that is one of the secret ones, under whatever name."""
    secrets = {data: name for name, data in secret_files(assignment).items()}
    found = {name: secrets[data] for name, data in files.items() if data in secrets}
    return [
        f"{name} holds answers or held-out rows" if name == secret else f"{name} has the same contents as {secret}"
        for name, secret in found.items()
    ]
