"""Gathers what is compared: from the store or from sources, with past terms and staff's solutions."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..assignment.layout import SPEC
from ..course.enrolment import Enrolment
from ..course.output import STORE
from ..course.roster import Person
from ..course.store import Store
from ..course.workspace import Workspace
from ..errors import GraderError, UsageError
from ..formats.files import Files, digest_files
from ..grading.cache import Cache
from ..pipeline.intake import Intake
from ..platforms.moodle.times import Times
from ..platforms.roster_file import read_roster, students
from ..platforms.sources import Sources
from ..submission.collect import Unreadable, collect
from ..submission.gather import gather
from ..submission.identify import UNIDENTIFIED
from ..submission.work import counting
from .answers import wrong_answers
from .entry import Answer, Class, Entry, Role
from .provided import without_provided
from .syntax import syntax_of
from .task import Task


class Sent(NamedTuple):
    """One student's work, before it is read as code."""

    person: Person
    files: Files
    partners: list[str]
    problem: str = ""
    wrong: frozenset[Answer] | None = None


class Reader:
    def __init__(
        self, workspace: Workspace, assignment: str | None, output: Path, rosters: list[Path], starters: list[Path]
    ) -> None:
        self.identifier = workspace.identifier(assignment)
        self.output = output
        if not rosters and workspace.course.settings.roster:
            rosters = [workspace.course.folder / workspace.course.settings.roster]
        self.rosters = [(path, list(students(read_roster(path)))) for path in rosters]
        self.ours = [output, *rosters, *starters, *workspace.secrets]
        self.starter = _starter(starters)

    def classes(self, sources: list[Path], past: list[Path]) -> Iterator[Class]:
        chosen = self.identifier.chosen
        with Store(self.output) if (self.output / STORE).exists() else contextlib.nullcontext() as store:
            if sources:
                task = Task(self.identifier, chosen.name if chosen else "", self.starter)
                yield self._class(task, self._from_sources(task, sources, self._enrolment(store), store), past)
                return
            if not store:
                raise UsageError(f"Nothing is stored in {self.output} yet. Give a source.")
            people = self._enrolment(store).close()
            for name in self._stored(store):
                task = Task(self.identifier, name, self.starter)
                yield self._class(task, self._from_store(task, store, people, store), past)

    def _stored(self, store: Store) -> list[str]:
        chosen = self.identifier.chosen
        names = [chosen.name] if chosen else sorted(store.recorded("assignment") - {UNIDENTIFIED})
        for path in map(Path, store.fact("folders", dict[str, str], {}).values()):
            if not chosen and (path / SPEC).is_file():
                self.identifier.add(path)
        if not (names := [name for name in names if store.handed_in(name)]):
            raise UsageError(f"{self.output} holds no work{f' for {chosen.name}' if chosen else ''}. Give a source.")
        if lost := [name for name in names if name not in self.identifier.folders]:
            raise UsageError(f"The assignment {lost[0]} is stored, but its folder is not found. Choose one with -a.")
        return names

    def _enrolment(self, store: Store | None) -> Enrolment:
        if not store:
            return Enrolment(self.rosters, [], [], ())
        return Enrolment(self.rosters, [], store.students(), store.recorded("student"))

    def _class(self, task: Task, sent: Iterator[Sent], past: list[Path]) -> Class:
        notices: list[str] = []
        entries = _entries(task, sent, "student", "", notices)
        for source, prefix in zip(past, _prefixes(past), strict=True):
            earlier = _entries(task, self._from_past(task, source), "past", prefix, notices)
            if not earlier:
                notices.insert(0, f"{source} has no work to compare against.")
            entries += earlier
        if not task.name:
            entries, provided = without_provided(entries)
            notices += provided
        return Class(task.name, task.title, task.knows_starter, entries + task.solutions(), notices)

    def _from_past(self, task: Task, source: Path) -> Iterator[Sent]:
        """A download, or that term's output folder."""
        if not (source / STORE).is_file():
            yield from self._from_sources(task, [source], Enrolment([], [], [], ()), None)
            return
        if not task.name:
            raise UsageError(f"{source} is an output folder. Choose an assignment in it with -a.")
        with Store(source) as store:
            people = Enrolment([], [], store.students(), store.recorded("student")).close()
            yield from self._from_store(task, store, people, None)

    def _from_sources(
        self, task: Task, sources: list[Path], enrolment: Enrolment, graded: Store | None
    ) -> Iterator[Sent]:
        for upload in Sources(self.identifier, Cache(), enrolment.roster.canvas_ids, self.ours).read(sources):
            enrolment.hand_in(upload)
        people = [person for person in enrolment.close() if person in enrolment.uploads]
        if not task.name:
            yield from (_everything(person, enrolment) for person in people)
            return
        # A store of its own picks the work that counts, exactly as `class` would.
        with tempfile.TemporaryDirectory() as folder, Store(Path(folder)) as store:
            origins = [str(source.resolve()) for source in sources]
            times, has_groups = Times([], enrolment.roster), bool(enrolment.roster.groups())
            intake = Intake(store, self.identifier, origins, times, has_groups)
            with store.transaction():
                for person in people:
                    intake.take(person.id, enrolment.uploads[person])
            yield from self._from_store(task, store, people, graded)

    def _from_store(self, task: Task, store: Store, people: list[Person], graded: Store | None) -> Iterator[Sent]:
        """Wrong answers come from `graded`, where it has the same work."""
        for person in people:
            versions = store.work(task.name, person.id)
            if not (work := counting(versions)):
                continue
            submission = gather(versions, store.files, self.identifier)
            wrong = None
            if graded and (tested := counting(graded.work(task.name, person.id))) and tested.files == work.files:
                result = graded.result(task.name, person.id)
                wrong = wrong_answers(result) if result else None
            files = submission.files or store.files(work)  # what could not be graded may still be a copy
            yield Sent(person, files, work.partners, submission.error or submission.problem, wrong)


