"""`grade.py work [STUDENT]`"""

from pathlib import Path

import click

from ...course.output import STORE
from ...course.store import Store
from ...errors import UsageError
from ...formats.text import count, printable
from ...formats.times import show_time
from ...submission.work import Work, counting
from ..common import assignment_option, output_option


@click.command("work")
@click.argument("student", required=False)
@assignment_option
@output_option
def command(student: str | None, assignment: str | None, output: Path) -> None:
    """List each version of the work that `class` has stored."""
    if not (output / STORE).exists():
        raise UsageError(f"Nothing is stored in {output} yet.")
    lines = []
    with Store(output) as store:
        for name in [Path(assignment).name] if assignment else sorted(store.recorded("assignment")):
            for owner in [student] if student else sorted(store.handed_in(name)):
                versions = store.work(name, owner)
                lines += [f"{name}  {owner}@{at}  {_about(work, versions)}" for at, work in enumerate(versions, 1)]
    if not lines:
        raise UsageError("No such work is stored. A student is named by their id in the gradebook.")
    click.echo(printable("\n".join(lines)))


def _about(work: Work, versions: list[Work]) -> str:
    state = "replaced" if work.has_code or work.guessed else "beside"
    if work.removed or work is counting(versions):
        state = "removed" if work.removed else "counts"
    when = f"submitted {show_time(work.submitted)}" if work.submitted else f"stored {show_time(work.received)}"
    return f"{state:8}  {when}  {count(len(work.files), 'file')} from {work.origin}"
