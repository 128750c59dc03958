"""`grade.py export codabench ASSIGNMENT -o FILE.zip`"""

from datetime import datetime
from pathlib import Path

import click

from ....assignment.assignment import load
from ....authoring.bundle import write_zip
from ....course.workspace import Workspace
from ....formats.times import read_time
from ....platforms.codabench.pack import MOST_SECONDS, longest, pack, score_from_copy
from ....platforms.codabench.phases import phases
from ....reports.render import render
from ...common import notify
from ...exporting import platform_options, take_snapshot, zip_path


@click.command("codabench")
@platform_options(daily_limit=5)
@click.option("--opens", type=read_time, metavar="TIME", help="When the public phase starts; by default now.")
@click.option("--closes", type=read_time, metavar="TIME", help="When it ends; by default at the due date.")
@click.option(
    "--image",
    default="codalab/codalab-legacy:py312",
    show_default=True,
    help="A container image with Python 3.10 or later.",
)
def command(
    name: str,
    output: Path | None,
    daily_limit: int,
    seed: int | None,
    jobs: int | None,
    opens: datetime | None,
    closes: datetime | None,
    image: str,
) -> None:
    """A competition bundle to upload to Codabench."""
    workspace = Workspace(notify)
    course, assignment = workspace.course, load(workspace.find(name), workspace.seed(seed))
    output = zip_path(output, assignment, "codabench")
    both = phases(assignment, course.policy(assignment.name), opens, closes)
    files = pack(take_snapshot(workspace, assignment, jobs, mistakes=False), both, course, image, daily_limit)
    score_from_copy(files, both)
    write_zip(output, files, private=True)
    advice = render(
        course.folder, "codabench/advice.txt", output=output, phases=both, image=image, daily_limit=daily_limit
    )
    click.echo(advice, nl=False)
    if longest(both) > MOST_SECONDS:
        notify(f"The limits allow an entry {longest(both)} s, but Codabench stops it after {MOST_SECONDS} s.")
