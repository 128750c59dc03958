"""Taking a change back, which is itself a change."""

from fractions import Fraction

from msgspec.structs import replace

from ..course.marks import EVERYONE, Cell, Mark, standing
from ..course.notes import Note
from ..errors import UsageError
from .edit import Edit
from .history import in_words, own_doing
from .rubric import notes_in


def undo(edit: Edit) -> list[str]:
    """The action named, or else this marker's last for the student. Returns what stands again."""
    sitting = edit.sitting
    action = edit.asked.id or _last_action(edit)
    changed = sitting.store.action(sitting.name, action)
    if not changed or changed[0][1].undoes:
        raise UsageError("That cannot be undone.")
    _refuse_if_built_on(edit, changed)
    for whose, mark in changed:
        if whose != EVERYONE and mark.cell.kind in ("points", "note"):
            _refuse_if_deductions_moved(edit, whose, mark)
    restored = []
    for whose, mark in changed:
        history = [other for other in edit.history(whose) if other.cell == mark.cell]
        if history[-1].value != mark.value:
            raise _changed_later(edit, whose, history[-1])
        earlier = [other for other in history if other.revision < mark.revision]
        value, work = (earlier[-1].value, earlier[-1].work) if earlier else ("", mark.work)
        edit.add(whose, mark.cell, value, work, undoes=action)
        restored.append(in_words(sitting, whose, edit.history(whose)[-1]))
    for whose, mark in changed:
        _refuse_if_out_of_date(edit, whose, mark.cell)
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


def _part(history: list[Mark], cell: Cell) -> str:
    """The criterion that a mark or a comment is about."""
    if cell.kind == "points":
        return cell.criterion
    return next(Note.of(mark.value).part for mark in history if mark.cell == cell and mark.value)


def _refuse_if_deductions_moved(edit: Edit, whose: str, mark: Mark) -> None:
    """A criterion's mark and its deductions go together, so that an old one of them would not fit the others."""
    history, test = edit.history(whose), mark.cell.test
    part = _part(history, mark.cell)

    def state(marks: list[Mark]) -> tuple[str, dict[str, Fraction]]:
        values = {cell: one.value for cell, one in standing(marks).items()}
        deductions = {name: note.share for name, note in notes_in(values, test, part).items() if note.share}
        return values.get(Cell("points", test, part), ""), deductions

    own = [at for at, one in enumerate(history) if one.action == mark.action]
    before, after = state(history[: own[0]]), state(history[: own[-1] + 1])
    if before != after != state(history):
        later = [one for one in history if one.cell.test == test and one.cell.kind in ("points", "note")]
        raise _changed_later(edit, whose, [one for one in later if _part(history, one.cell) == part][-1])


def _refuse_if_out_of_date(edit: Edit, whose: str, cell: Cell) -> None:
    """A reusable comment is given back only as it stands."""
    shared = [mark for mark in edit.history(EVERYONE) if mark.cell == cell]
    own = edit.values(whose).get(cell)
    if cell.kind != "note" or not shared or not own:
        return
    if not shared[-1].value or replace(Note.of(own), file="", line=0, quote="") != Note.of(shared[-1].value):
        raise _changed_later(edit, EVERYONE, shared[-1])


def _changed_later(edit: Edit, whose: str, last: Mark) -> UsageError:
    words = in_words(edit.sitting, whose, last)
    return UsageError(f"That is not undone, since {last.author} changed it later. {words}.")
