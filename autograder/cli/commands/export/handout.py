"""`grade.py export handout ASSIGNMENT -o FILE.zip`"""

from pathlib import Path

import click

from ....assignment.assignment import load
from ....authoring.bundle import write_zip
from ....authoring.handout import FOLDER, PUBLIC_SEED
from ....authoring.handout.data import PublicData
from ....authoring.handout.pack import pack
from ....course.workspace import Workspace
from ....formats.text import count, printable
from ....grading.grader import Grader
from ...common import confine_if_possible, jobs_option, notify, seed_option
from ...exporting import zip_path


@click.command("handout")
@click.argument("name", metavar="ASSIGNMENT")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The zip to write; by default ASSIGNMENT-handout.zip.",
)
@seed_option
@jobs_option
def command(name: str, output: Path | None, seed: int | None, jobs: int | None) -> None:
    """The starter, the training data and a self-check, for students."""
    workspace = Workspace(notify)
    folder = workspace.find(name)
    data = PublicData(load(folder, PUBLIC_SEED), lambda: load(folder, workspace.seed(seed)))
    output = zip_path(output, data.assignment, "handout")
    with Grader(jobs=jobs, confined=confine_if_possible(folder), secrets=workspace.secrets) as grader:
        files, manifest = pack(data, grader, workspace.course.folder)
    write_zip(output, files)
    lines = [f"Wrote {output}, with:", *(f"  {file}" for file in sorted(files) if not file.startswith(FOLDER))]
    lines.append(f"Students run `python selfcheck.py`, which has {count(manifest.tests, 'test')}.")
    if manifest.absent:
        lines += ["These cannot run at home:", *(f"  {line}" for line in manifest.absent)]
    click.echo(printable("\n".join(lines)))
