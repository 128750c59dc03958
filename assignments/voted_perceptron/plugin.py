"""The handout's rule for the voted perceptron: that it votes. The check holds whatever T the entry uses."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from autograder import Check, Context, Dataset, Observation, Part, Probe, Verdict, hookimpl

from . import generate

Array = Any
PASSES = (20, 200)  # how far to replay: few entries need the second, which is slower
FAULTS = {
    "last": "Your predictions are those of the last weight vector alone. Every vector must vote.",
    "averaged": "Your predictions are an averaged perceptron's. A vector must vote with the sign of its score.",
    "unweighted": "Every weight vector has one vote in your predictions. Each must have as many as its count.",
    "shifted": "In your predictions, a weight vector's count goes to the vector before it. Each must keep its own.",
}
RESCALED = (
    "One weight vector gives all of your predictions. But a rare word counts as much as a frequent one, as"
    " happens if the data is rescaled, and then a vote can look the same. So this check settles nothing."
)


def replay(rows: Array, signs: Array, queries: Array, passes: int) -> Iterator[tuple[str, Array]]:
    """After each pass of the handout's algorithm, the scores under each way of predicting."""
    weights, count = np.zeros(rows.shape[1]), 0
    voted, averaged, unweighted, shifted, before, last = np.zeros((6, len(queries)))
    for _ in range(passes):
        for row in rows * signs[:, None]:
            if weights @ row <= 0:
                voted, averaged = voted + count * np.sign(last), averaged + count * last
                shifted = shifted + (count - 1) * np.sign(before)
                weights, count = weights + row, 0
                before, last = last, queries @ weights
                unweighted = unweighted + np.sign(last)
            count += 1
        for kept in (1, 0):  # many entries leave the final vector out
            yield "voted", voted + kept * count * np.sign(last)
            yield "averaged", averaged + kept * count * last
            yield "unweighted", unweighted - (1 - kept) * np.sign(last)
        yield "shifted", unweighted + shifted + (count - 1) * np.sign(before)
        yield "last", last


def separable(points: Array, signs: Array) -> bool:
    """Whether one hyperplane has each point on the side of its sign.

    It has unless the origin lies in the convex hull of the signed points, which non-negative least squares
    (Lawson and Hanson's method) decides.
    """
    signed = with_bias(points / np.abs(points).max()) * signs[:, None]
    matrix, target = with_bias(signed).T, np.eye(signed.shape[1] + 1)[-1]
    shares = np.zeros(len(signed))
    for _ in range(len(signed)):
        gains = matrix.T @ (target - matrix @ shares)
        if gains.max() < 1e-13:
            break
        used = shares > 0
        used[gains.argmax()] = True
        while True:
            best = np.zeros(len(signed))
            best[used] = np.linalg.lstsq(matrix[:, used], target, rcond=None)[0]
            if not (blocked := best < 0).any():
                break
            shares += (shares[blocked] / (shares - best)[blocked]).min() * (best - shares)
            used &= shares > 1e-15
        shares = best
    return bool((signed @ (signed.T @ shares) > 1e-14).all())  # the hyperplane itself, so an accusation has its proof


def with_bias(points: Array) -> Array:
    return np.column_stack([points, np.ones(len(points))])


class Replays:
    """What the algorithm, and each known departure from it, predicts for every T, with and without a bias."""

    def __init__(self, data: Dataset, passes: int) -> None:
        rows, queries = np.array(data.train.features, float), np.array(data.test.features, float)
        used = rows.any(axis=0)
        rows, self.queries = rows[:, used], queries[:, used]
        signs = np.where(np.array(data.train.labels) > 0, 1, -1)
        runs = [*replay(rows, signs, self.queries, passes)]
        runs += replay(with_bias(rows), signs, with_bias(self.queries), passes)
        self.ways = np.array([way for way, _ in runs])
        self.signs = np.array([np.sign(scores).astype(np.int8) for _, scores in runs])

    def agreement(self, way: str, signs: Array) -> float:
        """The largest share of predictions that a run explains. A score of 0 may go either way."""
        return float((self.signs[self.ways == way] != -signs).mean(axis=1).max())


class Votes(Probe, kw_only=True):
    key = "votes"

    def judge(self, seen: Observation, reference: Any, context: Context) -> Verdict | list[Part]:
        if seen.failure and seen.failure.kind == "timeout":  # no pass over this data is free of mistakes
            return Verdict(
                "unsettled", f"{seen.failure.message} A very large T would do that, so this settles nothing."
            )
        return super().judge(seen, reference, context)

    def examine(self, predicted: list[Any], rows: Dataset, context: Context) -> Verdict:
        signs = np.where(np.array(predicted) > 0, 1, -1)
        for passes in PASSES:
            replays = context.materials.once(("replays", self.data, passes), partial(Replays, rows, passes))
            if (agreement := replays.agreement("voted", signs)) == 1:
                return Verdict("passed", f"All {len(signs)} predictions are those of the handout's algorithm.")
        for way, message in FAULTS.items():
            if len(set(predicted)) > 1 and replays.agreement(way, signs) == 1:
                return self.breach(way, message)
        if separable(replays.queries, signs):
            label = max(set(predicted), key=predicted.count)
            if predicted.count(label) > 0.95 * len(predicted) and set(predicted[: generate.SINGLES]) == {label}:
                return self.breach(f"always {label}", f"Your entry predicts {label} for all or nearly all rows.")
            if predicted[generate.SINGLES :][:2] != generate.SCALED:
                return Verdict("unsettled", RESCALED)
            message = "One weight vector gives all of your predictions, on data where a vote would not."
            return self.breach("linear", message)
        # A vote in another order, or from another start, cannot be replayed. But a query's length never sways it.
        short, long = signs[-2 * generate.TRIPLED :].reshape(2, -1)
        if (short == long).mean() >= 0.95 or agreement >= 0.85:
            return Verdict("passed", "Your predictions are like those of a vote, and no one weight vector gives them.")
        message = "Your predictions are like neither a vote nor one weight vector, so this check settles nothing."
        return Verdict("unsettled", message)


@hookimpl
def autograder_checks() -> list[type[Check]]:
    return [Votes]


@hookimpl
def autograder_generators() -> dict[str, Callable[..., Any]]:
    return {"documents": generate.documents, "conflicts": generate.conflicts}
