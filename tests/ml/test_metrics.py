"""The metrics against scikit-learn's, and their intervals against SciPy's and against the truth."""

from functools import partial
from random import Random

import pytest
from scipy.stats import binomtest
from sklearn import metrics as theirs

from autograder.ml.intervals import bootstrap, wilson
from autograder.ml.metrics import METRICS


def sample(rng, size, labels, right=0.85):
    truth = rng.choices(labels, k=size)
    return truth, [label if rng.random() < right else rng.choice(labels) for label in truth]


@pytest.mark.parametrize("name", METRICS)
def test_each_metric_agrees_with_scikit_learn(name):
    rng, metric = Random(name), METRICS[name]
    score = getattr(theirs, f"{name.removeprefix('macro_')}_score")
    if name != "accuracy":
        score = partial(score, average="macro" if "macro" in name else "binary", zero_division=0)
    for size in (1, 2, 3, 5, 8, 40, 300) * 3:
        truth, predicted = sample(rng, size, [False, True] if metric.takes == "binary" else range(5), rng.random())
        for said in (predicted, truth[:1] * size):
            assert float(metric.compute(truth, said)) == pytest.approx(score(truth, said))


@pytest.mark.parametrize(("hits", "trials"), [(0, 5), (5, 5), (1, 1), (291, 300), (60_000, 100_000)])
def test_wilson_agrees_with_scipy(hits, trials):
    assert wilson(hits, trials) == pytest.approx(tuple(binomtest(hits, trials).proportion_ci(method="wilson")))


def test_the_interval_of_f1_holds_the_true_value_95_times_in_100():
    rng = Random(0)
    ends = [METRICS["f1"].interval(*sample(rng, 300, [True, False, False, False], 0.8)) for _ in range(1000)]
    assert 930 <= sum(low <= 0.85 <= high for low, high in ends) <= 970  # precision = recall = 0.8 + 0.2 / 4


@pytest.mark.parametrize("size", [400, 100_000])
def test_the_bootstrap_is_repeatable_and_as_wide_as_the_exact_interval(size):
    sides, accuracy = sample(Random(size), size, range(3)), METRICS["accuracy"]
    (low, high), (exact_low, exact_high) = bootstrap(accuracy.compute, *sides), accuracy.interval(*sides)
    assert low < accuracy.compute(*sides) < high
    assert high - low == pytest.approx(exact_high - exact_low, rel=0.2)
    assert bootstrap(accuracy.compute, *sides) == (low, high)
