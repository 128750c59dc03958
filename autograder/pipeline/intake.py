"""Puts uploads into the store. Sources add up, and what was given before changes nothing."""

from collections.abc import Iterator
from datetime import datetime, timezone
from typing import NamedTuple

from msgspec.structs import replace

from ..course.roster import Person
from ..course.store import Store
from ..errors import GraderError
from ..formats.files import Files, digest
from ..formats.text import printable
from ..platforms.moodle.times import Times
from ..submission.collect import Unpacked, Unreadable
from ..submission.identify import UNIDENTIFIED, Identifier, is_like
from ..submission.match import listing, names_it
from ..submission.upload import Upload
from ..submission.work import Work, counting


class Opened(NamedTuple):
    work: Work  # for no assignment yet
    files: Files
    found: dict[str, Work]  # for each assignment that it is for
    doubt: str = ""  # why some or all of it fits none
    ambiguous: bool = False


class Intake:
    """`origins` are the paths of this run's sources."""

    def __init__(self, store: Store, identifier: Identifier, origins: list[str], times: Times) -> None:
        self.store, self.identifier, self.origins, self.times = store, identifier, origins, times
        self.given: dict[str, dict[str, set[str]]] = {}  # the key of each upload, by assignment and student
        self._passed_over: dict[str, list[str]] = {}
        self._first = store.fact("sources", int, 0)
        store.set_fact("sources", self._first + len(origins))

    def take(self, student: str, uploads: list[Upload]) -> None:
        opened = [self._open(student, upload) for upload in uploads]
        coded = list(dict.fromkeys(name for one in opened for name in one.found))
        arrivals: dict[str, list[tuple[Work, Files]]] = {}
        for one in opened:
            places = one.found
            if not places and not one.ambiguous and not one.work.error:  # a report, say, goes with the code
                places = dict.fromkeys(self._beside(one.work.label, coded), one.work)
            for name, work in places.items():
                arrivals.setdefault(name, []).append((replace(work, assignment=name), one.files))
            if not places or one.ambiguous:
                work = replace(one.work, assignment=UNIDENTIFIED, problem=one.doubt)
                arrivals.setdefault(UNIDENTIFIED, []).append((work, one.files))
        with self.store.transaction():
            if arrivals.keys() - self.given.keys():
                unfinished = self.store.fact("unfinished", set[str], set())
                self.store.set_fact("unfinished", unfinished | arrivals.keys())
            self._clear_unidentified(student, opened, arrivals.get(UNIDENTIFIED, []))
            for name, works in arrivals.items():
                self._keep(student, name, works)

    def take_times(self, assignment: str, people: list[Person], alone: bool) -> None:
        """A worksheet speaks of the work that counts, whether that came with it or before."""
        with self.store.transaction():
            for person in people:
                main = counting(self.store.work(assignment, person.id)) if person.id in self.times.rows else None
                if main and (timed := self.times.timed(main, alone)) != main:
                    self.store.update_work(timed)

    def notices(self) -> Iterator[str]:
        for name, students in self._passed_over.items():
            yield (
                f"{name}: the sources hold work that was replaced or removed, and does not count: {listing(students)}."
                " `work` lists the versions, and --restore brings one back."
            )

    def _beside(self, label: str, coded: list[str]) -> list[str]:
        named = [name for name in self.identifier.wanted if names_it(label, name)]
        return [name for name in coded if name in named or not named]

    def _open(self, student: str, upload: Upload) -> Opened:
        chosen = self.identifier.chosen
        unpacked, problem, error = Unpacked({}, []), "", ""
        try:
            unpacked = upload.read()
        except Unreadable as refusal:
            problem = str(refusal)
        except GraderError as fault:
            error = str(fault)
        files = {name: digest([data]) for name, data in unpacked.files.items()}
        work = Work(
            student=student,
            assignment="",
            files=files,
            key=digest(
                [repr((sorted(files.items()), problem, error, upload.serial, upload.submitted)), upload.recorded]
            ),
            source=self._first + upload.source,
            origin=self.origins[upload.source],
            received=datetime.now(timezone.utc),
            sender=upload.ids[0],
            label=upload.label,
            chosen=bool(chosen),
            skipped=unpacked.skipped[:5],
            problem=problem,
            error=error,
            remarks=list(upload.remarks),
            submitted=upload.submitted,
            due=upload.due,
            doubt=upload.doubt,
            serial=upload.serial,
            partners=list(upload.partners),
            recorded=upload.recorded,
            reply_to=printable(upload.reply_to),
        )
        work = self.times.timed(work, alone=bool(chosen))
        if problem or error:
            folders = self.identifier.named_by(upload.label)
            return Opened(work, {}, {folder.name: work for folder in folders}, problem)
        identified = self.identifier.identify(student, upload.label, lambda: unpacked)
        found = {}
        for folder, submission in identified.submissions.items():
            main = [file for file in self.identifier.wanted[folder.name][:1] if file in submission.files]
            named = any(is_like(name, file) for file in main for name in files)
            found[folder.name] = replace(work, has_code=named, guessed=bool(main) and not named)
        return Opened(work, unpacked.files, found, identified.problem, identified.ambiguous)

    def _clear_unidentified(self, student: str, opened: list[Opened], still: list[tuple[Work, Files]]) -> None:
        """Work that fitted no assignment is done with once it does, or once its entry holds something else."""
        for old in self.store.work(UNIDENTIFIED, student):
            again = any(one.work.key == old.key or _entry(one.work) == _entry(old) for one in opened)
            if again and not old.removed and not any(work.key == old.key for work, _ in still):
                self.store.update_work(replace(old, removed=True))

    def _keep(self, student: str, assignment: str, arrivals: list[tuple[Work, Files]]) -> None:
        keys = self.given.setdefault(assignment, {})[student] = {work.key for work, _ in arrivals}
        before = self.store.work(assignment, student)
        known: dict[str, Work | None] = {old.key: old for old in before if not (old.error and old.removed)}
        for work, files in arrivals:
            if work.key not in known:
                self.store.add_work(work, files)
            elif (old := known[work.key]) and (seen := _seen_again(old, work, before)) != old:
                self.store.update_work(seen)
            known[work.key] = None
        if not before:
            return
        for old in before:
            if old.error and not old.removed and old.key not in keys:  # the download can be read now
                self.store.update_work(replace(old, removed=True))
        main = counting(self.store.work(assignment, student))
        if any(work.has_code for work, _ in arrivals) and (not main or main.key not in keys):
            self._passed_over.setdefault(assignment, []).append(student)


def _entry(work: Work) -> tuple[str, str]:
    return work.origin, work.label.removeprefix(work.origin.rpartition("/")[2]).strip("/")


def _seen_again(old: Work, new: Work, versions: list[Work]) -> Work:
    """It keeps its place among the versions, unless it was tied with another, and takes the source's news of it."""
    rivals = [work for work in versions if work is not old and work.has_code and not work.removed]
    tied = max((work.source for work in rivals), default=None) == old.source
    if old.sender[0] != new.sender[0]:
        return old
    work = replace(new, id=old.id, received=old.received, origin=old.origin, removed=old.removed)
    work = replace(work, source=new.source if tied else old.source)
    if old.sender[0] == "moodle":  # its times are a worksheet's
        return replace(work, submitted=old.submitted, due=old.due, doubt=old.doubt)
    return replace(work, due=max(old.due, new.due) if old.due and new.due else old.due or new.due)