def _starter(paths: list[Path]) -> Files:
    files: Files = {}
    for path in paths:
        try:
            found = collect(path).files
        except Unreadable as error:
            raise UsageError(str(error)) from None
        if not any(map(syntax_of, found)):
            raise UsageError(f"{path} has no source code, so it cannot be the starter.")
        files |= {f"{path}/{name}": data for name, data in found.items()}
    return files


def _prefixes(past: list[Path]) -> list[str]:
    """Several terms are told apart by their paths, since each may be a `submissions.zip`."""
    if len(past) < 2:
        return ["past/"] * len(past)
    paths = [source.resolve() for source in past]
    common = os.path.commonpath([path.parent for path in paths])
    return [f"past/{path.relative_to(common).as_posix()}/" for path in paths]


def _everything(person: Person, enrolment: Enrolment) -> Sent:
    files: Files = {}
    partners: list[str] = []
    problem = ""
    for upload in enrolment.uploads[person]:
        partners += upload.partners
        try:
            files |= upload.read().files
        except (Unreadable, GraderError) as error:
            problem = str(error)
    return Sent(person, files, partners, problem)


def _entries(task: Task, sent: Iterator[Sent], role: Role, prefix: str, notices: list[str]) -> list[Entry]:
    """Members of a group who have the same files are one entry."""
    entries: dict[object, Entry] = {}
    for person, files, partners, problem, wrong in sent:
        name = prefix + person.id
        listed = [partner.id for partner in person.partners]
        groups = frozenset(frozenset(prefix + member for member in group) for group in (partners, listed) if group)
        key = (groups, digest_files(files)) if groups else name
        if key in entries:
            entries[key] = entries[key]._replace(ids=[*entries[key].ids, name], name="")
            continue
        code = task.read(files)
        if code.texts:
            notices += [f"{name}: {notice}" for notice in code.notices]
            entries[key] = Entry([name], role, code, person.name, groups, wrong)
        else:
            reason = " ".join(code.notices) or problem or "It has no source code."
            notices.append(f"{name}: not compared. {reason}")
    return list(entries.values())
