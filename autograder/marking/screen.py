"""One student's screen: their work, its results, and the rubric as it stands."""

from fractions import Fraction
from typing import Any, NamedTuple

from msgspec.structs import replace

from ..checks.rubric import Rubric
from ..course.marks import WHOLE, Cell, Mark, given_to_other_work, settle, standing
from ..course.notes import Note
from ..course.output import folder_name
from ..course.sheet.columns import Column
from ..formats.text import number
from ..reports.notebook import notebook_html
from ..reports.view import staff_view
from .highlight import highlighted
from .rubric import notes_in
from .sitting import Reusable, Sitting, Student
from .work import WITH_LINES, Handed


class Part(NamedTuple):
    name: str  # empty where the test is marked as a whole
    title: str
    most: Fraction
    value: str
    mark: Mark | None
    reusable: list[Reusable]
    notes: dict[str, Note]  # those that the student has


def rubric_pane(sitting: Sitting, student: Student, test: str) -> dict[str, Any]:
    history = sitting.store.history(sitting.name, student.id)
    marks = standing(history)
    values = {cell: mark.value for cell, mark in marks.items()}
    summary, result = student.summary, sitting.store.result(sitting.name, student.id)
    cleared = [mark for cell, mark in marks.items() if cell.kind == "cleared" and mark.work == student.work]
    dealt_with = {mark.value for mark in cleared}
    flags = [flag for flag in (summary.flags if summary else ()) if flag not in dealt_with]
    flags = [flag for flag in flags if not flag.startswith(("Flagged by ", "The work has changed since"))]
    typed = {cell.kind: Column(cell, cell.kind).show(values.get(cell, ""), sitting.policy) for cell in WHOLE} | {
        kind: values.get(Cell(kind), "") for kind in ("extension", "flag")
    }
    parts = _parts(sitting, marks, test) if test else []
    share = settle(history, sitting.assignment).shares.get(test)
    most = sitting.column(test, "").most if test else Fraction()
    listed = {(test, name) for part in parts for name in part.notes}
    is_open = summary.open if summary else []
    return {
        "parts": parts,
        "most": most,
        "total": None if share is None else share * most,
        "whole": marks.get(Cell("points", test)) if len(parts) > 1 else None,
        "comment": values.get(Cell("comment", test), ""),
        "other_notes": [
            (cell, Note.of(value))
            for cell, value in values.items()
            if cell.kind == "note" and cell[1:] not in listed and (cell.test == test or cell.test not in is_open)
        ],
        "typed": typed,
        "folder": f"{folder_name(student.id)}/{sitting.name}",
        "flags": flags,
        "cleared": cleared,
        "changed": given_to_other_work(history, student.work),
        "orphans": [
            (mark, Fraction(mark.value))
            for cell, mark in marks.items()
            if cell[:2] == ("points", test) and cell.criterion not in ("", *sitting.parts(test)) and share is None
        ],
        "tested": result,
        "partners": sitting.partners(student),
    }


def _parts(sitting: Sitting, marks: dict[Cell, Mark], test: str) -> list[Part]:
    values = {cell: mark.value for cell, mark in marks.items()}
    check, reusable = sitting.assignment.items[test].test.check, sitting.reusable(test)
    lone = "; ".join(one.title for one in check.criteria) if isinstance(check, Rubric) else ""
    parts = []
    for name, most in sitting.parts(test).items():
        mark = marks.get(Cell("points", test, name))
        value = number(Fraction(mark.value) * most) if mark else ""
        own = [one for one in reusable if one.note.part == name]
        parts.append(Part(name, name or lone or "Mark", most, value, mark, own, notes_in(values, test, name)))
    return parts


def work_pane(sitting: Sitting, student: Student, test: str, tab_id: str) -> dict[str, Any]:
    handed = Handed(sitting, student)
    tab, result = handed.tab(tab_id, test), handed.result
    notebook, rest, cell = "", "", handed.cell(test)
    if tab.kind == "notebook" and result:
        own = replace(result, files={tab.name: tab.data})
        notebook = notebook_html(own, tab.name, cell)
        rest = notebook_html(own, tab.name) if cell else ""
    return {
        "handed": handed,
        "tab": tab,
        "notebook": notebook,
        "rest": "" if rest == notebook else rest,
        "lines": highlighted(tab.name or "cells.py", tab.data) if tab.kind in WITH_LINES else [],
        "view": staff_view(replace(result, adjustments=[])) if result else None,
    }
