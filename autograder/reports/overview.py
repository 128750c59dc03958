"""`class.html`: how the class did, and all that needs staff's attention."""

import functools
from collections import Counter
from typing import NamedTuple
from urllib.parse import quote

from ..course.gradebook import Gradebook
from ..course.output import folder_name, similar_page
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


class Marked(NamedTuple):
    test: str
    students: int
    mean: float
    points: float


class Flag(NamedTuple):
    text: str
    error: bool
    students: list[Summary]


class Overview(NamedTuple):
    """One assignment."""

    name: str
    title: str
    handed_in: int
    points: float  # those that the scores are out of
    partial: bool  # whether the scores are the tests' alone, since marking is under way
    scores: list[float]  # in order
    bins: list[int]
    rates: list[Rate]
    mistakes: list[Mistake]
    boards: list[Board]
    marked: list[Marked]
    awaiting: int  # students
    left_out: int  # scores that are out of other points
    similar: str  # a link


def class_page(book: Gradebook, course: Course, notices: list[str]) -> str:
    quoted = functools.cache(quote)
    return render(
        course.folder,
        "class.html",
        book=book,
        overviews=[_overview(name, column) for name, column in book.columns.items()],
        flags=_flags(book.summaries),
        notices=notices,
        link=lambda summary: f"{quoted(folder_name(summary.student))}/{quoted(summary.assignment)}/",
    )


def _flags(summaries: list[Summary]) -> list[Flag]:
    """Each once, with all who have it: grader errors first, and then the rarest, which a common one must not bury."""
    found: dict[tuple[str, str, bool], Flag] = {}
    for summary in summaries:
        for error, texts in ((True, summary.errors), (False, summary.flags)):
            for text in dict.fromkeys(texts):
                found.setdefault((summary.assignment, text, error), Flag(text, error, [])).students.append(summary)
    return sorted(found.values(), key=lambda flag: (not flag.error, len(flag.students)))


def _from_tests(summary: Summary) -> tuple[float, float]:
    """A score without anything that staff decide, and what it is out of."""
    score = summary.so_far - summary.adjusted - sum(mark for mark, _ in summary.by_hand.values())
    points = summary.points - summary.awaiting - sum(most for _, most in summary.by_hand.values())
    return max(score, 0), round(points, 6)


def _comparable(scored: list[Summary]) -> tuple[list[float], float, bool]:
    """Scores that are all out of the same points, those points, and whether the scores are the tests' alone."""
    if any(summary.awaiting for summary in scored):
        pairs = list(map(_from_tests, scored))
        if points := Counter(most for _, most in pairs).most_common(1)[0][0]:
            return sorted(score for score, most in pairs if most == points), points, True
    whole = sorted(summary.so_far for summary in scored if not summary.awaiting)
    return whole, max((summary.points for summary in scored), default=0), False


def _marked(column: list[Summary]) -> list[Marked]:
    marks: dict[tuple[str, float], list[float]] = {}
    for summary in column:
        for test, (mark, most) in summary.by_hand.items():
            marks.setdefault((test, most), []).append(mark)
    return [Marked(test, len(given), sum(given) / len(given), most) for (test, most), given in marks.items()]


def _overview(name: str, column: list[Summary]) -> Overview:
    title, column = column[0].title, [summary for summary in column if not summary.missing]
    scored = [summary for summary in column if summary.outcomes and not summary.errors]
    scores, points, partial = _comparable(scored)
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
        partial,
        scores,
        [bins[at] for at in range(_BINS)],
        _rates(column),
        sorted(made.values(), key=lambda mistake: (-len(mistake.students), mistake.name)),
        boards(column),
        _marked(column),
        sum(bool(summary.awaiting) for summary in scored),
        len(scored) - len(scores),
        quote(similar_page(name)),
    )


def _rates(column: list[Summary]) -> list[Rate]:
    passed, decided = Counter[str](), Counter[str]()
    for (tests, outcomes), students in Counter((one.tests, one.outcomes) for one in column).most_common():
        for test, outcome in zip(tests.split("\n"), outcomes, strict=False):
            passed[test] += students * (outcome == "+")
            decided[test] += students * (outcome != "?")
    return [Rate(test, passed[test], students) for test, students in decided.items() if students]
