"""Leaderboards, with what the intervals say of which ranks are really apart."""

from bisect import bisect_left, bisect_right
from itertools import accumulate
from statistics import median
from typing import NamedTuple

from ..course.summary import Standing, Summary


class Place(NamedTuple):
    summary: Summary
    rank: int
    standing: Standing | None  # None for those who have no value, and come last
    best: int = 0  # only those above this rank have an interval that is wholly better
    worst: int = 0
    apart: bool = False  # whether all from here down are clear of all above


class Board(NamedTuple):
    name: str
    private: bool
    places: list[Place]
    low: float  # the ends of the axis
    high: float
    points: float | None  # what its test is worth, where that is known
    meaning: str


def boards(summaries: list[Summary]) -> list[Board]:
    entries: dict[tuple[bool, str], dict[str, Standing]] = {}
    for summary in summaries:
        for standing in summary.standings:
            entries.setdefault((standing.private, standing.board), {})[summary.student] = standing
    names = dict.fromkeys(name for _, name in entries)
    pairs = [(private, name) for name in names for private in (False, True) if (private, name) in entries]
    return [_board(name, private, summaries, entries[private, name]) for private, name in pairs]


def _board(name: str, private: bool, summaries: list[Summary], entries: dict[str, Standing]) -> Board:
    sign = 1 if next(iter(entries.values())).order == "asc" else -1  # so that less is better
    ranked, rest = [], []
    for summary in summaries:
        standing = entries.get(summary.student)
        if standing and standing.value is not None:
            interval = standing.interval or (standing.value, standing.value)
            low, high = sorted(sign * end for end in interval)
            ranked.append((sign * standing.value, low, high, summary, standing))
        else:
            rest.append(summary)
    ranked.sort(key=lambda entry: entry[0])
    values, lows, highs = [one[0] for one in ranked], [one[1] for one in ranked], [one[2] for one in ranked]
    worst_above, best_below = list(accumulate(highs, max)), list(accumulate(lows[::-1], min))[::-1]
    lows, highs = sorted(lows), sorted(highs)
    places = [
        Place(
            summary,
            bisect_left(values, value) + 1,
            standing,
            bisect_left(highs, low) + 1,
            bisect_right(lows, high),
            at > 0 and worst_above[at - 1] < best_below[at],
        )
        for at, (value, low, high, summary, standing) in enumerate(ranked)
    ]
    places += [Place(summary, len(ranked) + 1, None) for summary in rest]
    first = next(iter(entries.values()))
    return Board(name, private, places, *_axis(list(entries.values())), first.points, first.meaning)


def _axis(standings: list[Standing]) -> tuple[float, float]:
    """It leaves out an entry so far from the rest that they would be squeezed into a corner."""
    spans = [(one.value, *(one.interval or (one.value, one.value))) for one in standings if one.value is not None]
    if len(spans) >= 3:
        middle = median(value for value, _, _ in spans)
        spread = max(median(abs(value - middle) for value, _, _ in spans), median(b - a for _, a, b in spans) / 2)
        spans = [span for span in spans if abs(span[0] - middle) <= 6 * spread or not spread]
    ends = [end for span in spans for end in span]
    return min(ends, default=0), max(ends, default=0)
