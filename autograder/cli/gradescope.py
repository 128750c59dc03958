"""What a Gradescope bundle's two scripts start. It is not one of the commands that people type."""

import json
import sys
from pathlib import Path

import click

from ..authoring.audit import require_passing_reference
from ..errors import GraderError, UsageError
from ..exports.gradescope.run import Source, results
from ..formats.files import write_atomic
from ..grading.grader import Grader
from ..reports.gradescope import results_json
from ..reports.pages import terminal
from ..reports.view import Report
from .common import confine_if_possible


@click.group()
def main() -> None:
    """The working folder is the unpacked bundle."""


@main.command()
@click.argument("started", type=float)
@click.argument("timeout", type=float)
def run(started: float, timeout: float) -> None:
    """Grade ../submission within TIMEOUT seconds of STARTED, which is in seconds since the epoch."""
    source = Source(Path.cwd())
    data, report = results(source, deadline=started + timeout - min(30, timeout / 3))
    write_atomic(source.folder.parent / "results" / "results.json", json.dumps(data, indent=2, allow_nan=False))
    if report:  # staff alone see what is printed
        click.echo(terminal(report, colour=False))


@main.command()
def rehearse() -> None:
    """Fail unless the reference solution passes here as it did where it was exported."""
    try:
        source = Source(Path.cwd())
        with Grader(confined=confine_if_possible(source.folder), secrets=[source.folder]) as grader:
            results_json(Report(require_passing_reference(source.load(), grader), source.course))
    except (GraderError, UsageError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
