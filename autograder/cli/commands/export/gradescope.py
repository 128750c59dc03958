"""`grade.py export gradescope ASSIGNMENT -o FILE.zip`"""

from pathlib import Path

import click

from ....exports.bundle import write_zip
from ....exports.gradescope.container import container
from ....exports.gradescope.pack import pack, rehearse
from ....reports.render import render
from ....spec.assignment import load
from ...common import Workspace
from ...exporting import platform_options, take_snapshot, zip_path


@click.command("gradescope")
@platform_options(daily_limit=None)
def command(name: str, output: Path | None, daily_limit: int | None, seed: int | None, jobs: int | None) -> None:
    """An autograder to upload to Gradescope."""
    workspace = Workspace()
    course, assignment = workspace.course, load(workspace.find(name), workspace.seed(seed))
    output = zip_path(output, assignment, "gradescope")
    snapshot = take_snapshot(workspace, assignment, jobs, mistakes=True)
    files = pack(snapshot, course, daily_limit)
    rehearse(files)
    write_zip(output, files, private=True)
    advice = render(
        course.folder,
        "gradescope/advice.txt",
        output=output,
        container=container(snapshot),
        reference=snapshot.reference,
        policy=course.policy(assignment.name),
        daily_limit=daily_limit,
    )
    click.echo(advice, nl=False)
