"""What a Gradescope bundle's two scripts start. It is not one of the commands that people type."""

import contextlib
import json
import sys
from pathlib import Path

import click

from ..authoring.audit import require_passing
from ..errors import GraderError, UsageError, WallError
from ..formats.files import write_atomic
from ..grading.grader import Grader
from ..platforms.gradescope.results import results_json
from ..platforms.gradescope.run import Bundle, results
from ..reports.pages import terminal
from ..reports.view import Report
from ..sandbox.runtime import Runtime
from ..sandbox.wall import Wall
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
@click.option("--own-code", is_flag=True, help="Go on without the wall, as on the computer that exports.")
def rehearse(own_code: bool) -> None:
    """Fail unless the wall starts here, and the reference solution passes as it did where it was exported."""
    try:
        bundle = Bundle(Path.cwd())
        confined = confine_if_possible(bundle.folder) if own_code else True
        if confined:
            with contextlib.closing(Wall(secrets=(str(bundle.folder),))) as wall:
                wall.server(Runtime())
        with Grader(confined=confined, secrets=[bundle.folder]) as grader:
            assignment = bundle.load()  # its reference is graded as a student, against the frozen answers
            result = grader.grade(assignment, Submission("reference", assignment.reference))
            results_json(Report(require_passing(assignment, result), bundle.course))
    except (GraderError, UsageError) as error:
        sys.exit(str(error))
    except WallError as error:
        sys.exit(f"{str(error).partition(' For code')[0]} No submission could be graded, so the image is not built.")


if __name__ == "__main__":
    main()
