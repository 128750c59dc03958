"""Ranks a class's pairs, and tells which of them stand out from it."""

import math
from typing import Literal, NamedTuple

import numpy as np

from .answers import Shared, shared_answers
from .code import long_grams, short_grams
from .entry import Entry
from .scores import Amounts, Index

Doubt = Literal["", "few", "short", "alike"]  # why no pair can be told from chance

_FEWEST = 4  # submissions that can show what is usual
_SHORT = 90  # tokens: in work of this size, honest pairs can be identical
_LEAST = 0.4  # of the way from the usual score to 1, however long the work
_ALIKE = 0.9


class Pair(NamedTuple):
    a: int  # always a student's entry
    b: int
    score: float
    stands_out: bool
    answers: list[Shared]


class Findings(NamedTuple):
    pairs: list[Pair]  # the best, in order
    compared: int
    standing_out: int
    clusters: list[list[int]]  # the entries that such pairs join, the largest first
    by_answers: list[Pair]  # all that share rare wrong answers, those with the most first
    closest: list[float]  # for each student, the score of their closest pair
    usual: float
    line: float  # the score above which work of the usual size stands out
    size: int  # that size
    doubt: Doubt
    rarity: Index  # of long k-grams


def find(entries: list[Entry], top: int) -> Findings:
    staff = [entry.role == "staff" for entry in entries]
    votes = np.where(staff, 1 / max(sum(staff), 1), 1).astype(np.float32)  # staff's solutions are often near twins
    index = Index([long_grams(entry.code.tokens) for entry in entries], votes)
    scores = _scores(entries, index, Index([short_grams(entry.code.tokens) for entry in entries], votes))
    students, sizes = len(scores), index.uncommon()

    # A copy raises its two authors' closest scores, but not their second closest.
    working = [at for at in range(students) if len(entries[at].code.tokens.shape)] or [0]
    usual = max(float(np.median([np.sort(scores[at])[-2:][0] for at in working])), 0)
    size = int(np.median(sizes[working]))
    doubt = _doubt(entries, size, usual)
    lines = np.array([math.inf if doubt else _line(usual, min(size, own)) for own in sizes])
    closest = np.maximum(scores.max(axis=1), 0).tolist()
    answers = shared_answers(entries)

    def pair(a: int, b: int) -> Pair:
        return Pair(a, b, float(scores[a, b]), bool(scores[a, b] > max(lines[a], lines[b])), answers.get((a, b), []))

    clusters = np.arange(len(entries))
    compared = standing_out = 0
    for a, row in enumerate(scores):
        row[:a] = -1  # each pair once
        compared += int((row >= 0).sum())
        partners = np.flatnonzero(row > np.maximum(lines, lines[a]))
        standing_out += len(partners)
        clusters[np.isin(clusters, clusters[partners])] = clusters[a]
    labels, counts = np.unique(clusters, return_counts=True)
    members = [np.flatnonzero(clusters == label).tolist() for label in labels[counts > 1]]
    return Findings(
        pairs=[pair(a, b) for a, b in _best(scores, top)],
        compared=compared,
        standing_out=standing_out,
        clusters=sorted(members, key=len, reverse=True),
        by_answers=sorted((pair(*key) for key in answers), key=lambda one: (-len(one.answers), -one.score, one[:2])),
        closest=closest,
        usual=usual,
        line=_line(usual, size),
        size=size,
        doubt=doubt,
        rarity=index,
    )


def _scores(entries: list[Entry], long: Index, short: Index) -> Amounts:
    """A row for each student and a column for each entry, with -1 for a pair that is not compared."""
    students = sum(entry.role == "student" for entry in entries)
    staff = [at for at, entry in enumerate(entries) if entry.role == "staff"]
    groups: dict[frozenset[str], list[int]] = {}
    for at, entry in enumerate(entries):
        for group in entry.groups:
            groups.setdefault(group, []).append(at)
    scores = np.empty((students, len(entries)), np.float32)
    for at, (row, first, second) in enumerate(zip(scores, long.scores(), short.scores(), strict=False)):
        row[:] = np.round((first + second) / 2, 4)
        row[[at, *(partner for group in entries[at].groups for partner in groups[group])]] = -1
        row[sorted(staff, key=lambda other: -row[other])[1:]] = -1  # all but the closest of staff's
    return scores


def _line(usual: float, size: int) -> float:
    """Chance moves the score of short work further, by the square root of its size."""
    return usual + (1 - usual) * max(_LEAST, math.sqrt(_SHORT / max(size, 1)))


def _doubt(entries: list[Entry], size: int, usual: float) -> Doubt:
    lengths = [len(entry.code.tokens.shape) for entry in entries if entry.role != "staff"]
    if len(lengths) < _FEWEST:
        return "few"
    if usual >= _ALIKE and np.median(lengths) > _SHORT:
        return "alike"
    return "short" if size <= _SHORT else ""


def _best(scores: Amounts, top: int) -> list[tuple[int, int]]:
    flat = scores.ravel()
    top = min(top, len(flat))
    least = max(np.partition(flat, -top)[-top], 0)
    places = np.concatenate([np.flatnonzero(flat > least), np.flatnonzero(flat == least)])[:top]
    places = places[np.argsort(-flat[places], kind="stable")]
    return [divmod(place, scores.shape[1]) for place in places.tolist()]
