"""`grade.py class SOURCE...`"""

import os
import signal
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from ...classroom.gradebook import Gradebook
from ...classroom.ledger import Ledger, Move
from ...classroom.publish import publish, withdraw_uploads
from ...classroom.roster import Person, Roster, enrol
from ...classroom.roster_file import read_roster
from ...classroom.run import ClassRun
from ...classroom.sources import Sources
from ...errors import UsageError, suggest
from ...formats.text import count, number, printable
from ...grading.grader import Grader
from ...reports.output import MARKS, OUTBOX, Output
from ...submission.identify import Identifier
from ..common import Workspace, grading_options, notify
from ..progress import progress

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_SHOWN = 20


@click.command("class")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@grading_options
@click.option("--roster", "rosters", type=_FILE, multiple=True, help="A CSV file of the students and their ids.")
@click.option("--gradebook", "exports", type=_FILE, multiple=True, help="Canvas's or Moodle's export, to fill in.")
@click.option("--marks", type=click.Path(file_okay=False, path_type=Path), help="The folder of the marks sheets.")
@click.option("--only", metavar="ID", multiple=True, help="Run this student's code again, and nobody else's.")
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
    marks: Path | None,
    only: tuple[str, ...],
    cluster: str | None,
) -> None:
    """Grade a whole class.

    Each SOURCE is a folder of submissions, or a download from Canvas, Moodle or Gradescope, zipped or not.
    """
    here, tops = Path.cwd(), {source.resolve() for source in sources}
    workspace = Workspace(*(folder for folder in (here, *here.parents) if folder.parent in tops))
    course, places = workspace.course, [str(source.resolve()) for source in sources]
    identifier = Identifier(workspace.known, workspace.find(assignment) if assignment else None)
    if str(output.resolve()) in places:
        raise UsageError(f"{output} cannot be both a source and where results go. Choose another with -o.")
    if len({path.name for path in exports}) < len(exports):
        raise UsageError("Two gradebooks have the same file name. Rename one.")
    listed = rosters or ([course.folder / course.settings.roster] if course.settings.roster else [])
    to_fill = list(map(read_roster, exports))
    roster = Roster([*map(read_roster, listed), *to_fill])
    seed, marks = workspace.seed(seed), marks or output / MARKS
    out, ours = Output(output, seed, course), [*listed, *exports, marks, *workspace.secrets]

    executor = None
    if cluster:
        from ...classroom.cluster import Cluster

        executor = Cluster(cluster, notify)
        jobs = jobs or executor.jobs
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    secrets = [*ours, output, *sources]
    try:
        with Grader(jobs=jobs, cache=out.cache, confined=not unconfined, secrets=secrets, executor=executor) as grader:
            ledger = Ledger(grader.runner.cache, out)
            people = enrol(roster, Sources(identifier, ledger.cache, roster.canvas_ids, ours).read(sources))
            chosen = list(dict.fromkeys(_named(name, people) for name in only))
            run = ClassRun(people, identifier, grader, ledger, seed, marks)
            students = chosen or [person for person in people if person.handins]
            with progress("Grading", len(students)) as advance:
                run.grade(students, bool(only), advance)
            if not any(run.subjects):
                workspace.explain_unidentified(identifier)
            kept = ledger.kept(run.summaries, places, bool(assignment), {person.id for person in chosen})
            book = Gradebook(people, [*run.summaries, *kept])
            written, notices = publish(run, book, roster, to_fill)
            moves = ledger.close(book.summaries, run.summaries, places)
            notices += withdraw_uploads(output, written) if moves else []
    except KeyboardInterrupt:
        notify("\nStopped. What was finished is saved, and the same command goes on from there.")
        sys.exit(130)
    except OSError as error:
        raise UsageError(f"{error.filename2 or error.filename or output}: {error.strerror}.") from None

    click.echo(printable("\n".join(_account(run, book, moves))))
    notify("\n".join([*notices, *(f"Wrote {path}" for path in written), f"To send back: {output / OUTBOX}{os.sep}"]))
    sys.exit(1 if any(summary.errors for summary in run.summaries) else 0)


def _named(name: str, people: list[Person]) -> Person:
    found = [person for person in people if person.id == name]
    found = found or [person for person in people if name.casefold() in map(str.casefold, person.aliases)]
    if len(found) > 1:
        raise UsageError(f"'{name}' could be {' or '.join(person.id for person in found)}. Give one of those ids.")
    if not found:
        near = suggest(name, (person.id for person in people))
        raise UsageError(f"There is no student '{name}'. {near if len(near) < 200 else ''}".strip())
    if not found[0].handins:
        raise UsageError(f"The sources hold nothing from {name}.")
    return found[0]


def _account(run: ClassRun, book: Gradebook, moves: list[Move]) -> Iterator[str]:
    yield f"Graded {count(len(run.summaries), 'submission')}; student code ran for {run.ran:,}."
    for name, column in book.columns.items():
        scores = [summary.score for summary in column if summary.score is not None]
        parts = [count(len(scores), "grade")]
        if scores:
            parts += [f"mean {number(round(sum(scores) / len(scores), 2))} of {number(max(s.points for s in column))}"]
        others = {
            "awaiting staff": sum(bool(summary.awaiting) and not summary.errors for summary in column),
            "late": sum(bool(summary.days_late) for summary in column),
            "flagged": sum(bool(summary.flags) for summary in column),
            "with a grader error": sum(bool(summary.errors) for summary in column),
        }
        yield f"  {name}: " + ", ".join(parts + [f"{amount:,} {what}" for what, amount in others.items() if amount])
    troubles: dict[str, list[str]] = {}
    for summary in sorted(run.summaries, key=lambda summary: (not summary.errors, summary.student)):
        if trouble := f"Grader error: {summary.errors[0]}" if summary.errors else summary.problem:
            troubles.setdefault(trouble, []).append(summary.student)
    for trouble, students in list(troubles.items())[:_SHOWN]:
        yield f"{students[0]}{f' and {len(students) - 1:,} more' if students[1:] else ''}: {trouble}"
    if len(troubles) > _SHOWN:
        yield f"And {len(troubles) - _SHOWN:,} more, which class.html lists."
    if moves:
        yield f"{count(len(moves), 'score')} moved:"
    for student, name, before, after, gone in moves:
        old, new = ("blank" if score is None else number(score) for score in (before, after))
        yield f"  {student}  {name}  {old} -> {'no submission' if gone else new}"
