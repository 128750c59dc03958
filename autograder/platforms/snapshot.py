"""A whole assignment, secrets and all, as files that grade alike anywhere."""

from typing import NamedTuple

from ..assignment.assignment import Assignment
from ..formats.files import Files, under
from ..grading.result import Result


class Snapshot(NamedTuple):
    assignment: Assignment
    reference: Result
    place: str  # the assignment's folder among the files
    frozen: Files  # what the seed and the course's own solutions gave
    files: Files  # those, and the assignment's own


def snapshot(assignment: Assignment, reference: Result, frozen: Files) -> Snapshot:
    place, files = assignment.layout.portable()
    placed = under(place, frozen)
    return Snapshot(assignment, reference, place, placed, files | placed)
