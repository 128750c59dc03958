"""`grade.py list`"""

import click

from ...assignment.assignment import Assignment
from ...course.workspace import Workspace
from ...errors import GraderError, UsageError
from ...formats.text import number, printable
from ..common import notify


@click.command("list")
def command() -> None:
    """Show each assignment, its points and where it came from."""
    rows, problems = [("Assignment", "Points", "From", "Title")], []
    for name, found in Workspace(notify).known.items():
        try:
            assignment = Assignment(found.folder, 0)
        except (UsageError, GraderError) as error:
            rows.append((name, "-", found.origin, "(broken: see below)"))
            problems.append(f"\n{error}")
        else:
            rows.append((name, number(assignment.points), found.origin, " ".join(assignment.spec.title.split())))
    first, second, third = (max(len(row[at]) for row in rows) for at in range(3))
    lines = [f"{name:<{first}}  {points:>{second}}  {origin:<{third}}  {title}" for name, points, origin, title in rows]
    click.echo(printable("\n".join([*lines, *problems])))
