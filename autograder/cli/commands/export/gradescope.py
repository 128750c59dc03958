"""`grade.py export gradescope ASSIGNMENT -o FILE.zip`"""

from pathlib import Path

import click

from ....assignment.assignment import load
from ....authoring.audit import require_linters
from ....authoring.bundle import write_zip
from ....course.workspace import Workspace
from ....platforms.gradescope.container import container
from ....platforms.gradescope.pack import grade_from_copy, pack
from ....reports.render import render
from ...common import notify
from ...exporting import platform_options, take_snapshot, zip_path


@click.command("gradescope")
@platform_options(daily_limit=None)
def command(name: str, output: Path | None, daily_limit: int | None, seed: int | None, jobs: int | None) -> None:
    """An autograder to upload to Gradescope."""
    workspace = Workspace(notify)
    course, assignment = workspace.course, load(workspace.find(name), workspace.seed(seed))
    output = zip_path(output, assignment, "gradescope")
    require_linters(assignment)
    snapshot = take_snapshot(workspace, assignment, jobs, mistakes=True)
    files = pack(snapshot, course, daily_limit)
    grade_from_copy(files)
    write_zip(output, files, private=True)
    advice = render(
        course.folder,
        "gradescope/advice.txt",
        output=output,
        container=container(snapshot),
        reference=snapshot.reference,
        policy=course.policy(assignment.name),
        free_late_days=course.settings.free_late_days,
        daily_limit=daily_limit,
    )
    click.echo(advice, nl=False)
