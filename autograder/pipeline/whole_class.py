"""A class's downloads into the store, and the store to its gradebook."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..course.database import one_run
from ..course.enrolment import Enrolment, Lists, named, remember
from ..course.extensions import with_extensions
from ..course.output import MARKS, Output
from ..course.published import Published
from ..course.release import migrate
from ..course.roster import Person
from ..course.store import Store
from ..course.workspace import Workspace
from ..errors import UsageError
from ..formats.sheets import Sheet
from ..grading.grader import Grader
from ..platforms.lms import Export, take_sent
from ..platforms.moodle.times import Times
from ..platforms.roster_file import read_roster, students
from ..platforms.sources import Sources
from ..submission.identify import UNIDENTIFIED
from . import timing, versions
from .class_run import grade_subject
from .intake import Intake
from .last_run import LastRun, last_run, recall_folders, record_run
from .options import Options
from .publish import GradedClass, publish
from .subject import ClassRun, Subject

Progress = Callable[[int], AbstractContextManager[Callable[[float], object]]]  # is given the number of students


class ClassOptions(NamedTuple):
    sources: tuple[Path, ...]
    rosters: tuple[Path, ...]
    exports: tuple[Path, ...]  # a platform's gradebooks, to fill in
    overwrite: bool  # whether grades that others put there give way
    marks: Path | None
    only: tuple[str, ...]
    remove: tuple[str, ...]
    restore: tuple[str, ...]
    cluster: str | None


def grade_class(workspace: Workspace, options: Options, asked: ClassOptions, progress: Progress) -> GradedClass:
    _refuse_misuse(options, asked)
    course, identifier = workspace.course, workspace.identifier(options.assignment)
    rosters = list(asked.rosters)
    if not rosters and course.settings.roster:
        rosters.append(course.folder / course.settings.roster)
    lists, exports = list(map(read_roster, rosters)), [Export(read_roster(path)) for path in asked.exports]
    seed = workspace.seed(options.seed)
    output = Output(options.output, seed)
    marks = asked.marks or options.output / MARKS
    ours = [*rosters, *asked.exports, marks, *workspace.secrets]

    with one_run(output.folder, workspace.notify), Store(output.folder) as store:
        migrate(store, output)
        recall_folders(store, workspace, identifier)
        with _grader(
            workspace, options, asked.cluster, output.cache, [*ours, options.output, *asked.sources]
        ) as grader:
            sheets = [export.sheet for export in exports]
            enrolment = Enrolment(_rows(lists), _rows(sheets), store.students(), store.recorded("student"))
            enrolment.read_sections([*lists, *sheets])
            sources = Sources(identifier, grader.runner.cache, enrolment.roster.canvas_ids, ours)
            for upload in sources.read(asked.sources):
                enrolment.hand_in(upload)
            people, published = enrolment.close(), Published(store, output)
            chosen = list(dict.fromkeys(named(name, people) for name in asked.only))
            _record(published, people, enrolment.renamed)
            revision = store.revision()
            course = with_extensions(course, store)
            run = ClassRun(course, seed, {person.id: person for person in people}, identifier, grader, published, marks)
            times = Times([*lists, *sheets], enrolment.roster)
            current, notices = _take_work(run, asked, enrolment, times, chosen or people)

            subjects = [Subject(run, name) for name in _to_grade(run, current, everyone=not chosen)]
            for subject in subjects:
                record_run(store, subject.name, _as_run(options, asked, last_run(store, subject.name).revision))
            with progress(len(chosen or people)) as advance:
                step = partial(advance, 1 / len(subjects))
                ran = sum(grade_subject(subject, chosen or people, bool(chosen), step) for subject in subjects)
        for export in exports:
            export.match(enrolment.roster, asked.overwrite)
        graded = publish(run, subjects, current, exports, chosen, notices)
        for subject in [] if chosen else subjects:
            record_run(store, subject.name, _as_run(options, asked, revision))
        return graded._replace(ran=ran)


def _refuse_misuse(options: Options, asked: ClassOptions) -> None:
    if options.output.resolve() in [source.resolve() for source in asked.sources]:
        raise UsageError(f"{options.output} cannot be both a source and where results go. Choose another with -o.")
    if len({path.name for path in asked.exports}) < len(asked.exports):
        raise UsageError("Two gradebooks have the same file name. Rename one.")
    if (asked.remove or asked.restore) and not options.assignment:
        raise UsageError("Say with -a which assignment's work is meant.")
    if not asked.sources and not options.output.is_dir():
        raise UsageError(f"Nothing is stored in {options.output} yet. Give a source.")


def _rows(sheets: list[Sheet]) -> Lists:
    return [(sheet.path, students(sheet)) for sheet in sheets]


def _as_run(options: Options, asked: ClassOptions, revision: int) -> LastRun:
    return LastRun(
        seed="" if options.seed is None else str(options.seed),
        confined=options.confined,
        rosters=[str(path.resolve()) for path in asked.rosters],
        exports=[str(path.resolve()) for path in asked.exports],
        marks=str(asked.marks.resolve()) if asked.marks else "",
        revision=revision,
    )


def _record(published: Published, people: list[Person], renamed: dict[str, list[str]]) -> None:
    store = published.store
    if store.fact("unread uploads", bool, False):
        take_sent(published, people, renamed)
        store.set_fact("unread uploads", False)
    moved = [summary for summary in store.summaries() if summary.student in renamed] if renamed else []
    store.leave_unfinished({summary.assignment for summary in moved})
    for summary in moved:
        published.rename(summary, renamed[summary.student][0])
    store.set_students(list(map(remember, people)), renamed)


def _take_work(
    run: ClassRun, asked: ClassOptions, enrolment: Enrolment, times: Times, people: list[Person]
) -> tuple[list[str], list[str]]:
    """Returns the assignments that this run is about, and what staff should be told."""
    store, identifier = run.published.store, run.identifier
    origins = [str(source.resolve()) for source in asked.sources]
    intake = Intake(store, identifier, origins, times, has_groups=bool(enrolment.roster.groups()))
    for person in people:
        if person in enrolment.uploads:
            intake.take(person.id, enrolment.uploads[person])
        elif asked.only and asked.sources:
            raise UsageError(f"The sources hold nothing from {person.id}.")
    if not asked.only:
        intake.reassign()
    if identifier.chosen:
        current = {identifier.chosen.name}
        with store.transaction():
            store.leave_unfinished(current)
            for change, names in ((versions.remove, asked.remove), (versions.restore, asked.restore)):
                for name in names:
                    change(store, identifier.chosen.name, name, list(run.people.values()))
    else:
        current = set(intake.given) if asked.sources else store.recorded("assignment")
    if not current:
        raise UsageError(f"Nothing is stored in {run.published.output.folder} yet. Give a source.")
    if current == {UNIDENTIFIED}:
        identifier.raise_for_broken_specs()
    for name in current:
        timing.take_worksheets(store, times, name, people, alone=len(current - {UNIDENTIFIED}) == 1)
        timing.take_recorded(run.published, name)
    return sorted(current - {UNIDENTIFIED}), list(intake.notices())


def _to_grade(run: ClassRun, current: list[str], everyone: bool) -> list[str]:
    """Those asked for, those that a run left unfinished, and those whose free late days depend on them."""
    store, order = run.published.store, run.course.by_due_date()
    names = {*current, *(store.unfinished() if everyone else ())}
    if run.course.settings.free_late_days and names & {*order}:
        first = min(map(order.index, names & {*order}))
        names |= store.recorded("assignment") & {*order[first:]}
    names &= run.identifier.folders.keys()
    store.leave_unfinished(names)
    return [UNIDENTIFIED, *(name for name in order if name in names), *sorted(names - {*order})]


def _grader(workspace: Workspace, options: Options, address: str | None, cache: Path, secrets: list[Path]) -> Grader:
    jobs, cluster = options.jobs, None
    if address:
        from ..grading.cluster import Cluster

        cluster = Cluster(address, workspace.notify)
        jobs = jobs or cluster.jobs
    return Grader(jobs=jobs, cache=cache, confined=options.confined, secrets=secrets, executor=cluster)
