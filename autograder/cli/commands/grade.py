"""`grade.py SUBMISSION`"""

import os
import sys
from pathlib import Path

import click

from ...errors import GraderError
from ...grading.grader import Entry, Grader, ungraded
from ...reports.output import Output
from ...reports.pages import terminal
from ...reports.render import environment
from ...reports.view import Report
from ...spec.assignment import load
from ...submission.collect import collect
from ...submission.identify import UNIDENTIFIED, Identifier
from ..common import Workspace, confine_if_possible, grading_options, notify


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
    workspace = Workspace(submission)
    identifier = Identifier(workspace.known, workspace.find(assignment) if assignment else None)
    student = identifier.student_of(submission)
    found = identifier.identify(student, submission.absolute().name, lambda: collect(submission))
    if not found.submissions:
        workspace.explain_unidentified(identifier)
    seed = workspace.seed(seed)

    entries, others = [], [ungraded(student, UNIDENTIFIED, seed, found.problem)] if found.problem else []
    for folder, work in found.submissions.items():
        try:
            entries.append(Entry(load(folder, seed), work))
        except GraderError as error:
            others.append(ungraded(student, folder.name, seed, error=str(error)))

    out = Output(output, seed, workspace.course)
    confined = confine_if_possible(*found.submissions) if own_code else not unconfined
    results = []
    with Grader(jobs=jobs, cache=out.cache, confined=confined, secrets=[*workspace.secrets, output]) as grader:
        for entry, result in grader.grade_all(entries, spread=True, meanwhile=lambda: environment(out.course.folder)):
            results.append(out.write(result, entry.assignment.registry.reporters))
    results = sorted(results, key=lambda result: result.assignment) + list(map(out.write, others))

    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    for result in results:
        click.echo(terminal(Report(result, workspace.course), colour), color=colour)
        notify(f"Reports: {out.place(student, result.assignment)}{os.sep}\n")
    sys.exit(1 if any(result.errors for result in results) else 2 if found.ambiguous else 0)
