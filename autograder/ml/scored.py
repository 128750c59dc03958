"""Predictions into a verdict: metrics, thresholds and the credit below them."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta, Struct, field

from ..checks.base import Check
from ..checks.context import Context
from ..checks.metric import Metric
from ..checks.verdict import Confusion, Measure, Verdict, clamp
from ..errors import GraderError
from ..formats.tables import cell_value
from ..formats.text import number
from ..values.compare import single
from ..values.text import show

MetricName = Annotated[str, Meta(extra={"among": "metrics"})]
_MOST_LABELS = 20  # a larger confusion matrix cannot be read


class Threshold(Struct, kw_only=True, forbid_unknown_fields=True):
    """What a metric must reach. `tiers` maps lesser values to the share of the credit that each earns."""

    shorthand: ClassVar[str] = "threshold"

    threshold: Fraction | None = None
    weight: Fraction = field(default_factory=lambda: Fraction(1))
    tiers: dict[Fraction, Fraction] = {}

    def __post_init__(self) -> None:
        if self.weight < 0 or not all(0 <= share <= 1 for share in self.tiers.values()):
            raise ValueError("a weight cannot be negative, and a tier's share is from 0 to 1")


class Scored(Check, kw_only=True):
    """The base of checks that are scored on metrics.

    A test passes when every threshold is met. Its `credit` is then full, and otherwise by the tiers
    (none, if there are none) or in proportion to the thresholds. With `score` it is always the weighted
    mean of the metrics themselves.
    """

    scoring_fields: ClassVar[tuple[str, ...]] = ("metrics", "credit", "positive")
    held_out = True

    metrics: Annotated[dict[MetricName, Threshold], Meta(min_length=1)]
    credit: Literal["tiered", "proportional", "score"] = "tiered"
    positive: Annotated[str, Meta(description="The label that binary metrics are about")] = "1"

    def __post_init__(self) -> None:
        if not any(goal.threshold is not None and goal.weight for goal in self.metrics.values()):
            raise ValueError("at least one metric needs a threshold and a weight above 0")

    def sides(self, metric: Metric, *sides: Sequence[Any]) -> list[Sequence[Any]]:
        """True and predicted labels in the form that the metric takes."""
        positive = cell_value(self.positive)
        return [[label == positive for label in side] if metric.takes == "binary" else side for side in sides]

    def measure(self, metric: Metric, truth: Sequence[Any], predicted: Sequence[Any]) -> Fraction:
        value = metric.compute(*self.sides(metric, truth, predicted))
        if not math.isfinite(value):
            raise ArithmeticError(f"{metric.title} is not defined for these predictions")
        return value if isinstance(value, Fraction) else Fraction(repr(float(value)))

    def rate(self, truth: list[Any], answers: list[Any], known: list[Any], context: Context) -> Verdict:
        """The verdict on one answer for each row of `truth`. `known` are the training labels."""
        metrics = {name: context.materials.metrics[name] for name in self.metrics}
        takes = {metric.takes for metric in metrics.values()}
        labels = {label: label for label in (*known, *truth)} if takes != {"numbers"} else {}
        if "binary" in takes and cell_value(self.positive) not in labels:
            raise GraderError(f"no row has the label {self.positive}; set `positive` for binary metrics")
        answers = list(map(single, answers))
        if "numbers" in takes and (row := next((n for n, a in enumerate(answers, 1) if not _finite(a)), 0)):
            return Verdict("wrong", f"Prediction {row} is not a finite number.", actual=show(answers[row - 1]))
        predicted = answers if "numbers" in takes else [_label(answer, labels) for answer in answers]
        try:
            scores = {name: self.measure(metric, truth, predicted) for name, metric in metrics.items()}
        except ArithmeticError as error:
            return Verdict("wrong", "Your predictions are too extreme or too uniform to score.", detail=str(error))

        measures = [
            Measure(
                name=name,
                title=metrics[name].title,
                value=float(scores[name]),
                threshold=None if goal.threshold is None else float(goal.threshold),
                met=goal.threshold is None or _reaches(scores[name], goal.threshold, metrics[name]),
                higher_is_better=metrics[name].higher_is_better,
            )
            for name, goal in self.metrics.items()
        ]
        passed = all(measure.met for measure in measures)
        verdict = Verdict("passed" if passed else "wrong", " ".join(map(_shortfall, measures)).strip())
        verdict.measures, verdict.credit = measures, self._credit(passed, scores, metrics)
        if labels:
            verdict.confusion = _confusion(truth, predicted, list(labels))
        if not passed:
            pairs = enumerate(zip(truth, predicted, strict=True))
            verdict.wrong = {at: str(said) if labels else f"{said:.4g}" for at, (true, said) in pairs if said != true}
            if "numbers" not in takes and None in predicted:
                row = predicted.index(None)
                verdict.message += f" Prediction {row + 1} is not one of the labels in the training data."
                verdict.detail = f"Prediction {row + 1} was {show(answers[row])}."
        return verdict

    def _credit(self, passed: bool, scores: dict[str, Fraction], metrics: dict[str, Metric]) -> Fraction:
        goals = {name: goal for name, goal in self.metrics.items() if goal.threshold is not None}
        if self.credit == "score":
            if not all(metric.higher_is_better for metric in metrics.values()):
                raise GraderError("`credit: score` needs metrics from 0 to 1 in which higher is better")
            goals, shares = self.metrics, scores
        elif passed or (self.credit == "tiered" and not any(goal.tiers for goal in goals.values())):
            return Fraction(passed)
        else:
            shares = {name: self._share(scores[name], goal, metrics[name]) for name, goal in goals.items()}
        total = sum(goal.weight for goal in goals.values())
        return sum((goal.weight * clamp(shares[name]) for name, goal in goals.items()), Fraction()) / total

    def _share(self, score: Fraction, goal: Threshold, metric: Metric) -> Fraction:
        assert goal.threshold is not None
        if _reaches(score, goal.threshold, metric):
            return Fraction(1)
        if self.credit == "tiered":
            return max((s for tier, s in goal.tiers.items() if _reaches(score, tier, metric)), default=Fraction())
        top, bottom = (score, goal.threshold) if metric.higher_is_better else (goal.threshold, score)
        return top / bottom if bottom > 0 else Fraction()


def _reaches(score: Fraction, bar: Fraction, metric: Metric) -> bool:
    return score >= bar if metric.higher_is_better else score <= bar


def _shortfall(measure: Measure) -> str:
    if measure.met or measure.threshold is None:
        return ""
    bound = "at least" if measure.higher_is_better else "at most"
    value = repr(measure.value) if number(measure.value) == number(measure.threshold) else number(measure.value)
    return f"{measure.title} is {value}; it needs to be {bound} {number(measure.threshold)}."


def _finite(answer: object) -> bool:
    return isinstance(answer, int | float | Fraction) and -1e300 < answer < 1e300


def _label(answer: Any, labels: dict[Any, Any]) -> Any:
    try:
        return labels.get(answer)
    except TypeError:
        return None


def _confusion(truth: list[Any], predicted: list[Any], labels: list[Any]) -> Confusion | None:
    if len(labels) > _MOST_LABELS:
        return None
    labels.sort(key=lambda label: (0, label) if isinstance(label, int | float) else (1, str(label)))
    pairs, totals = Counter(zip(truth, predicted, strict=True)), Counter(truth)
    rows = [[pairs[true, said] for said in labels] for true in labels]
    counts = [[*row, totals[true] - sum(row)] for true, row in zip(labels, rows, strict=True)]
    return Confusion(list(map(str, labels)), counts)
