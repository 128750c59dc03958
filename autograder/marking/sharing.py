"""Who marks whom, and how the markers compare."""

import json
import math
import statistics
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from ..course.marks import EVERYONE, Cell, standing
from ..errors import UsageError
from .edit import Edit
from .history import own_doing
from .markers import markers
from .sitting import Sitting


def shares(sitting: Sitting, test: str) -> dict[str, str]:
    """Each student's marker. Those whose marker is gone are nobody's."""
    mark = standing(sitting.store.history(sitting.name, EVERYONE)).get(Cell("shares", test))
    names = {marker.name for marker in markers(sitting.store)}
    return {one: name for one, name in json.loads(mark.value).items() if name in names} if mark else {}


def share_evenly(edit: Edit) -> None:
    """What is left to mark is dealt out like cards, a group's work as one. What is marked stays whose it was."""
    sitting, test = edit.sitting, edit.asked.test
    names = [marker.name for marker in markers(sitting.store) if edit.asked.chosen.get(marker.name)]
    if not names:
        raise UsageError("Choose at least one marker.")
    done = sitting.done(test)
    dealt = {one: name for one, name in shares(sitting, test).items() if one in done}
    load = Counter[str]()
    for student in sorted(sitting.items.get(test, []), key=lambda student: student.handle):
        if student.id not in done and student.id not in dealt:
            name = min(names, key=load.__getitem__)
            load[name] += 1
            dealt |= {one.id: name for one in (student, *sitting.partners(student))}
    _put(edit, dealt)


def share_by_section(edit: Edit) -> None:
    chosen, students = edit.asked.chosen, edit.sitting.students.values()
    _put(edit, {student.id: chosen[student.section] for student in students if chosen.get(student.section)})


def stop_sharing(edit: Edit) -> None:
    _put(edit, {})


def _put(edit: Edit, dealt: dict[str, str]) -> None:
    edit.sitting.parts(edit.asked.test)
    edit.put(None, Cell("shares", edit.asked.test), json.dumps(dealt, sort_keys=True) if dealt else "")


class Mean(NamedTuple):
    value: float
    margin: float | None  # two standard errors
    size: int


def _mean(values: list[float]) -> Mean | None:
    if not values:
        return None
    margin = 2 * statistics.stdev(values) / math.sqrt(len(values)) if len(values) > 1 else None
    return Mean(statistics.fmean(values), margin, len(values))


def means(sitting: Sitting, test: str) -> dict[str, dict[str, Mean | None]]:
    """By marker, with all of them under an empty name: the mean for each criterion, and under "" for the test.

    A student's whole mark counts for the marker who gave all of it.
    """
    parts, whole = sitting.parts(test), sitting.assignment.items[test].context.points
    given: dict[str, dict[str, list[float]]] = {}

    def count(authors: set[str], part: str, value: Fraction) -> None:
        for name in ("", *(authors if len(authors) == 1 else ())):
            given.setdefault(name, {}).setdefault(part, []).append(float(value))

    histories = sitting.store.marks(sitting.name)
    for student in sitting.items.get(test, []):
        history = [mark for mark in histories.get(student.id, []) if mark.cell[:2] == ("points", test)]
        marks = {cell.criterion: Fraction(mark.value) for cell, mark in standing(history).items()}
        authors = {mark.cell.criterion: mark.author for mark in (*history, *own_doing(history))}
        if "" in marks:
            count({authors[""]}, "", marks[""] * whole)
            continue
        for part in marks.keys() & parts.keys():
            count({authors[part]}, part, marks[part] * parts[part])
        if parts.keys() <= marks.keys():
            share = Fraction(sum(marks[part] * most for part, most in parts.items())) / sum(parts.values())
            count({authors[part] for part in parts}, "", share * whole)
    names = sorted(given, key=lambda name: (not name, name.casefold()))
    return {name: {part: _mean(given[name].get(part, [])) for part in (*parts, "")} for name in names}
