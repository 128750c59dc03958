"""What was changed, by whom and when."""

from datetime import datetime
from fractions import Fraction
from typing import NamedTuple

from ..course.marks import EVERYONE, Cell, Mark
from ..course.notes import Note
from ..formats.text import number
from ..formats.times import show_time
from ..values.text import cut
from .sitting import Sitting, Student

_PAGE = 300  # marks


class Entry(NamedTuple):
    """One action, or one cell of a sheet."""

    mark: Mark  # its first
    students: list[Student]
    words: list[str]
    undone: bool


def in_words(sitting: Sitting, whose: str, mark: Mark) -> str:
    (kind, test, part), value = mark.cell, mark.value
    if kind == "points":
        item = sitting.assignment.items.get(test)
        most = sitting.parts(test).get(part, 0 if part else item.context.points) if item else 0
        given = f"{number(Fraction(value) * most)} of {number(most)}" if value else "no mark"
        return f"{part or sitting.title(test)}: {given}"
    if kind == "note":
        what = "Reusable comment" if whose == EVERYONE else "Comment"
        return f"{what}: “{cut(Note.of(value).text, 200)}”" if value else f"{what} taken away"
    if kind == "shares":
        return f"{sitting.title(test)}: shared out"
    if kind == "cleared":
        return f"Dealt with: {cut(value, 200)}" if value else "A flag is back"
    if kind == "adjustment" and value:
        value = number(Fraction(value))
    if kind == "submitted" and value:
        value = show_time(datetime.fromisoformat(value))
    return f"{kind.capitalize()}: {cut(value, 200) if value else 'none'}"


def entries(sitting: Sitting, student: Student | None, before: int) -> tuple[list[Entry], int]:
    """Newest first, and the revision that older ones are before: 0 if there are none."""
    store, name = sitting.store, sitting.name
    if student:
        marks = [(student.id, mark) for mark in store.history(name, student.id)]
    else:
        marks = store.recent(name, before or sitting.seen + 1, _PAGE)
        if marks and (first := marks[0][1].action):
            marks = [*store.action(name, first), *(pair for pair in marks if pair[1].action != first)]
    undone = {mark.undoes for _, mark in marks}
    actions: dict[str | int, list[tuple[str, Mark]]] = {}
    for whose, mark in marks:
        actions.setdefault(mark.action or mark.revision, []).append((whose, mark))
    found = []
    for action, own in reversed(actions.items()):
        students = [sitting.students[whose] for whose in dict(own) if whose in sitting.students]
        told: dict[Cell, str] = {}  # of a comment that many have, the reusable one says it all
        for whose, mark in own:
            if len(students) < 2 or not mark.follows:
                told.setdefault(mark.cell, in_words(sitting, whose, mark))
        words = list(dict.fromkeys(told.values()))
        found.append(Entry(own[0][1], students, words[:6], action in undone))
    return found, marks[0][1].revision if not student and len(marks) >= _PAGE else 0


def own_doing(history: list[Mark]) -> list[Mark]:
    """Less what was undone, and what only followed from a change to a reusable comment."""
    undone = {mark.undoes for mark in history} - {""}
    return [mark for mark in history if not (mark.undoes or mark.follows or mark.action in undone)]
