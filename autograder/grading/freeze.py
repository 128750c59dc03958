"""Generated data and the course's own observations as files, so that an export grades alike anywhere."""

import json
from collections.abc import Collection
from pathlib import Path

from ..checks.context import FROZEN
from ..errors import UsageError
from ..formats.files import Files
from ..sandbox.inside import values
from ..spec.assignment import Assignment
from .grader import Grader
from .runner import frozen_path
from .task import encode


def freeze(assignment: Assignment, grader: Grader, tests: Collection[str], mistakes: bool = False) -> Files:
    """The files to add to a copy of the assignment's folder, for these tests alone.

    Give it an `Assignment` that nothing else has used: all that it has ever generated is frozen.
    """
    runs = {"reference": [grader.reference(assignment)]}
    for question in assignment.spec.questions if mistakes else ():
        for role, _, run in grader.mistakes(assignment, question.id):
            runs.setdefault(role, []).append(run)
    assignment.with_provided({})
    for key in tests:
        assignment.items[key].test.check.prepare(assignment.items[key].context)
    names = {
        "generators": list(assignment.materials.generators),
        "datasets": list(assignment.registry.datasets),
    }
    return {
        f"{FROZEN}/names.json": json.dumps(names).encode(),
        **{f"{FROZEN}/{name}": _encoded(made) for name, made in assignment.materials.generated.items()},
        **{
            frozen_path(Path(), role, key).as_posix(): encode(seen)
            for role, group in runs.items()
            for run in group
            for key, seen in run.result().items()
            if key in tests
        },
    }


def _encoded(made: object) -> bytes:
    try:
        return values.dumps(made)
    except values.BadValue as error:
        raise UsageError(f"A generator's data cannot be exported: {error}. Keep data of that size in a file.") from None
