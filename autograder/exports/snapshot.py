"""A whole assignment, secrets and all, as files that grade alike anywhere."""

import posixpath
from pathlib import PureWindowsPath
from typing import NamedTuple

from ..errors import UsageError
from ..formats.files import Files, read_folder
from ..grading.result import Result
from ..spec.assignment import Assignment
from ..submission.collect import OUTPUT_MARK
from .bundle import is_export, under


class Snapshot(NamedTuple):
    assignment: Assignment
    reference: Result
    place: str  # the assignment's folder among the files
    files: Files


def snapshot(assignment: Assignment, reference: Result, frozen: Files) -> Snapshot:
    """Files that the spec names outside the folder keep their places beside it."""
    folder, names = assignment.folder, assignment.named_files
    if absolute := [name for name in names if PureWindowsPath(name).anchor]:
        raise UsageError(
            f"{folder / 'spec.yaml'} names {absolute[0]}, a path that the platform will not have."
            " Give it from the assignment's folder, as in data/train.csv or ../common/train.csv."
        )
    climb = max((posixpath.normpath(name).split("/").count("..") for name in names), default=0)
    place = "/".join(["assignments", *folder.parts[1:][-climb - 1 :]])
    unwanted = tuple(f"{mark.parent.relative_to(folder).as_posix()}/" for mark in folder.rglob(OUTPUT_MARK))
    files = {
        name: data
        for name, data in read_folder(folder).items()
        if not name.startswith(unwanted) and not is_export(data)
    }
    files = under(place, files | frozen)
    for name in names:
        if (target := posixpath.normpath(f"{place}/{name}")) not in files:
            files |= assignment.read(name, target)
    return Snapshot(assignment, reference, place, files)
