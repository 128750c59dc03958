"""Puts uploads into the store. Sources add up, and what was given before changes nothing."""

from collections.abc import Iterator

from msgspec.structs import replace

from ..course.store import Store
from ..formats.files import Files
from ..platforms.moodle.times import Times
from ..submission.identify import UNIDENTIFIED, Identifier
from ..submission.match import listing, names_it
from ..submission.upload import Id, Upload
from ..submission.work import Work, counting
from .opening import Opened, open_upload


class Intake:
    """`origins` are the paths of this run's sources."""

    def __init__(
        self, store: Store, identifier: Identifier, origins: list[str], times: Times, has_groups: bool
    ) -> None:
        self.store, self.identifier, self.origins, self.times = store, identifier, origins, times
        self.has_groups = has_groups  # whether a roster says who is in which
        self.given: dict[str, dict[str, set[str]]] = {}  # the key of each upload, by assignment and student
        self._again: dict[str, list[str]] = {}  # by assignment, those with code both stored and given
        self._owners: dict[tuple[str, str, Id], set[str]] = {}  # by assignment, key and sender
        self._reassigned: list[str] = []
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
                if len(one.found) > 1 and self._is_only_carried(name, one):
                    continue
                arrivals.setdefault(name, []).append((replace(work, assignment=name), one.files))
            if not places or one.ambiguous:
                work = replace(one.work, assignment=UNIDENTIFIED, problem=one.doubt)
                arrivals.setdefault(UNIDENTIFIED, []).append((work, one.files))
        with self.store.transaction():
            if arrivals.keys() - self.given.keys():
                self.store.leave_unfinished(set(arrivals))
            self._clear_unidentified(student, opened, arrivals.get(UNIDENTIFIED, []))
            for name, works in arrivals.items():
                self._keep_for_group(student, name, works)

    def reassign(self) -> None:
        """Once all uploads are in: work that a corrected roster gives to another stops counting for the first."""
        for name in {name for name, _, _ in self._owners} if self._first else ():
            for student in self.store.handed_in(name):
                for work in self.store.work(name, student):
                    owners = self._owners.get((name, work.key, work.sender), {student})
                    if student in owners or work.removed:
                        continue
                    if work.partners or len(owners) > 1:  # the groups may have changed since
                        self._flag(work, "The roster no longer has this student in the group that sent this work.")
                    else:
                        self.store.update_work(replace(work, removed=True))
                        self._reassigned.append(
                            f"{name}: work that counted for {student} is now {listing(list(owners))}'s."
                        )

    def notices(self) -> Iterator[str]:
        yield from self._reassigned
        for name, again in self._again.items():
            if not (students := [student for student in again if self._is_passed_over(name, student)]):
                continue
            yield (
                f"{name}: the sources hold work that was replaced or removed, and does not count: {listing(students)}."
                " `work` lists the versions, and --restore brings one back."
            )

    def _is_only_carried(self, name: str, one: Opened) -> bool:
        """A platform's download is for one assignment, so last week's file in it must not replace last week's work."""
        new, stored = one.work, self.store.work(name, one.work.student)
        from_platform = new.sender[0] in ("canvas", "moodle") or new.submitted
        main = counting(stored)
        if not from_platform or names_it(new.origin.rpartition("/")[2], name) or not main or not main.has_code:
            return False
        if any(work.key == new.key for work in stored):
            return False
        both = " and ".join(one.found)
        self._flag(
            main, f"{new.origin} has files for {both}, which replaced nothing. If it is for {name}, give it with -a."
        )
        return True

    def _flag(self, work: Work, remark: str) -> None:
        if remark not in work.remarks:
            self.store.update_work(replace(work, remarks=[*work.remarks, remark]))
            self.store.leave_unfinished({work.assignment})

    def _beside(self, label: str, coded: list[str]) -> list[str]:
        named = [name for name in self.identifier.wanted if names_it(label, name)]
        return [name for name in coded if name in named or not named]

    def _open(self, student: str, upload: Upload) -> Opened:
        source, origin = self._first + upload.source, self.origins[upload.source]
        return open_upload(student, upload, self.identifier, self.times, source, origin)

    def _clear_unidentified(self, student: str, opened: list[Opened], still: list[tuple[Work, Files]]) -> None:
        """Work that fitted no assignment is done with once it does, or once its entry holds something else."""
        for old in self.store.work(UNIDENTIFIED, student):
            again = any(one.work.key == old.key or _entry(one.work) == _entry(old) for one in opened)
            if again and not old.removed and not any(work.key == old.key for work, _ in still):
                self.store.update_work(replace(old, removed=True))

    def _keep_for_group(self, student: str, assignment: str, arrivals: list[tuple[Work, Files]]) -> None:
        """Without a roster, a group is still the one that the same sender's earlier work was from."""
        groups = {old.sender: old.partners for old in ([] if self.has_groups else self.store.work(assignment, student))}
        alone, shared = [], []
        for work, files in arrivals:
            if work.partners or not groups.get(work.sender):
                alone.append((work, files))
            else:
                shared.append((replace(work, partners=groups[work.sender]), files))
        self._keep(student, assignment, alone + shared)
        members = {member for work, _ in shared for member in work.partners}
        for member in (members - {student}) & self.store.handed_in(assignment) if members else ():
            self._keep(member, assignment, [(replace(work, student=member), files) for work, files in shared])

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
            self._owners.setdefault((assignment, work.key, work.sender), set()).add(student)
        for old in before:
            if old.error and not old.removed and old.key not in keys:  # the download can be read now
                self.store.update_work(replace(old, removed=True))
        if before and any(work.has_code for work, _ in arrivals):
            self._again.setdefault(assignment, []).append(student)

    def _is_passed_over(self, assignment: str, student: str) -> bool:
        main = counting(self.store.work(assignment, student))
        return not main or main.key not in self.given[assignment][student]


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
    if old.cleared or (old.doubt and not new.doubt):
        work = replace(work, doubt="", cleared=True)
    return replace(work, due=max(old.due, new.due) if old.due and new.due else old.due or new.due)
