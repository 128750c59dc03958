"""How alike each two submissions are, counting what they share by how rare it is in the class."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .code import Hashes

Amounts = NDArray[np.float32]


class Index:
    """Who has which k-grams. A `vote` is how far a submission counts towards making its k-grams common."""

    def __init__(self, grams: list[Hashes], votes: Amounts) -> None:
        distinct = [np.unique(hashes) for hashes in grams]
        self.count = len(distinct)
        hashes = np.concatenate(distinct)
        order = np.argsort(hashes, kind="stable")
        hashes = hashes[order]
        is_new = np.ones(len(hashes), bool)
        is_new[1:] = hashes[1:] != hashes[:-1]
        self._hashes = hashes[is_new]

        # An entry for each k-gram of each submission, in the order of the k-grams.
        self._owner = np.repeat(np.arange(self.count, dtype=np.int32), list(map(len, distinct)))[order]
        self._gram = np.cumsum(is_new, dtype=np.int32) - 1
        self._first = np.flatnonzero(is_new)
        self._entries = np.bincount(self._gram)

        self._holders = np.asarray(np.bincount(self._gram, votes[self._owner]), np.float64)
        # What one has alone weighs no more than what two share, or a small edit would outweigh much copying.
        self._weight = np.log((max(votes.sum(), 2) + 1) / np.maximum(self._holders, 2))
        self._usual = max(float(votes.sum()) / 2, 3)

    def holders(self, hashes: Hashes) -> NDArray[np.float64]:
        """How many have each of these, which must be some submission's."""
        return self._holders[np.searchsorted(self._hashes, hashes)]

    def is_uncommon(self, holders: float) -> bool:
        return bool(holders <= self._usual)

    def uncommon(self) -> NDArray[np.intp]:
        """For each submission, how many of its k-grams most of the class lacks."""
        return np.bincount(self._owner[(self._holders <= self._usual)[self._gram]], minlength=self.count)

    def scores(self) -> Iterator[Amounts]:
        """A row for each submission: the weight that it shares with each other, as a part of the lighter one's.

        So padding a copy does not hide it. But any work holds most of a very small one by chance, so the measure for
        small work moves towards the geometric mean of the two, and never falls below a fifth of the median.
        """
        own = np.bincount(self._owner, self._weight[self._gram], self.count)
        median = np.median(own[own > 0]) if own.any() else 1
        for weight, shared in zip(own, self._shared(), strict=True):
            measure = np.clip(median / 2, np.minimum(own, weight), np.sqrt(own * weight))
            yield np.minimum(shared / np.maximum(measure, median / 5), 1).astype(np.float32)

    def _shared(self) -> Iterator[NDArray[np.float64]]:
        """Common k-grams go through one matrix. For each of the rest, its few holders are looked up."""
        is_common = self._entries > max(self.count // 16, 1)
        common = is_common[self._gram]
        table = np.zeros((self.count, is_common.sum()), np.float32)
        column = np.cumsum(is_common) - 1
        table[self._owner[common], column[self._gram[common]]] = np.sqrt(self._weight[self._gram[common]])

        rest = np.flatnonzero(~common & (self._entries > 1)[self._gram])
        rest = rest[np.argsort(self._owner[rest], kind="stable")]
        by_owner = np.split(self._gram[rest], np.searchsorted(self._owner[rest], np.arange(1, self.count)))
        for top in range(0, self.count, 256):
            for row, grams in zip(table[top : top + 256] @ table.T, by_owner[top : top + 256], strict=True):
                sizes = self._entries[grams]
                entries = np.repeat(self._first[grams] - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
                yield row + np.bincount(self._owner[entries], np.repeat(self._weight[grams], sizes), self.count)
