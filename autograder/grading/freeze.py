"""Generated data and the course's own observations as files, so that an export grades alike anywhere."""

import json
from collections.abc import Collection
from pathlib import Path

from ..assignment.assignment import Assignment
from ..checks.context import FROZEN
from ..errors import UsageError
from ..formats.files import Files
from ..values import codec
from ..values.base import BadValue
from .grader import Grader
from .observations import encode, frozen_path


def freeze(assignment: Assignment, grader: Grader, tests: Collection[str], mistakes: bool = False) -> Files:
    """The files to add to a copy of the assignment's folder, for these tests alone.

    Give it an `Assignment` that nothing else has used: all that it has ever generated is frozen.
    """
    runs = {"reference": dict(grader.reference(assignment).seen)}
    for question in assignment.spec.questions if mistakes else ():
        for role, _, run in list(grader.mistakes(assignment, question.id)):
            runs.setdefault(role, {}).update(run.result())
    _ = assignment.provided, assignment.test_names
    for key in tests:
        assignment.items[key].test.check.prepare(assignment.items[key].context)
    names = {
        "generators": list(assignment.materials.generators),
        "datasets": list(assignment.registry.datasets),
    }
    return {
        f"{FROZEN}/names.json": json.dumps(names).encode(),
        **{
            f"{FROZEN}/{name}": _encoded(made)
            for name, made in assignment.materials.generated.items()
            if made is not None
        },
        **{
            frozen_path(Path(), role, key).as_posix(): encode(seen)
            for role, observations in runs.items()
            for key, seen in observations.items()
            if key in tests
        },
    }


def _encoded(made: object) -> bytes:
    try:
        return codec.dumps(made)
    except BadValue as error:
        raise UsageError(f"A generator's data cannot be exported: {error}. Keep data of that size in a file.") from None
