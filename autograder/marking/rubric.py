"""Marking a criterion: its points, and comments whose deductions come off them."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import groupby

from msgspec.structs import replace

from ..checks.verdict import clamp
from ..course.marks import EVERYONE, Cell, Mark
from ..course.notes import Note
from ..errors import UsageError
from ..reports.render import points as shown
from .edit import Conflict, Edit
from .sitting import Reusable, Student
from .work import Handed


def notes_in(values: dict[Cell, str], test: str, part: str) -> dict[str, Note]:
    """By id."""
    notes = {cell.criterion: Note.of(value) for cell, value in values.items() if cell[:2] == ("note", test)}
    return {name: note for name, note in notes.items() if note.part == part}


def _taken_off(notes: Iterable[Note]) -> Fraction:
    return sum((note.share for note in notes), Fraction())


def _unclamped(history: list[Mark], test: str, part: str) -> Fraction:
    """A part's mark as it would be if it could go below 0 or above full, so that a deduction can be taken back."""
    cell = Cell("points", test, part)
    values: dict[Cell, str] = {}
    level, taken = Fraction(1), Fraction()
    own = [mark for mark in history if mark.cell.test == test]
    for _, marks in groupby(own, lambda mark: mark.action or mark.revision):
        values |= {mark.cell: mark.value for mark in marks}
        given = {one: value for one, value in values.items() if value}
        before, taken = taken, _taken_off(notes_in(given, test, part).values())
        level += before - taken
        mark = Fraction(given.get(cell, clamp(1 - taken)))
        if mark != clamp(level):  # it was typed, or taken away
            level = 1 - taken if mark == clamp(1 - taken) else mark
    return level


def set_points(edit: Edit) -> None:
    asked = edit.asked
    value = _read(edit, asked.value, "mark")
    for student in _with_partners(edit):
        edit.put(student, Cell("points", asked.test, asked.part), value)


def give_full_marks(edit: Edit) -> None:
    asked = edit.asked
    cell = edit.sitting.column(asked.test, asked.part).cell
    for student in _with_partners(edit):
        for name, note in notes_in(edit.values(student.id), asked.test, asked.part).items():
            if note.share:
                edit.put(student, Cell("note", asked.test, name), "")
        edit.put(student, cell, "1")


def set_comment(edit: Edit) -> None:
    """The one that is a column of the sheet."""
    edit.sitting.parts(edit.asked.test)
    for student in _with_partners(edit):
        edit.put(student, Cell("comment", edit.asked.test), edit.asked.words)


def write_note(edit: Edit) -> None:
    asked, note = edit.asked, _typed(edit)
    if asked.reuse:
        edit.put(None, Cell("note", asked.test, asked.action), note.value)
    note = _placed(edit, note)
    for student in _with_partners(edit):
        _put_note(edit, student, asked.action, note.part, note)


def give_note(edit: Edit) -> None:
    note = _placed(edit, _reusable(edit).note)
    for student in _with_partners(edit):
        _put_note(edit, student, edit.asked.id, note.part, note)


def take_note(edit: Edit) -> None:
    """Where the last deduction was all that made the mark, there is no mark: nobody has said that it is full."""
    asked = edit.asked
    for student in _with_partners(edit):
        notes = notes_in(edit.values(student.id), asked.test, asked.part)
        cell = Cell("points", asked.test, asked.part)
        deducting = [name for name, note in notes.items() if note.share]
        is_made = _unclamped(edit.history(student.id), asked.test, asked.part) == 1 - _taken_off(notes.values())
        if deducting == [asked.id] and is_made:
            edit.put(student, Cell("note", asked.test, asked.id), "")
            edit.put(student, cell, "")
        else:
            _put_note(edit, student, asked.id, asked.part, None)


