"""What the commands share: their options, and the course that they run in."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from ..errors import WallError
from ..formats.text import printable
from ..sandbox.wall import Wall
from ..spec import course, host, seed
from ..spec.assignment import load
from ..submission.identify import Identifier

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


class Workspace:
    """The course that the working folder lies in, and the assignments known there.

    Nothing is taken from inside `submissions`, where a plugin or a template would be a student's.
    """

    def __init__(self, *submissions: Path) -> None:
        start = Path.cwd()
        for submission in map(Path.resolve, submissions):
            if start.is_relative_to(submission):
                start = submission.parent
        self.course = course.find_course(start)
        self.known = host.discover(self.course.folder, start)
        for message in host.installed().broken:
            notify(message)

    def find(self, assignment: str) -> Path:
        return host.find(assignment, self.known)

    @staticmethod
    def explain_unidentified(identifier: Identifier) -> None:
        """The work may be for an assignment whose spec is too broken to say so. If one is, raise its error."""
        for name, folder in identifier.folders.items():
            if not identifier.wanted[name]:
                load(folder, 0)

    def seed(self, given: int | None) -> int:
        return seed.course_seed(self.course, notify) if given is None else given

    @property
    def secrets(self) -> list[Path]:
        return [self.course.folder / seed.FILE]


def confine_if_possible(*secrets: Path) -> bool:
    """For the course's own code: use the wall where it can be proved, and else go on with a notice."""
    wall = Wall(secrets=tuple(map(str, secrets)))
    try:
        wall.server()
    except WallError:
        notify("The wall cannot be proved on this system. This is the course's own code, so it runs without one.")
        return False
    finally:
        wall.close()
    return True
