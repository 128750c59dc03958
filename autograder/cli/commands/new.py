"""`grade.py new NAME`"""

from pathlib import Path

import click

from ...authoring.scaffold import kinds, scaffold
from ..invoked import as_typed


@click.command("new")
@click.argument("name")
@click.option(
    "--language",
    type=click.Choice([kind for kind in kinds() if kind != "notebook"], case_sensitive=False),
    default="python",
    help="What students write.",
)
@click.option("--notebook", is_flag=True, help="Students hand in a Jupyter notebook.")
def command(name: str, language: str, notebook: bool) -> None:
    """Write a small working assignment in assignments/NAME."""
    if notebook and language != "python":
        raise click.UsageError("A notebook's language is Python.")
    for path in scaffold(Path("assignments"), name, "notebook" if notebook else language):
        click.echo(f"Wrote {path}")
    click.echo(f"\nEdit them, and then run: {as_typed()} check {name}")
