"""What the exports to a platform share: their options, and a sound assignment with its data frozen."""

from collections.abc import Callable
from pathlib import Path

import click

from ..assignment.assignment import Assignment
from ..authoring.audit import require_passing
from ..course.workspace import Workspace
from ..errors import UsageError
from ..grading.freeze import freeze
from ..grading.grader import Grader
from ..platforms.snapshot import Snapshot, snapshot
from .common import F, confine_if_possible, jobs_option, seed_option

zip_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The zip to write; by default it is named after the assignment.",
)


def platform_options(daily_limit: int | None) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in (
            jobs_option,
            seed_option,
            click.option(
                "--daily-limit",
                type=click.IntRange(1, 100_000),
                default=daily_limit,
                show_default=True,
                help="How many submissions a day are graded for each student.",
            ),
            zip_option,
            click.argument("name", metavar="ASSIGNMENT"),
        ):
            command = option(command)
        return command

    return decorate


def zip_path(output: Path | None, assignment: Assignment, platform: str) -> Path:
    if output and output.suffix.lower() != ".zip":  # also keeps a slip from overwriting some other file
        raise UsageError(f"An export is a zip, so {output} must end in .zip.")
    return output or Path(f"{assignment.name}-{platform}.zip")


def take_snapshot(workspace: Workspace, assignment: Assignment, jobs: int | None, mistakes: bool) -> Snapshot:
    """Raises GraderError if the reference fails."""
    with Grader(jobs=jobs, confined=confine_if_possible(assignment.folder), secrets=workspace.secrets) as grader:
        reference = require_passing(assignment, grader.reference_result(assignment))
        return snapshot(assignment, reference, freeze(assignment, grader, assignment.items, mistakes))
