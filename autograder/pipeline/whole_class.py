"""A class's downloads, to its gradebook."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from ..course.gradebook import Gradebook
from ..course.output import MARKS, Output
from ..course.roster import Roster, enrol, named
from ..course.store import Move, Store
from ..course.summary import Summary
from ..course.workspace import Workspace
from ..errors import UsageError
from ..grading.grader import Grader
from ..platforms.roster_file import read_roster, students
from ..platforms.sources import Sources
from .class_run import ClassRun
from .options import Options
from .publish import publish, withdraw_uploads

Progress = Callable[[int], AbstractContextManager[Callable[[float], object]]]  # is given the number of students


class ClassOptions(NamedTuple):
    sources: tuple[Path, ...]
    rosters: tuple[Path, ...]
    exports: tuple[Path, ...]  # a platform's gradebooks, to fill in
    marks: Path | None
    only: tuple[str, ...]
    cluster: str | None


class GradedClass(NamedTuple):
    summaries: list[Summary]  # of this run
    ran: int  # results for which some student code ran
    book: Gradebook
    moves: list[Move]
    written: list[Path]
    notices: list[str]


def grade_class(workspace: Workspace, options: Options, asked: ClassOptions, progress: Progress) -> GradedClass:
    course, identifier = workspace.course, workspace.identifier(options.assignment)
    places = [str(source.resolve()) for source in asked.sources]
    if str(options.output.resolve()) in places:
        raise UsageError(f"{options.output} cannot be both a source and where results go. Choose another with -o.")
    if len({path.name for path in asked.exports}) < len(asked.exports):
        raise UsageError("Two gradebooks have the same file name. Rename one.")

    rosters = list(asked.rosters)
    if not rosters and course.settings.roster:
        rosters.append(course.folder / course.settings.roster)
    exports = list(map(read_roster, asked.exports))
    roster = Roster((sheet.path, students(sheet)) for sheet in (*map(read_roster, rosters), *exports))
    seed = workspace.seed(options.seed)
    output = Output(options.output, seed)
    marks = asked.marks or options.output / MARKS
    ours = [*rosters, *asked.exports, marks, *workspace.secrets]

    secrets = [*ours, options.output, *asked.sources]
    with _grader(workspace, options, asked.cluster, output.cache, secrets) as grader:
        store = Store(grader.runner.cache, output)
        uploads = Sources(identifier, store.cache, roster.canvas_ids, ours).read(asked.sources)
        people = enrol(roster, uploads)
        chosen = list(dict.fromkeys(named(name, people) for name in asked.only))

        run = ClassRun(course, people, identifier, grader, store, seed, marks)
        to_grade = chosen or [person for person in people if person.uploads]
        with progress(len(to_grade)) as advance:
            run.grade(to_grade, bool(chosen), advance)
        if not any(run.subjects):
            identifier.raise_for_broken_specs()

        kept = store.kept(run.summaries, places, bool(options.assignment), {person.id for person in chosen})
        book = Gradebook(people, [*run.summaries, *kept])
        written, notices = publish(run, book, roster, exports)
        moves = store.close(book.summaries, run.summaries, places)
    if moves:
        notices += withdraw_uploads(options.output, written)
    return GradedClass(run.summaries, run.ran, book, moves, written, notices)


def _grader(workspace: Workspace, options: Options, address: str | None, cache: Path, secrets: list[Path]) -> Grader:
    jobs, cluster = options.jobs, None
    if address:
        from ..grading.cluster import Cluster

        cluster = Cluster(address, workspace.notify)
        jobs = jobs or cluster.jobs
    return Grader(jobs=jobs, cache=cache, confined=options.confined, secrets=secrets, executor=cluster)
