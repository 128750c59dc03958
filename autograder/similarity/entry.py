"""One piece of work that is compared."""

from typing import Literal, NamedTuple

from .code import Code

Role = Literal["student", "past", "staff"]


class Answer(NamedTuple):
    """All that one submission got wrong in one test."""

    test: str
    digest: str
    amount: int  # of cases or lines
    shown: str  # the first


class Entry(NamedTuple):
    ids: list[str]  # several for a group's one upload
    role: Role
    code: Code
    name: str = ""
    groups: frozenset[frozenset[str]] = frozenset()  # entries that have one in common are not compared
    wrong: frozenset[Answer] | None = None  # None if this work has not been graded

    @property
    def title(self) -> str:
        return " + ".join(self.ids)


class Class(NamedTuple):
    """All that is compared for one assignment."""

    assignment: str  # empty where none was named
    title: str
    knows_starter: bool
    entries: list[Entry]  # the students come first
    notices: list[str]
