"""Changes that are about a student and no one test: an adjustment, a time, an extension, flags."""

from datetime import datetime
from fractions import Fraction

from ..course.late import Extension
from ..course.marks import Cell, given_to_other_work
from ..course.sheet.columns import Column
from ..errors import UsageError
from ..formats.files import digest
from .edit import Conflict, Edit


def set_adjustment(edit: Edit) -> None:
    student, value = edit.sitting.student(edit.asked.student), _read(edit, Cell("adjustment"))
    if value and Fraction(value) and not edit.asked.words:
        raise UsageError("An adjustment needs its reason, which the student is shown.")
    edit.put(student, Cell("adjustment"), value)
    edit.put(student, Cell("reason"), edit.asked.words)


def set_submitted(edit: Edit) -> None:
    edit.put(edit.sitting.student(edit.asked.student), Cell("submitted"), _read(edit, Cell("submitted")))


def set_extension(edit: Edit) -> None:
    policy, value = edit.sitting.policy, " ".join(edit.asked.value.split())
    try:
        if value and isinstance(given := Extension.parse(value).value, datetime):
            value = policy.placed(given).isoformat()
        elif value and not policy.due:
            raise ValueError("an extension by a length of time needs `due` in course.yaml")
    except ValueError as error:
        raise _refusal(error) from None
    edit.put(edit.sitting.student(edit.asked.student), Cell("extension"), value)


def confirm_marks(edit: Edit) -> None:
    """They stand for the work that the page shows, though they were given to other work."""
    student = edit.sitting.student(edit.asked.student)
    if unseen := edit.unseen(student.id):
        raise Conflict([(student.id, mark) for mark in unseen])
    for test, mark in given_to_other_work(edit.history(student.id), edit.asked.work).items():
        if test == edit.asked.id:
            edit.add(student.id, mark.cell, mark.value, edit.asked.work)


def raise_flag(edit: Edit) -> None:
    edit.put(edit.sitting.student(edit.asked.student), Cell("flag"), edit.asked.words)


def clear_flag(edit: Edit) -> None:
    """With an empty `value`, the flag is back."""
    student, flag = edit.sitting.student(edit.asked.student), edit.asked.text
    cell = Cell("cleared", "", digest([flag, student.work])[:16])
    edit.put(student, cell, flag if edit.asked.value and edit.asked.words else "")


def _read(edit: Edit, cell: Cell) -> str:
    column = Column(cell, cell.kind, edit.sitting.assignment.points)
    try:
        return column.read(edit.asked.value.strip().replace("−", "-"), edit.sitting.policy)
    except ValueError as error:
        raise _refusal(error) from None


def _refusal(error: ValueError) -> UsageError:
    return UsageError(f"{str(error)[:1].upper()}{str(error)[1:]}.")
