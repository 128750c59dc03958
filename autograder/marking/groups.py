"""Students whose tests fail in the same way, so that one comment reaches them all."""

import re
from collections import Counter
from typing import NamedTuple

from ..course.marks import Cell
from ..course.notes import Note
from ..errors import UsageError
from ..formats.files import digest
from ..grading.result import Result, TestResult
from ..reports.causes import Cause, causes
from .edit import Edit
from .sitting import Sitting, Student

_LINE = re.compile(r",? line \d+")
_SOONEST = ("visible", "after_due_date", "after_published", "hidden")


class Failure(NamedTuple):
    way: str  # a digest, the same for all who fail alike
    title: str
    key: str  # the test that a comment goes under: of those that fail so, the one that students see first
    name: str
    visibility: str
    cost: float


class Group(NamedTuple):
    way: str
    members: list[tuple[Student, Failure]]


_known: dict[tuple[str, str], tuple[str, list[Failure]]] = {}  # by assignment and student, with the result's digest


def groups(sitting: Sitting) -> list[Group]:
    """The largest first, down to those of one student."""
    found: dict[str, list[tuple[Student, Failure]]] = {}
    for student in sitting.students.values():
        if not student.summary or student.summary.missing:
            continue
        place, tested = (sitting.name, student.id), student.summary.tested
        if not tested or _known.get(place, ("",))[0] != tested:
            result = sitting.store.result(*place)
            _known[place] = tested, _failures(result) if result else []
        for failure in _known[place][1]:
            found.setdefault(failure.way, []).append((student, failure))
    return sorted((Group(*pair) for pair in found.items()), key=lambda group: (-len(group.members), group.way))


def group(sitting: Sitting, way: str) -> Group:
    for found in groups(sitting):
        if found.way == way:
            return found
    raise UsageError("Nobody's tests fail in that way now.")


def told(sitting: Sitting, found: list[Group]) -> dict[str, tuple[str, int]]:
    """Each group's comment, and how many of its members have it."""
    texts = {(one, mark.cell.criterion): mark.value for one, mark in sitting.store.standing(sitting.name, "note")}
    comments = {}
    for way, members in found:
        given = Counter(Note.of(texts[one.id, way]).text for one, _ in members if (one.id, way) in texts)
        comments[way] = given.most_common(1)[0] if given else ("", 0)
    return comments


def tell_group(edit: Edit) -> None:
    way, text = edit.asked.id, edit.asked.words
    for student, failure in group(edit.sitting, way).members:
        edit.put(student, Cell("note", failure.key, way), Note(text=text, part=failure.name).value if text else "")


def _failures(result: Result) -> list[Failure]:
    found = {}
    for cause in [] if result.problem else causes(result.tests):
        if not cause.follows:
            first = min(cause.tests, key=lambda test: _SOONEST.index(test.visibility))
            way = digest([cause.tests[0].mistake] if cause.tests[0].mistake else map(_how, cause.tests))[:16]
            found[way] = Failure(way, _title(cause), first.key, first.name, first.visibility, float(cause.cost))
    return list(found.values())


def _title(cause: Cause) -> str:
    test = cause.tests[0]
    return cause.hint if test.mistake and cause.hint else _LINE.sub("", test.verdict.message) or test.name


def _how(test: TestResult) -> str:
    """The same wrong answers to the same test; or the same error in it, on whichever line."""
    verdict = test.verdict
    if verdict.outcome != "wrong":
        return repr((test.key, test.name, _LINE.sub("", verdict.message)))
    return repr((test.key, test.name, sorted(verdict.wrong.items()) or (verdict.message, verdict.actual)))
