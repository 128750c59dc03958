"""`grade.py check [ASSIGNMENT]`"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from ...assignment.assignment import Assignment, load
from ...authoring.attack.attack import attack
from ...authoring.audit import audit
from ...authoring.findings import Finding
from ...authoring.spread import spread
from ...course.workspace import Workspace
from ...errors import GraderError, UsageError
from ...formats.text import count, number, printable
from ...grading.grader import Grader
from ..common import confine_if_possible, jobs_option, notify, seed_option
from ..progress import progress


@click.command("check")
@click.argument("assignments", metavar="[ASSIGNMENT]...", nargs=-1)
@click.option("--seeds", type=click.IntRange(1, 1000), help="Also grade the right solutions on this many seeds.")
@click.option("--strict", is_flag=True, help="Fail on a warning too.")
@click.option("--no-attack", is_flag=True, help="Try no lazy solutions, and no small changes to the reference.")
@click.option("--changes", type=click.IntRange(0), help="How many small changes to try. By default, up to 60.")
@seed_option
@jobs_option
def command(
    assignments: tuple[str, ...],
    seeds: int | None,
    strict: bool,
    no_attack: bool,
    changes: int | None,
    seed: int | None,
    jobs: int | None,
) -> None:
    """Is an assignment sound? By default, check all of the course's own.

    Right solutions must pass, the starter must earn nothing, and every known mistake must be caught. Then
    the tests are attacked with wrong solutions that are made from the reference.
    """
    workspace = Workspace(notify)
    folders = list(map(workspace.find, assignments)) or _own(workspace)
    if seed is None:  # the course's, if it has one yet
        made = workspace.course.settings.seed_fingerprint and all(path.exists() for path in workspace.secrets)
        seed = workspace.seed(None) if made else 0
    confined, status = confine_if_possible(*folders), 0
    for folder in folders:
        levels = Counter[str]()
        try:
            assignment = load(folder, seed)
            size = f"{count(len(assignment.items), 'test')} worth {number(assignment.points)}"
            click.echo(printable(f"{folder.name}: {assignment.spec.title}, {size}"))
            with Grader(jobs=jobs, confined=confined, secrets=workspace.secrets) as grader:
                for finding in _findings(assignment, grader, seeds, not no_attack, changes):
                    levels[finding.level] += 1
                    click.echo(str(finding))
        except (UsageError, GraderError) as error:
            notify(str(error))
            levels["FAIL"] += 1
            status = max(status, 2 if isinstance(error, UsageError) else 1)
        failed = bool(levels["FAIL"] or (strict and levels["warn"]))
        warnings = f", with {count(levels['warn'], 'warning')}" if levels["warn"] else ""
        click.echo(printable(f"{folder.name} {'FAILS' if failed else 'passes'} the check{warnings}.\n"))
        status = max(status, int(failed))
    sys.exit(status)


def _own(workspace: Workspace) -> list[Path]:
    if Path("spec.yaml").is_file():
        return [Path.cwd()]
    own = [found.folder for found in workspace.known.values() if found.origin == "course"]
    return own or [found.folder for found in workspace.known.values()]


def _findings(
    assignment: Assignment, grader: Grader, seeds: int | None, attacks: bool, changes: int | None
) -> Iterator[Finding]:
    reference_passes = yield from audit(assignment, grader)
    if attacks and reference_passes:
        yield from attack(assignment, grader, changes, progress)
    if seeds and assignment.reference:
        yield from spread(assignment, grader, seeds)
