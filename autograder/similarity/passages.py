"""Where two submissions match, for a person to read. The score does not depend on it."""

from typing import NamedTuple

import numpy as np

from .code import LONG, Hashes, Tokens, grams, long_grams
from .scores import Index

_SEED = 8  # tokens that must match in a row
_GAP = 10  # tokens that may differ within a passage
_REPEATS = 12  # places that are tried for one seed, which bounds the work on a file that repeats itself


class Run(NamedTuple):
    a: int
    b: int
    size: int


class Passage(NamedTuple):
    a: list[tuple[int, int]]  # the stretches of text that match, in order
    b: list[tuple[int, int]]
    size: int  # in tokens
    others: int  # about how many other submissions have it


def passages(a: Tokens, b: Tokens, index: Index) -> list[Passage]:
    """The rarest first, without those that most of the class has. `index` is of long k-grams."""
    holders = index.holders(long_grams(a))
    found = []
    for chain in _chains(_tiles(_runs(a, b), len(a.shape), len(b.shape))):
        counts = np.concatenate([holders[run.a : max(run.a + run.size - LONG + 1, 0)] for run in chain])
        if len(counts) and index.is_uncommon(usual := float(np.median(counts))):
            in_a = [span for run in chain for span in _spans(a, run.a, run.size)]
            in_b = [span for run in chain for span in _spans(b, run.b, run.size)]
            found.append(Passage(in_a, in_b, sum(run.size for run in chain), max(round(usual) - 2, 0)))
    return sorted(found, key=lambda passage: (passage.others, -passage.size))


def _runs(a: Tokens, b: Tokens) -> list[Run]:
    """Seeds that follow one another in both make one run."""
    ours, theirs = grams(a.shape, _SEED), grams(b.shape, _SEED)
    shared = np.intersect1d(ours, theirs)
    both = zip(_places(ours, shared), _places(theirs, shared), strict=True)
    matches = sorted((there - here, here) for in_a, in_b in both for here in in_a for there in in_b)
    runs = []
    first = 0
    for at, (shift, here) in enumerate(matches):
        if matches[at + 1 : at + 2] != [(shift, here + 1)]:
            start = matches[first][1]
            runs.append(Run(start, start + shift, here - start + _SEED))
            first = at + 1
    return runs


def _places(seeds: Hashes, shared: Hashes) -> list[list[int]]:
    """The first few places of each shared seed."""
    order = np.argsort(seeds, kind="stable")
    firsts, ends = (np.searchsorted(seeds[order], shared, side).tolist() for side in ("left", "right"))
    return [order[first : min(end, first + _REPEATS)].tolist() for first, end in zip(firsts, ends, strict=True)]


def _tiles(runs: list[Run], in_a: int, in_b: int) -> list[Run]:
    """The longest first, each less the tokens that a longer one has taken."""
    taken_a, taken_b = np.zeros(in_a, bool), np.zeros(in_b, bool)
    tiles = []
    for a, b, size in sorted(runs, key=lambda run: (-run.size, abs(run.a - run.b))):
        taken = np.flatnonzero(taken_a[a : a + size] | taken_b[b : b + size])
        if size - len(taken) < _SEED:
            continue
        edges = np.concatenate([[-1], taken, [size]])
        widest = int(np.diff(edges).argmax())
        start, end = int(edges[widest]) + 1, int(edges[widest + 1])
        if end - start >= _SEED:
            taken_a[a + start : a + end] = taken_b[b + start : b + end] = True
            tiles.append(Run(a + start, b + start, end - start))
    return sorted(tiles)


def _chains(tiles: list[Run]) -> list[list[Run]]:
    chains: list[list[Run]] = []
    for tile in tiles:
        last = chains[-1][-1] if chains else None
        if last and tile.a - last.a - last.size <= _GAP and 0 <= tile.b - last.b - last.size <= _GAP:
            chains[-1].append(tile)
        else:
            chains.append([tile])
    return chains


def _spans(tokens: Tokens, first: int, size: int) -> list[tuple[int, int]]:
    """One for each statement, so that the comments and dead code between them are not shown as matching."""
    statement = tokens.statement[first : first + size]
    firsts = np.flatnonzero(np.diff(statement, prepend=-1)) + first
    lasts = np.append(firsts[1:], first + size) - 1
    return list(zip(tokens.start[firsts].tolist(), tokens.end[lasts].tolist(), strict=True))
