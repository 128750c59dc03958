"""What was changed, by whom and when; and taking a change back, which is itself a change."""

from datetime import datetime
from fractions import Fraction
from typing import NamedTuple

from ..course.marks import EVERYONE, Cell, Mark
from ..course.notes import Note
from ..errors import UsageError
from ..formats.text import number
from ..formats.times import show_time
from ..values.text import cut
from .edit import Edit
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


def undo(edit: Edit) -> list[str]:
    """The action named, or else this marker's last for the student. Returns what stands again."""
    sitting = edit.sitting
    action = edit.asked.id or _last_action(edit)
    changed = sitting.store.action(sitting.name, action)
    if not changed or changed[0][1].undoes:
        raise UsageError("That cannot be undone.")
    _refuse_if_built_on(edit, changed)
    restored = []
    for whose, mark in changed:
        history = [other for other in edit.history(whose) if other.cell == mark.cell]
        if history[-1].value != mark.value:
            last = history[-1]
            raise UsageError(
                f"That is not undone, since {last.author} changed it later. {in_words(sitting, whose, last)}."
            )
        earlier = [other for other in history if other.revision < mark.revision]
        value, work = (earlier[-1].value, earlier[-1].work) if earlier else ("", mark.work)
        edit.add(whose, mark.cell, value, work, undoes=action)
        restored.append(in_words(sitting, whose, edit.history(whose)[-1]))
    return list(dict.fromkeys(restored))[:3]


def _last_action(edit: Edit) -> str:
    history = own_doing(edit.history(edit.sitting.student(edit.asked.student).id))
    mine = [mark.action for mark in history if mark.action and mark.author == edit.sitting.marker.name]
    if not mine:
        raise UsageError("You have changed nothing for this student that can be undone.")
    return mine[-1]


def _refuse_if_built_on(edit: Edit, changed: list[tuple[str, Mark]]) -> None:
    """All who have a reusable comment must have it as it stands."""
    sitting, touched = edit.sitting, {whose for whose, _ in changed}
    cells = {mark.cell for whose, mark in changed if whose == EVERYONE and mark.cell.kind == "note"}
    for whose, mark in sitting.store.standing(sitting.name, "note") if cells else ():
        if mark.cell in cells and whose not in touched:
            raise UsageError("That is not undone, since other students have that comment now. Change the comment.")
