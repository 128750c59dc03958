"""`grade.py schema [ASSIGNMENT]`"""

import click

from ...assignment import host
from ...authoring.schema import schema_text
from ...course.workspace import Workspace
from ..common import notify


@click.command("schema")
@click.argument("assignment", required=False)
def command(assignment: str | None) -> None:
    """Print a JSON Schema of spec.yaml, for editors.

    With an ASSIGNMENT, it also covers what that one's plugin.py adds.
    """
    workspace = Workspace(notify)
    click.echo(schema_text(host.registry(workspace.find(assignment) if assignment else None)), nl=False)
