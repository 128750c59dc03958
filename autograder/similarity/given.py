"""Takes the code that staff handed out away from a submission, so that it never counts."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from .code import LONG, SHORT, Code, Hashes, Tokens, grams, long_grams, short_grams, tokens_of
from .texts import Text

_WRITTEN = 6  # so many tokens in a row, exactly as they were handed out
_SHORTEST = 4  # a statement of fewer tokens is anyone's


class Given:
    """A statement is given if most of it is, by its shape or as written. So renaming and small edits change nothing."""

    def __init__(self, handed_out: Iterable[Text]) -> None:
        tokens = [tokens_of([text], keep_unread) for text in handed_out for keep_unread in (False, True)]
        self._shapes = _distinct(map(long_grams, tokens))
        self._written = _distinct(grams(one.written, _WRITTEN) for one in tokens)
        self._pieces = _distinct(map(short_grams, tokens))
        self._statements = _distinct(map(_whole, tokens))

    def take_from(self, code: Code) -> Code:
        tokens = code.tokens
        if not len(self._statements) or not len(tokens.shape):
            return code
        firsts, sizes = _bounds(tokens)

        def mostly(covered: NDArray[np.bool_]) -> NDArray[np.bool_]:
            return 2 * np.add.reduceat(covered.astype(int), firsts) > sizes

        covered = _covered(tokens.shape, LONG, self._shapes) | _covered(tokens.written, _WRITTEN, self._written)
        is_given = mostly(covered) | (_among(_whole(tokens), self._statements) & (sizes >= _SHORTEST))
        around = np.concatenate([[True], is_given, [True]])  # between two that are given, less of a match will do
        is_given |= around[:-2] & around[2:] & mostly(covered | _covered(tokens.unnamed, SHORT, self._pieces))
        starts, ends = tokens.start[firsts][is_given], tokens.end[firsts + sizes - 1][is_given]
        spans = list(zip(starts.tolist(), ends.tolist(), strict=True))
        return code._replace(tokens=tokens.only(np.repeat(~is_given, sizes)), given=code.given + spans)


def _covered(spelling: NDArray[np.uint32], size: int, known: Hashes) -> NDArray[np.bool_]:
    """Which tokens lie in a known k-gram."""
    covered = np.zeros(len(spelling), bool)
    found = np.flatnonzero(_among(grams(spelling, size), known))
    covered[np.add.outer(found, np.arange(size))] = True
    return covered


def _bounds(tokens: Tokens) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each statement's first token, and how many it has."""
    _, firsts, sizes = np.unique(tokens.statement, return_index=True, return_counts=True)
    return firsts, sizes


def _whole(tokens: Tokens) -> Hashes:
    """A hash of each statement as it is written."""
    firsts, sizes = _bounds(tokens)
    places = np.arange(len(tokens.written)) - np.repeat(firsts, sizes)
    return np.add.reduceat(tokens.written * (places + 1).astype(np.uint64), firsts)


def _distinct(parts: Iterable[Hashes]) -> Hashes:
    return np.unique(np.concatenate([np.zeros(0, np.uint64), *parts]))


def _among(hashes: Hashes, known: Hashes) -> NDArray[np.bool_]:
    """`known` is in order."""
    return np.searchsorted(known, hashes, "right") > np.searchsorted(known, hashes, "left")
