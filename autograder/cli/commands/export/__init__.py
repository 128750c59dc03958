"""`grade.py export KIND ASSIGNMENT -o FILE.zip`, with one module for each kind."""

import click

from ...lazy import Package


class Kinds(Package):
    package = __name__


@click.group("export", cls=Kinds)
def command() -> None:
    """Pack an assignment for students, Gradescope or Codabench."""
