"""The handout's rules for KNN. Each check holds whatever k the entry uses."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from autograder import Chart, Check, Context, DataName, Dataset, Observation, Probe, Rows, Verdict, hookimpl

from . import generate

Array = Any
Distance = Callable[[Array], Array]  # of the offsets from a query to each training row
PLOTTED_K, PLOTTED_ROWS = 25, 500
NO_K = (
    "No k gives all of your predictions, so this check settles nothing."
    " Another distance or way of voting would cause that, and so would training on only some of the rows."
)


def euclidean(offsets: Array) -> Array:
    return np.linalg.norm(offsets, axis=1)


OTHER_DISTANCES: list[tuple[str, Distance]] = [
    ("in Manhattan distance", lambda offsets: np.abs(offsets).sum(axis=1)),
    ("after the columns are rescaled", lambda offsets: euclidean(offsets / np.ptp(offsets, axis=0))),
    ("after the columns are rescaled", lambda offsets: euclidean(offsets / offsets.std(axis=0))),
]


class Neighbours:
    """What the handout's classifier does with each query, for every k at once."""

    def __init__(
        self,
        train: Rows,
        queries: Rows,
        skip_own: bool = False,
        most: int | None = None,
        distance: Distance = euclidean,
        lower_first: bool = True,
    ) -> None:
        points = np.array(train.features, float)
        self.classes, codes = np.unique(train.labels, return_inverse=True)
        orders, distances = [], []
        for at, query in enumerate(np.array(queries.features, float)):
            far = distance(points - query)
            order = np.lexsort((codes if lower_first else -codes, far))
            orders.append((order[order != at] if skip_own else order)[:most])
            distances.append(far[orders[-1]])
        self.codes, self.distances = codes[np.array(orders)], np.array(distances)  # by query, nearest first
        self.ballots = self.codes[:, :, None] == np.arange(len(self.classes))
        votes = self.ballots.cumsum(axis=1, dtype=np.int32)
        self.leading = votes == votes.max(axis=2, keepdims=True)  # by query, k - 1 and class
        self.tied = self.leading.sum(axis=2) > 1
        nearest = self.ballots.argmax(axis=1)[:, None, :]
        self.answers = self.classes[np.where(self.leading, nearest, len(points)).argmin(axis=2)]

    def exact(self, predicted: list[Any]) -> list[int]:
        """Each k that gives these predictions."""
        return _ks(self.answers == np.array(predicted)[:, None])

    def ties_aside(self, predicted: list[Any]) -> list[int]:
        """Each k that gives them if a tied vote may go to any of the neighbours."""
        said = np.array(predicted)[:, None]
        among = np.logical_or.accumulate(self.classes[self.codes] == said, axis=1)
        telling = self.tied.mean(axis=0) < 0.9  # where k is nearly all the rows, one tie would excuse any answers
        return _ks((self.answers == said) | (among & self.tied & telling))

    def other_rules(self, k: int) -> dict[str, Array]:
        """The predictions under each common wrong rule for tied votes."""
        leading = self.leading[:, k - 1]
        nearest = np.where(self.tied[:, k - 1], self.classes[self.codes[:, 0]], self.answers[:, k - 1])
        return {
            "the lowest label": self.classes[leading.argmax(axis=1)],
            "the highest label": self.classes[::-1][leading[:, ::-1].argmax(axis=1)],
            "that of a nearer neighbour that is not in the tie": nearest,
        }

    def weighted(self, predicted: list[Any], power: int) -> list[int]:
        """Each k that gives them if a vote counts for less with its distance."""
        votes = (self.ballots / self.distances[:, :, None] ** power).cumsum(axis=1)
        return _ks(self.classes[votes.argmax(axis=2)] == np.array(predicted)[:, None])

    def outvoted(self, predicted: list[Any]) -> list[int]:
        """Each k that gives them if the label with the fewest votes wins."""
        votes = self.ballots.cumsum(axis=1, dtype=np.int32)
        fewest = np.where(votes > 0, votes, votes.max()).min(axis=2)
        said = self.classes == np.array(predicted)[:, None]
        return _ks((votes * said[:, None, :]).sum(axis=2) == fewest)


def _ks(fits: Array) -> list[int]:
    return [int(at) + 1 for at in np.flatnonzero(fits.all(axis=0))]


class Rule(Probe, kw_only=True):
    def neighbours(self, context: Context) -> Neighbours:
        materials = context.materials
        return materials.once(("neighbours", self.data), lambda: Neighbours(*materials.dataset(self.data)))

    def contrast(self, predicted: list[Any], k: int, rows: Dataset, context: Context) -> Verdict:
        """The first prediction that differs from the handout's for this k, with the neighbours that decide it."""
        near = self.neighbours(context)
        right = Rows(rows.test.lines, near.answers[:, k - 1].tolist())
        verdict = super().examine(predicted, rows._replace(test=right), context)
        labels = near.classes[near.codes[min(verdict.wrong, default=0), : max(k, 2)]]
        verdict.given += f"\nYour k appears to be {k}. The labels, nearest first: {', '.join(map(str, labels))}"
        return verdict


