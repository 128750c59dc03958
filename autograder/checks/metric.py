"""What a metric is. Plugins add their own to those in `ml.metrics`."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple


class Metric(NamedTuple):
    """`compute(truth, predicted)` is given two lists of one length.

    `takes` says of what: finite `numbers`, `labels`, or `binary` flags that are True for the positive label.
    `interval` is given the same, and returns a 95% interval. Without it, competitions use a bootstrap.
    """

    title: str
    compute: Callable[[Sequence[Any], Sequence[Any]], Fraction | float]
    higher_is_better: bool = True
    takes: Literal["numbers", "labels", "binary"] = "numbers"
    interval: Callable[[Sequence[Any], Sequence[Any]], tuple[float, float]] | None = None
