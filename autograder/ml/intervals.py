"""95% intervals for a metric on a sample of test rows. The same rows always give the same interval."""

import contextlib
import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random
from typing import Any

Interval = tuple[float, float]

_Z = 1.959964
_RESAMPLES, _MOST_ROWS = 200, 1000


def wilson(hits: int, trials: int) -> Interval:
    """Wilson's score interval for a proportion. It keeps a width where every trial is a hit."""
    if not trials:
        return 0.0, 1.0
    middle, scale = hits + _Z**2 / 2, trials + _Z**2
    reach = _Z * math.sqrt(hits * (trials - hits) / trials + _Z**2 / 4)
    return (middle - reach) / scale if hits else 0.0, (middle + reach) / scale if hits < trials else 1.0


def bootstrap(
    compute: Callable[[Sequence[Any], Sequence[Any]], Fraction | float], truth: Sequence[Any], predicted: Sequence[Any]
) -> Interval | None:
    """A percentile bootstrap. Large sets are resampled in part, and the spread is scaled to their size."""
    rng, size, found = Random(0), min(len(truth), _MOST_ROWS), []
    for _ in range(_RESAMPLES):
        rows = rng.choices(range(len(truth)), k=size)
        with contextlib.suppress(ArithmeticError, ValueError):  # as for a correlation on rows that are all alike
            found.append(float(compute([truth[at] for at in rows], [predicted[at] for at in rows])))
    found = sorted(filter(math.isfinite, found))
    if len(found) < _RESAMPLES / 2:
        return None
    value, tail = float(compute(truth, predicted)), len(found) // 40
    low, high = found[tail], found[-1 - tail]
    if size < len(truth):
        middle, shrink = found[len(found) // 2], math.sqrt(size / len(truth))
        low, high = value + (low - middle) * shrink, value + (high - middle) * shrink
    return min(low, value), max(high, value)
