"""`grade.py similar [SOURCE]...`"""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...course.output import STORE
from ...course.workspace import Workspace
from ...errors import UsageError
from ...formats.text import count, printable
from ..common import assignment_option, notify, output_option

if TYPE_CHECKING:
    from ...similarity.entry import Class
    from ...similarity.findings import Findings

_SOURCE = click.Path(exists=True, path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_SHOWN = 20


@click.command("similar")
@click.argument("sources", metavar="[SOURCE]...", nargs=-1, type=_SOURCE)
@assignment_option
@output_option
@click.option("--top", metavar="N", type=click.IntRange(1), default=100, help="How many pairs to list; by default 100.")
@click.option("--past", metavar="SOURCE", type=_SOURCE, multiple=True, help="An earlier term's source or results.")
@click.option("--starter", "starters", type=_SOURCE, multiple=True, help="More code that never counts.")
@click.option("--roster", "rosters", type=_FILE, multiple=True, help="A CSV file of the students and their groups.")
def command(
    sources: tuple[Path, ...],
    assignment: str | None,
    output: Path,
    top: int,
    past: tuple[Path, ...],
    starters: tuple[Path, ...],
    rosters: tuple[Path, ...],
) -> None:
    """Look for copied work.

    Each SOURCE is as for `class`. Without one, the work that the output folder holds is compared.
    It runs no student code, and changes no grade.
    """
    from ...similarity import pages  # these import numpy, which `--help` should not wait for
    from ...similarity.findings import find
    from ...similarity.reading import Reader

    here, tops = Path.cwd(), {source.resolve() for source in (*sources, *past)}
    if output.resolve() in tops:
        raise UsageError(f"{output} cannot be both a source and where results go. Choose another with -o.")
    if stores := [source for source in sources if (source / STORE).is_file()]:
        raise UsageError(f"{stores[0]} is an output folder. To compare the work that it holds, give it with -o.")
    workspace = Workspace(notify, *(folder for folder in (here, *here.parents) if folder.parent in tops))
    rows = {}
    reader = Reader(workspace, assignment, output, list(rosters), list(starters))
    for compared in reader.classes(list(sources), list(past)):
        label = f"{compared.assignment}: " if compared.assignment else ""
        for notice in compared.notices[:_SHOWN]:
            notify(label + notice)
        if more := compared.notices[_SHOWN:]:
            notify(f"{label}And {len(more):,} more.")
        if not any(entry.role == "student" for entry in compared.entries):
            notify(f"{label}No submission has code in Python, C, C++, Java or JavaScript.")
            continue
        findings = find(compared.entries, top)
        page = pages.write_pages(output, workspace.course.folder, compared, findings)
        rows[compared.assignment] = list(islice(pages.rows(compared, findings), top))
        click.echo(f"{label}Compared {count(len(findings.closest), 'submission')}. {pages.headline(findings)}")
        for line in _account(compared, findings):
            click.echo(printable(line))
        notify(f"Wrote {page}")
    if not rows:
        raise UsageError("There is nothing to compare.")
    notify(f"Wrote {pages.write_pairs(output, rows)}")


def _account(compared: "Class", findings: "Findings") -> Iterator[str]:
    shown = [pair for pair in findings.pairs if pair.stands_out][:_SHOWN]
    for pair in shown:
        answers = f", with the same rare wrong answers in {count(len(pair.answers), 'test')}" if pair.answers else ""
        yield f"  {pair.score:.2f}  {compared.entries[pair.a].title} and {compared.entries[pair.b].title}{answers}"
    if findings.standing_out > len(shown):
        yield f"  And {findings.standing_out - len(shown):,} more."
    if others := sum(not pair.stands_out for pair in findings.by_answers):
        yield f"The page also has {count(others, 'pair')} with the same rare wrong answers."
