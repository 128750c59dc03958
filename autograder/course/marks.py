"""What staff decide: each mark with its author and time, and what those that stand come to."""

from collections.abc import Iterable
from datetime import datetime
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct

from ..assignment.assignment import Assignment, Item
from ..checks.rubric import Rubric
from ..formats.text import number
from .notes import Note

EVERYONE = "/"  # stands for the student in a mark that is about the class: a reusable comment, or who marks whom


class Cell(NamedTuple):
    """What a mark is about."""

    kind: Literal[
        "points", "comment", "note", "adjustment", "reason", "submitted", "extension", "flag", "cleared", "shares"
    ]
    test: str = ""  # its key, for points, comments, notes and shares
    criterion: str = ""  # its title, for the points of one criterion; or which note, or which flag is cleared


WHOLE = (Cell("adjustment"), Cell("reason"), Cell("submitted"))  # the sheet's that are about no one test


class Mark(Struct, kw_only=True, frozen=True, omit_defaults=True):
    cell: Cell
    # Empty takes the mark away. Points are a share of the most, as in `9/10`, so that they follow a change of weight.
    # An adjustment is a fraction too, and a time is in ISO form with its offset.
    value: str
    author: str  # a marker's name, or a sheet's
    time: datetime
    work: str = ""  # `work` of the summary that the marker saw; if empty, that of the next grading
    revision: int = 0  # given by the store, and growing
    action: str = ""  # names the change in the marking app that it is part of; empty for a sheet's
    undoes: str = ""  # the action that it takes back
    follows: bool = False  # whether it only follows a change to a reusable comment


def standing(history: Iterable[Mark]) -> dict[Cell, Mark]:
    latest = {mark.cell: mark for mark in history}
    return {cell: mark for cell, mark in latest.items() if mark.value}


def criteria(item: Item) -> dict[str, Fraction]:
    """The most for each criterion that can be marked by itself; none where the test has only one."""
    check = item.test.check
    listed = check.criteria if isinstance(check, Rubric) else []
    found = {criterion.title: criterion.points for criterion in listed if criterion.points > 0}
    return found if len(found) == len(listed) > 1 else {}


class Marks(NamedTuple):
    """One student's marks for one assignment."""

    shares: dict[str, Fraction] = {}  # of each test that is fully marked, by its key
    parts: dict[str, dict[str, Fraction]] = {}  # and the points of each criterion, where it was marked that way
    comments: dict[str, str] = {}
    adjustment: Fraction | None = None
    reason: str = ""
    submitted: datetime | None = None
    remarks: tuple[str, ...] = ()  # for staff
    notes: dict[str, list[Note]] = {}  # by test
    drafts: tuple[str, ...] = ()  # the tests whose comment waits for their mark, as one begun in the app does
    cleared: dict[str, str] = {}  # each flag that is dealt with, and the work that it was about


def settle(history: list[Mark], assignment: Assignment) -> Marks:
    """A mark for a whole test counts before those of its criteria."""
    marks = standing(history)
    values = {cell: mark.value for cell, mark in marks.items()}
    shares, parts, remarks = {}, {}, []
    for key, item in assignment.items.items() if marks else ():
        most = criteria(item)
        cells = {title: Cell("points", key, title) for title in most}
        given = {title: Fraction(values[cell]) * most[title] for title, cell in cells.items() if cell in values}
        added = Fraction(sum(given.values())) / sum(most.values()) if most and len(given) == len(most) else None
        if whole := values.get(Cell("points", key)):
            shares[key] = Fraction(whole)
            if added is not None and number(added) != number(shares[key]):
                remarks.append(f"The mark for {key} counts, and its criteria add up to another.")
        elif added is not None:
            shares[key], parts[key] = added, given
    notes: dict[str, list[Note]] = {}
    for cell, mark in marks.items():
        if cell.kind == "note":
            notes.setdefault(cell.test, []).append(Note.of(mark.value))
        elif cell.kind == "flag":
            remarks.append(f"Flagged by {mark.author}: {mark.value}")
    adjustment, reason, submitted = (values.get(cell, "") for cell in WHOLE)
    return Marks(
        shares,
        parts,
        {cell.test: value for cell, value in values.items() if cell.kind == "comment"},
        Fraction(adjustment) if adjustment else None,
        reason,
        datetime.fromisoformat(submitted) if submitted else None,
        tuple(remarks),
        notes,
        tuple(sorted({mark.cell.test for mark in history if mark.cell.kind == "comment" and mark.action})),
        {mark.value: mark.work for cell, mark in marks.items() if cell.kind == "cleared"},
    )


def given_to_other_work(history: list[Mark], work: str) -> dict[str, Mark]:
    """By test, its last mark or comment, if that was given to other work than this. The adjustment has no test."""
    marks = [mark for mark in standing(history).values() if mark.cell.test or mark.cell in WHOLE]
    latest = {mark.cell.test: mark for mark in sorted(marks, key=lambda mark: mark.revision)}
    return {test: mark for test, mark in latest.items() if mark.work not in ("", work)}


def marked_earlier(history: list[Mark], work: str) -> list[str]:
    """A remark for staff."""
    earlier = [test or "the adjustment or time" for test in given_to_other_work(history, work)]
    return [f"The work has changed since this was marked: {', '.join(earlier)}."] if earlier else []
