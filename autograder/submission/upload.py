"""What one student sent, as one source holds it."""

from datetime import datetime
from typing import Literal, NamedTuple

from .collect import Collector, Unpacked
from .tree import Node

# Ids of different kinds never stand for each other: one student's Canvas id may be another's student number.
Kind = Literal["canvas", "moodle", "sid", "login", "email", "any"]
KINDS: tuple[Kind, ...] = ("any", "sid", "canvas", "moodle", "login", "email")
Id = tuple[Kind, str]


class Upload(NamedTuple):
    ids: list[Id]  # the first names the student where no roster does
    name: str
    label: str  # what it is called, which may say which assignment it is for
    parts: list[tuple[str, Node]]  # each file under the name that its student gave it; a folder under none
    submitted: datetime | None = None
    due: datetime | None = None  # the due date that the platform used for this student
    doubt: str = ""  # why there is no telling how late it is, though it may be
    serial: int = 0  # a platform's number for the attempt, which grows with time
    partners: tuple[str, ...] = ()  # what the members of its group go by
    reply_to: str = ""  # the name under which its platform takes feedback back
    recorded: bytes = b""  # as JSON, the results of an earlier attempt that counts in place of these files
    remarks: tuple[str, ...] = ()  # for staff
    source: int = 0  # which of the command's sources it came from

    def read(self) -> Unpacked:
        collector = Collector()
        for name, node in self.parts:
            node.add_to(collector, name)
        return collector.finish()