def change_reusable(edit: Edit) -> list[str] | None:
    """Changes or drops it for everyone who has it. A preview returns what that would do to each."""
    asked, sitting = edit.asked, edit.sitting
    cell, most = Cell("note", asked.test, asked.id), sitting.column(asked.test, asked.part).most
    old = _reusable(edit).note
    new = None if asked.op == "drop_reusable" else _typed(edit)
    holders = [(one, mark) for one, mark in sitting.store.standing(sitting.name, "note") if mark.cell == cell]
    unseen = [(one, mark) for one, mark in holders if mark in edit.unseen(one)]
    if unseen and not asked.preview:  # they were not in the list that was shown
        raise Conflict(unseen)
    lines = []
    for whose, mark in holders:
        student = sitting.students[whose]
        own = new and replace(Note.of(mark.value), text=new.text, deduction=new.deduction)
        if asked.preview:
            marks = _marks_around(edit, student, asked.id, old.part, own)
            before, after = (shown(Fraction(one) * most) if one else "no mark" for one in marks)
            lines.append(f"{student.label}: {before} → {after}" if before != after else f"{student.label}: {before}")
        else:
            _put_note(edit, student, asked.id, old.part, own, follows=True)
    if asked.preview:
        return sorted(lines)
    edit.put(None, cell, new.value if new else "")
    return None


def _marks_around(edit: Edit, student: Student, name: str, part: str, note: Note | None) -> tuple[str, str]:
    """A part's mark now, and with a comment put in or taken out."""
    test, values = edit.asked.test, edit.values(student.id)
    old, mark = notes_in(values, test, part).get(name), values.get(Cell("points", test, part), "")
    change = (old.share if old else 0) - (note.share if note else 0)
    if not change:
        return mark, mark
    return mark, str(clamp(_unclamped(edit.history(student.id), test, part) + change))


def _put_note(edit: Edit, student: Student, name: str, part: str, note: Note | None, follows: bool = False) -> None:
    before, after = _marks_around(edit, student, name, part, note)
    edit.put(student, Cell("note", edit.asked.test, name), note.value if note else "", follows)
    if before or not follows:
        edit.put(student, Cell("points", edit.asked.test, part), after, follows)


def _reusable(edit: Edit) -> Reusable:
    asked = edit.asked
    found = next((one for one in edit.sitting.reusable(asked.test) if one.id == asked.id), None)
    if not found:
        raise UsageError("That comment has been removed.")
    changed = [mark for mark in edit.unseen(EVERYONE) if mark.revision == found.revision]
    if changed and found.revision != asked.revision:
        raise Conflict([(EVERYONE, mark) for mark in changed])
    return found


def _read(edit: Edit, typed: str, what: str) -> str:
    column = edit.sitting.column(edit.asked.test, edit.asked.part)
    try:
        return column.read(typed.strip(), edit.sitting.policy)
    except ValueError:
        raise UsageError(f"The {what} must be a number from 0 to {shown(column.most)}, not '{typed[:40]}'.") from None


def _typed(edit: Edit) -> Note:
    asked = edit.asked
    if not asked.words:
        raise UsageError("The comment has no text.")
    deduction = _read(edit, asked.value.strip().lstrip("-−"), "deduction")
    return Note(text=asked.words, part=asked.part, deduction=deduction or "0")


def _placed(edit: Edit, note: Note) -> Note:
    asked = edit.asked
    if not asked.line.strip():
        return note
    handed = Handed(edit.sitting, edit.sitting.student(asked.student))
    if asked.work != handed.work:
        raise UsageError("This student's work has changed since the page was opened. Open it again.")
    file, line, quote = handed.line(asked.file, asked.line)
    return replace(note, file=file, line=line, quote=quote)


def _with_partners(edit: Edit) -> list[Student]:
    """A group is marked as one, for as long as its members' marks for the test are the same."""
    student = edit.sitting.student(edit.asked.student)

    def marks(one: Student) -> dict[Cell, str]:
        return {cell: value for cell, value in edit.values(one.id).items() if cell.test == edit.asked.test}

    return [student, *(other for other in edit.sitting.partners(student) if marks(other) == marks(student))]
