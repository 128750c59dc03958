"""`class.html`: how the class did, and all that needs staff's attention."""

import functools
from collections import Counter
from typing import NamedTuple
from urllib.parse import quote

from ..course.gradebook import Gradebook
from ..course.output import folder_name
from ..course.settings import Course
from ..course.summary import Summary
from .leaderboard import Board, boards
from .render import render

_BINS = 10


class Rate(NamedTuple):
    test: str
    passed: int
    decided: int


class Mistake(NamedTuple):
    name: str
    hint: str
    students: list[Summary]


class Overview(NamedTuple):
    """One assignment."""

    name: str
    title: str
    handed_in: int
    points: float  # those that the scores are out of
    partial: bool  # whether the scores leave out what staff have yet to mark
    scores: list[float]  # in order
    bins: list[int]
    rates: list[Rate]
    mistakes: list[Mistake]
    boards: list[Board]


def class_page(book: Gradebook, course: Course, notices: list[str]) -> str:
    quoted = functools.cache(quote)
    return render(
        course.folder,
        "class.html",
        book=book,
        overviews=[_overview(name, column) for name, column in book.columns.items()],
        notices=notices,
        link=lambda summary: f"{quoted(folder_name(summary.student))}/{quoted(summary.assignment)}/",
    )


def _overview(name: str, column: list[Summary]) -> Overview:
    title, column = column[0].title, [summary for summary in column if not summary.missing]
    scored = [summary for summary in column if summary.outcomes and not summary.errors]
    scores = sorted(summary.so_far for summary in scored)
    points = max((summary.points - summary.awaiting for summary in scored), default=0)
    bins = Counter(min(int(_BINS * score / points + 1e-9), _BINS - 1) if points else 0 for score in scores)
    made: dict[str, Mistake] = {}
    for summary in column:
        for mistake, hint in summary.mistakes.items():
            made.setdefault(mistake, Mistake(mistake, hint, [])).students.append(summary)
    return Overview(
        name,
        title,
        len(column),
        points,
        any(summary.awaiting for summary in scored),
        scores,
        [bins[at] for at in range(_BINS)],
        _rates(column),
        sorted(made.values(), key=lambda mistake: (-len(mistake.students), mistake.name)),
        boards(column),
    )


def _rates(column: list[Summary]) -> list[Rate]:
    passed, decided = Counter[str](), Counter[str]()
    for (tests, outcomes), students in Counter((one.tests, one.outcomes) for one in column).most_common():
        for test, outcome in zip(tests.split("\n"), outcomes, strict=False):
            passed[test] += students * (outcome == "+")
            decided[test] += students * (outcome != "?")
    return [Rate(test, passed[test], students) for test, students in decided.items() if students]
