"""Removing and restoring work. Nothing is ever deleted: a version that is removed only stops counting."""

import re
from datetime import datetime, timezone
from pathlib import Path

from msgspec.structs import replace

from ..course.enrolment import named
from ..course.roster import Person
from ..course.store import Store
from ..errors import UsageError
from ..formats.text import count
from ..submission.identify import UNIDENTIFIED
from ..submission.work import Work


def remove(store: Store, assignment: str, what: str, people: list[Person]) -> None:
    """`what` is a student, one version as in `sam@2`, or a source, for the last new work that came from it."""
    origin = str(Path(what).resolve())
    stored = (work for student in store.handed_in(assignment) for work in store.work(assignment, student))
    brought = [work for work in stored if work.origin == origin and not work.removed]
    if brought and not any(what == person.id for person in people):
        last = max(work.source for work in brought)
        return _set(store, [work for work in brought if work.source == last], removed=True)
    old = {summary.student for summary in store.summaries(assignment) if summary.lacks_files}
    if what in old - store.handed_in(assignment):
        return store.add_work(_not_kept(what, assignment), {})
    versions, version = _versions(store, assignment, what, people)
    return _set(store, [version] if version else versions, removed=True)


def restore(store: Store, assignment: str, what: str, people: list[Person]) -> None:
    """All of a student's versions, or one, which then counts in place of any that replaced it."""
    versions, version = _versions(store, assignment, what, people)
    _set(store, [work for work in ([version] if version else versions) if not work.error], removed=False)
    if version:
        rivals = [work for work in versions if work is not version and work.has_code == version.has_code]
        if version.guessed:
            _set(store, [work for work in versions if work.has_code], removed=True)
        _set(store, [work for work in rivals if work.replaces(version) or work.source == version.source], removed=True)


def _not_kept(student: str, assignment: str) -> Work:
    """Stands for removed work of release 0.1.0, which only its source can bring back."""
    now, error = datetime.now(timezone.utc), "Its files were not kept."
    work = Work(
        student=student, assignment=assignment, key="", source=-1, origin="0.1.0", received=now, sender=("any", student)
    )
    return replace(work, error=error, removed=True)


def _versions(store: Store, assignment: str, what: str, people: list[Person]) -> tuple[list[Work], Work | None]:
    numbered = re.fullmatch(r"(.+)@(\d{1,9})", what)
    person = named(numbered[1] if numbered else what, people)
    versions = store.work(assignment, person.id) or store.work(UNIDENTIFIED, person.id)
    if not versions:
        raise UsageError(f"The store has no work of {person.id} for {assignment}.")
    if numbered and not 1 <= int(numbered[2]) <= len(versions):
        raise UsageError(f"{person.id} has {count(len(versions), 'version')} for {assignment}. `work` lists them.")
    return versions, versions[int(numbered[2]) - 1] if numbered else None


def _set(store: Store, versions: list[Work], removed: bool) -> None:
    for work in versions:
        store.update_work(replace(work, removed=removed))
