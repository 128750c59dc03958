"""One version of what a student sent for an assignment, as it is kept, and which version counts."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from .upload import Id


class Work(Struct, kw_only=True, frozen=True, omit_defaults=True):
    id: int = 0  # given by the store, in the order of arrival
    student: str
    assignment: str
    files: dict[str, str] = {}  # the digest of each file's contents, by its name
    key: str  # the same for the same attempt, however often it is downloaded
    removed: bool = False

    source: int  # counts the sources that were ever given
    origin: str  # that source's path
    received: datetime
    sender: Id  # whose the source says it is
    label: str = ""
    chosen: bool = False  # whether staff said which assignment it is for
    has_code: bool = False
    guessed: bool = False  # whether, lacking that, it has a file of another name that can stand in
    skipped: list[str] = []
    problem: str = ""  # why it could not be opened, or fits no assignment
    error: str = ""  # why it could not be read, where that is not the student's fault
    remarks: list[str] = []
    cleared: bool = False  # whether a later download took its `doubt` away, which no old one brings back

    # These are as in an Upload.
    submitted: datetime | None = None
    due: datetime | None = None
    doubt: str = ""
    serial: int = 0
    partners: list[str] = []
    recorded: bytes = b""
    reply_to: str = ""

    @property
    def title(self) -> str:
        return self.label or self.origin.rpartition("/")[2]

    def replaces(self, other: "Work") -> bool:
        """By the platform's times or numbers where both have them, and else by which was given later."""
        mine, theirs = self.submitted, other.submitted
        if mine and theirs and mine != theirs and bool(mine.tzinfo) == bool(theirs.tzinfo):
            return mine > theirs
        if self.serial and other.serial and self.serial != other.serial:
            return self.serial > other.serial
        return (self.source, self.id) > (other.source, other.id)


def newest(versions: Iterable[Work]) -> Work:
    found, *rest = versions
    for work in rest:
        if work.replaces(found):
            found = work
    return found


def counting(versions: Iterable[Work]) -> Work | None:
    """The newest that has the code, else the newest that may have it, else the newest of all."""
    kept = [work for work in versions if not work.removed]
    coded = [work for work in kept if work.has_code] or [work for work in kept if work.guessed]
    return newest(coded or kept) if kept else None
