"""`grade.py new NAME`"""

from pathlib import Path

import click

from ...authoring.scaffold import scaffold


@click.command("new")
@click.argument("name")
def command(name: str) -> None:
    """Write a small working assignment in assignments/NAME."""
    for path in scaffold(Path("assignments"), name):
        click.echo(f"Wrote {path}")
    program = click.get_current_context().find_root().info_name or "autograder"
    click.echo(f"\nEdit them, and then run: {'python ' * program.endswith('.py')}{program} check {name}")
