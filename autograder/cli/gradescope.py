"""What a Gradescope bundle's two scripts start. It is not one of the commands that people type."""

import json
import sys
from pathlib import Path

import click

from ..authoring.audit import require_passing
from ..errors import GraderError, UsageError
from ..formats.files import write_atomic
from ..grading.grader import Grader
from ..platforms.gradescope.results import results_json
from ..platforms.gradescope.run import Bundle, results
from ..reports.pages import terminal
from ..reports.view import Report
from ..submission.submission import Submission
from .common import confine_if_possible


@click.group()
def main() -> None:
    """The working folder is the unpacked bundle."""


@main.command()
@click.argument("started", type=float)
@click.argument("timeout", type=float)
def run(started: float, timeout: float) -> None:
    """Grade ../submission within TIMEOUT seconds of STARTED, which is in seconds since the epoch."""
    bundle = Bundle(Path.cwd())
    data, report = results(bundle, deadline=started + timeout - min(30, timeout / 3))
    write_atomic(bundle.folder.parent / "results" / "results.json", json.dumps(data, indent=2, allow_nan=False))
    if report:  # staff alone see what is printed
        click.echo(terminal(report, colour=False))


@main.command()
def rehearse() -> None:
    """Fail unless the reference solution passes here as it did where it was exported."""
    try:
        bundle = Bundle(Path.cwd())
        with Grader(confined=confine_if_possible(bundle.folder), secrets=[bundle.folder]) as grader:
            assignment = bundle.load()  # its reference is graded as a student, against the frozen answers
            result = grader.grade(assignment, Submission("reference", assignment.reference))
            results_json(Report(require_passing(assignment, result), bundle.course))
    except (GraderError, UsageError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
