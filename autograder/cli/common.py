"""What the commands share: their options, and how they speak."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from ..formats.text import printable
from ..sandbox.wall import can_confine

F = TypeVar("F", bound=Callable[..., object])

assignment_option = click.option("-a", "--assignment", help="An assignment's name, or the path of its folder.")
output_option = click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default="results",
    help="Where reports go.",
)
seed_option = click.option("--seed", type=click.IntRange(0), help="Use this seed, not the course's.")
jobs_option = click.option("-j", "--jobs", type=click.IntRange(1, 1024), help="Workers; by default one for each core.")
unconfined_option = click.option("--unconfined", is_flag=True, help="Run without the wall. For code that you trust.")


def grading_options(command: F) -> F:
    for option in (unconfined_option, jobs_option, seed_option, output_option, assignment_option):
        command = option(command)
    return command


def notify(message: str) -> None:
    click.echo(printable(message), err=True)


def confine_if_possible(*secrets: Path) -> bool:
    """For the course's own code: use the wall where it can be proved, and else go on with a notice."""
    if can_confine(tuple(map(str, secrets))):
        return True
    notify("The wall cannot be proved on this system. This is the course's own code, so it runs without one.")
    return False