class VoteTies(Rule, kw_only=True):
    key = "vote_ties"

    def examine(self, predicted: list[Any], rows: Dataset, context: Context) -> Verdict:
        near = self.neighbours(context)
        if near.exact(predicted):
            return Verdict("passed")
        if not (ks := near.ties_aside(predicted)):
            return Verdict("unsettled", NO_K)
        k = min(ks, key=lambda k: (near.answers[:, k - 1] != predicted).sum())
        verdict = self.contrast(predicted, k, rows, context)
        rule = next((rule for rule, answers in near.other_rules(k).items() if (answers == predicted).all()), "another")
        message = f"Of the labels that tie for the most votes, the one with the nearest neighbour must win, not {rule}."
        return self.breach(rule, message, verdict)


class DistanceTies(Rule, kw_only=True):
    key = "distance_ties"

    def examine(self, predicted: list[Any], rows: Dataset, context: Context) -> Verdict:
        near, islands = self.neighbours(context), generate.ISLANDS
        wrong = [said != label for said, label in zip(predicted[:islands], rows.test.labels, strict=False)]
        if not any(wrong) or near.exact(predicted):  # a k beyond the islands' size has other answers
            return Verdict("passed")
        if not (ks := self.in_another_order(predicted, rows, context)):
            return Verdict("unsettled", NO_K)
        verdict = self.contrast(predicted, ks[0], rows, context)
        verdict.given += "\nThe first two are equally near."
        always = all(wrong[0::4] + wrong[1::4]) or all(wrong[2::4] + wrong[3::4])  # in both orders of the file
        message = "Of two neighbours that are equally near, the one with the lower label must win."
        return self.breach("the higher label" if always else "whichever is sorted first", message, verdict)

    def in_another_order(self, predicted: list[Any], rows: Dataset, context: Context) -> list[int]:
        """Each k that gives the predictions if the only fault is the order of equally near neighbours."""
        other = context.materials.once(("higher first", self.data), partial(Neighbours, *rows, lower_first=False))
        said = np.array(predicted)[:, None]
        return _ks((self.neighbours(context).answers == said) | (other.answers == said))


class Euclidean(Rule, kw_only=True):
    key = "euclidean"

    def examine(self, predicted: list[Any], rows: Dataset, context: Context) -> Verdict:
        if self.neighbours(context).ties_aside(predicted):
            return Verdict("passed")
        islands = rows._replace(test=rows.test.take(range(generate.ISLANDS)))
        verdict = super().examine(predicted[: generate.ISLANDS], islands, context)
        for name, distance in OTHER_DISTANCES:
            near = context.materials.once((distance, self.data), partial(Neighbours, *rows, distance=distance))
            if near.ties_aside(predicted):
                message = f"Your neighbours are the nearest {name}. They must be the nearest in Euclidean distance."
                return self.breach(name, message, verdict if verdict.wrong else None)
        if verdict.wrong:
            verdict.message = "Of two groups of training rows, you chose the farther one in Euclidean distance."
        return verdict


class FindsK(Rule, kw_only=True):
    """Looks for the k that explains every prediction on random labels, and plots accuracy against k for staff."""

    key = "finds_k"

    plot: DataName

    def prepare(self, context: Context) -> None:
        super().prepare(context)
        context.materials.dataset(self.plot)

    def judge(self, seen: Observation, reference: Any, context: Context) -> Verdict:
        verdict = Verdict.of(seen.failure) if seen.failure else self.score(seen.value, reference, context)
        verdict.charts = verdict.charts or [self.chart(None, context)]
        return verdict

    def examine(self, predicted: list[Any], rows: Dataset, context: Context) -> Verdict:
        near = self.neighbours(context)
        exact = near.exact(predicted)
        # Weights come first: at k = 3 they pick one of the nearest two, as some rule for ties at k = 2 would.
        if not exact and (ks := near.weighted(predicted, 1) or near.weighted(predicted, 2)):
            message = f"Your {ks[0]} nearest neighbours' votes are weighted by distance. Each must count the same."
            return self.breach("weighted", message)
        if ks := exact or near.ties_aside(predicted):
            message = f"All {len(predicted)} predictions are those of a vote with k = {' or '.join(map(str, ks[:2]))}."
            return Verdict("passed", message, charts=[self.chart(ks[0], context)])
        if ks := near.outvoted(predicted):
            message = f"Of your {ks[0]} nearest neighbours' labels, the one with the fewest votes wins. The most must."
            return self.breach("fewest", message)
        return Verdict("unsettled", NO_K)

    def chart(self, k: int | None, context: Context) -> Chart:
        most = max(PLOTTED_K, k or 0)

        def accuracies() -> list[float]:
            train = context.materials.dataset(self.plot).train
            queries = train.take(range(min(len(train.labels), PLOTTED_ROWS)))
            answers = Neighbours(train, queries, skip_own=True, most=most).answers
            return list((answers == np.array(queries.labels)[:, None]).mean(axis=0).tolist())

        scores = context.materials.once(("accuracy by k", self.plot, most), accuracies)
        found = f"The entry was found to use k = {k}." if k else "The entry's k was not found."
        return Chart(
            title="Accuracy against k",
            x_label="k",
            y_label="Accuracy",
            points=[(at, score) for at, score in enumerate(scores, 1) if at <= PLOTTED_K or at == k],
            mark=k,
            note=f"Leave-one-out accuracy on the training data. {found}",
        )


@hookimpl
def autograder_checks() -> list[type[Check]]:
    return [VoteTies, DistanceTies, Euclidean, FindsK]


@hookimpl
def autograder_generators() -> dict[str, Callable[..., Any]]:
    names = ("clusters", "noise", "vote_ties", "distance_ties", "directions")
    return {name: getattr(generate, name) for name in names}
