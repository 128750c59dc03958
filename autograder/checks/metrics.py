"""The built-in metrics. Those for labels are exact, and 0 where they would divide by zero."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, Literal, NamedTuple


class Metric(NamedTuple):
    """`compute(truth, predicted)` is given two lists of one length.

    `takes` says of what: finite `numbers`, `labels`, or `binary` flags that are True for the positive label.
    """

    title: str
    compute: Callable[[Sequence[Any], Sequence[Any]], Fraction | float]
    higher_is_better: bool = True
    takes: Literal["numbers", "labels", "binary"] = "numbers"


Ratio = Callable[[int, int, int], tuple[int, int]]  # of a label's hits, true rows and predicted rows

_RATIOS: dict[str, Ratio] = {
    "precision": lambda hits, true, predicted: (hits, predicted),
    "recall": lambda hits, true, predicted: (hits, true),
    "f1": lambda hits, true, predicted: (2 * hits, true + predicted),
}


def accuracy(truth: Sequence[Any], predicted: Sequence[Any]) -> Fraction:
    return Fraction(sum(a == b for a, b in zip(truth, predicted, strict=True)), len(truth))


def _mean(ratio: Ratio, only: list[bool], truth: Sequence[Any], predicted: Sequence[Any]) -> Fraction:
    hits = Counter(a for a, b in zip(truth, predicted, strict=True) if a == b)
    true, said = Counter(truth), Counter(predicted)
    parts = [ratio(hits[label], true[label], said[label]) for label in only or true | said]
    return sum((Fraction(top, bottom) for top, bottom in parts if bottom), Fraction()) / len(parts)


METRICS = {"accuracy": Metric("Accuracy", accuracy, takes="labels")}
for _name, _ratio in _RATIOS.items():
    _title = _name.capitalize()
    METRICS[_name] = Metric(_title, partial(_mean, _ratio, [True]), takes="binary")
    METRICS[f"macro_{_name}"] = Metric(f"{_title} (macro)", partial(_mean, _ratio, []), takes="labels")
