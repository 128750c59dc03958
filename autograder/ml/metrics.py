"""The built-in metrics. Those for labels are exact, and 0 where they would divide by zero."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from ..checks.metric import Metric
from .intervals import Interval, wilson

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


def _accuracy_interval(truth: Sequence[Any], predicted: Sequence[Any]) -> Interval:
    return wilson(int(accuracy(truth, predicted) * len(truth)), len(truth))


def _binary_interval(name: str, truth: Sequence[bool], predicted: Sequence[bool]) -> Interval:
    hits, true, said = sum(a and b for a, b in zip(truth, predicted, strict=True)), sum(truth), sum(predicted)
    if name != "f1":
        return wilson(*_RATIOS[name](hits, true, said))
    # F1 is 2p / (1 + p), where p is the share of hits among the rows that either side calls positive.
    low, high = wilson(hits, true + said - hits)
    return 2 * low / (1 + low), 2 * high / (1 + high)


METRICS = {"accuracy": Metric("Accuracy", accuracy, True, "labels", _accuracy_interval)}
for _name, _ratio in _RATIOS.items():
    _title = _name.capitalize()
    METRICS[_name] = Metric(_title, partial(_mean, _ratio, [True]), True, "binary", partial(_binary_interval, _name))
    METRICS[f"macro_{_name}"] = Metric(f"{_title} (macro)", partial(_mean, _ratio, []), takes="labels")
