"""`grade.py class [SOURCE]...`"""

import os
import signal
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click

from ...course.output import OUTBOX
from ...course.workspace import Workspace
from ...errors import UsageError
from ...formats.text import count, number, printable
from ...pipeline.options import Options
from ...pipeline.publish import GradedClass
from ...pipeline.whole_class import ClassOptions, grade_class
from ...reports.render import points
from ..common import grading_options, notify
from ..progress import progress

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_SHOWN = 20


@click.command("class")
@click.argument("sources", metavar="[SOURCE]...", nargs=-1, type=click.Path(exists=True, path_type=Path))
@grading_options
@click.option("--roster", "rosters", type=_FILE, multiple=True, help="A CSV file of the students and their ids.")
@click.option("--gradebook", "exports", type=_FILE, multiple=True, help="Canvas's or Moodle's export, to fill in.")
@click.option("--overwrite", is_flag=True, help="Also replace grades in the export that we did not put there.")
@click.option("--marks", type=click.Path(file_okay=False, path_type=Path), help="The folder of the marks sheets.")
@click.option("--only", metavar="ID", multiple=True, help="Run this student's code again, and nobody else's.")
@click.option(
    "--remove", metavar="ID[@N]", multiple=True, help="Stop a student's work, a version or a source counting."
)
@click.option("--restore", metavar="ID[@N]", multiple=True, help="Make a student's work, or a version, count again.")
@click.option("--cluster", metavar="ADDRESS", help="Run on a dask scheduler's workers.")
def command(
    sources: tuple[Path, ...],
    assignment: str | None,
    output: Path,
    seed: int | None,
    jobs: int | None,
    unconfined: bool,
    rosters: tuple[Path, ...],
    exports: tuple[Path, ...],
    overwrite: bool,
    marks: Path | None,
    only: tuple[str, ...],
    remove: tuple[str, ...],
    restore: tuple[str, ...],
    cluster: str | None,
) -> None:
    """Grade a whole class.

    Each SOURCE is a folder of submissions, or a download from Canvas, Moodle or Gradescope, zipped or not.
    It adds to the work that the output folder holds. Without one, that work is graded again.
    """
    here, tops = Path.cwd(), {source.resolve() for source in sources}
    workspace = Workspace(notify, *(folder for folder in (here, *here.parents) if folder.parent in tops))
    options = Options(assignment, output, seed, jobs, not unconfined)
    asked = ClassOptions(sources, rosters, exports, overwrite, marks, only, remove, restore, cluster)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        graded = grade_class(workspace, options, asked, partial(progress, "Grading"))
    except KeyboardInterrupt:
        notify("\nStopped. What was finished is saved, and the same command goes on from there.")
        sys.exit(130)
    except OSError as error:
        raise UsageError(f"{error.filename2 or error.filename or output}: {error.strerror}.") from None

    click.echo(printable("\n".join(_account(graded))))
    written = [f"Wrote {path}" for path in graded.written]
    notify("\n".join([*graded.notices, *written, f"To send back: {output / OUTBOX}{os.sep}"]))
    sys.exit(1 if any(summary.errors for summary in graded.summaries) else 0)


def _account(graded: GradedClass) -> Iterator[str]:
    handed_in = sum(not summary.missing for summary in graded.summaries)
    yield f"Graded {count(handed_in, 'submission')}; student code ran for {graded.ran:,}."
    for name, column in graded.book.columns.items():
        scores = [summary.score for summary in column if summary.score is not None]
        parts = [count(len(scores), "grade")]
        if scores:
            parts += [f"mean {points(sum(scores) / len(scores))} of {points(max(s.points for s in column))}"]
        others = {
            "awaiting staff": sum(bool(summary.awaiting) and not summary.errors for summary in column),
            "late": sum(bool(summary.days_late) for summary in column),
            "flagged": sum(bool(summary.flags) for summary in column),
            "with a grader error": sum(bool(summary.errors) for summary in column),
        }
        yield f"  {name}: " + ", ".join(parts + [f"{amount:,} {what}" for what, amount in others.items() if amount])
    troubles: dict[str, list[str]] = {}
    for summary in sorted(graded.summaries, key=lambda summary: (not summary.errors, summary.student)):
        if trouble := f"Grader error: {summary.errors[0]}" if summary.errors else summary.problem:
            troubles.setdefault(trouble, []).append(summary.student)
    for trouble, students in list(troubles.items())[:_SHOWN]:
        yield f"{students[0]}{f' and {len(students) - 1:,} more' if students[1:] else ''}: {trouble}"
    if len(troubles) > _SHOWN:
        yield f"And {len(troubles) - _SHOWN:,} more, which class.html lists."
    if graded.moves:
        yield f"{count(len(graded.moves), 'score')} moved:"
    for student, name, before, after, gone in graded.moves:
        old, new = ("blank" if score is None else points(score) for score in (before, after))
        if old == new and before is not None and after is not None:
            old, new = number(before), number(after)
        yield f"  {student}  {name}  {old} -> {'no submission' if gone else new}"
