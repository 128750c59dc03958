"""`grade.py import SOURCE --name NAME`"""

from pathlib import Path

import click

from ...authoring.scaffold import new_folder
from ...formats.text import printable
from ...platforms.importing.finish import finish, with_reference
from ...platforms.importing.source import draft_of
from ..common import unconfined_option
from ..invoked import as_typed

_EXISTING = click.Path(exists=True, path_type=Path)


@click.command("import")
@click.argument("source", type=_EXISTING)
@click.option("--name", required=True, help="The new assignment's name.")
@click.option("--reference", type=_EXISTING, help="A right solution, where the source has none.")
@unconfined_option
def command(source: Path, name: str, reference: Path | None, unconfined: bool) -> None:
    """Write assignments/NAME from another grader's assignment.

    SOURCE is an otter or nbgrader notebook, a Python file with doctests, or a folder or zip that holds one of
    those, a Gradescope autograder or a problem package.
    """
    folder = new_folder(Path("assignments"), name)
    draft = draft_of(source)
    if reference:
        draft = with_reference(draft, reference)
    summary, *notes = finish(draft, folder, confined=not unconfined)
    click.echo(printable("\n- ".join([summary, *notes])))
    click.echo(f"\nRead spec.yaml, and then run: {as_typed()} check {name}")
