"""`grade.py SUBMISSION`"""

import os
import sys
from pathlib import Path

import click

from ...course.workspace import Workspace
from ...pipeline.one_student import grade_one
from ...pipeline.options import Options
from ...reports.pages import has_colour, terminal
from ...reports.view import Report
from ..common import confine_if_possible, grading_options, notify


@click.command("grade")
@click.argument("submission", type=click.Path(exists=True, path_type=Path))
@grading_options
@click.option("--own-code", is_flag=True, hidden=True, help="Go on without the wall where it cannot be proved.")
def command(
    submission: Path,
    assignment: str | None,
    output: Path,
    seed: int | None,
    jobs: int | None,
    unconfined: bool,
    own_code: bool,
) -> None:
    """Grade one SUBMISSION: a folder, a zip or a file."""
    workspace = Workspace(notify, submission)
    confined = not unconfined
    if own_code:
        confined = confine_if_possible(*(found.folder for found in workspace.known.values()))
    graded = grade_one(submission, workspace, Options(assignment, output, seed, jobs, confined))
    colour = has_colour()
    for result, place in graded.results:
        click.echo(terminal(Report(result, workspace.course), colour), color=colour)
        notify(f"Reports: {place}{os.sep}\n")
    if any(result.errors for result, _ in graded.results):
        sys.exit(1)
    sys.exit(2 if graded.ambiguous else 0)
