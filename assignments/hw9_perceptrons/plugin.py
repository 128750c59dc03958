"""Cases and held-out points for Homework 9. What they are worth is in spec.yaml."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations, product
from random import Random
from typing import Any

from autograder import Case, hookimpl

Vector = dict[Any, int]
Examples = list[tuple[Vector, Any]]

NAMES: dict[str, list[Any]] = {
    "plain": ["x1", "x2", "x3", "x4"],
    "any": ["petal width", 7, ("pixel", 3), "x10"],
}
LABELS: dict[str, list[list[Any]]] = {
    # In this order a list, a set and a sort all agree, which leaves few ways of making each known mistake.
    "numbers": [[1, 2, 3, 4]],
    "any": [["cat", "dog", "eel"], [0, -1, 2.5], [(0, 1), (1, 0), ()], ["", 7, (1, 2)], [frozenset({1}), "a", False]],
}
# The handout leaves sign(0) open in training. Each pair is the labels that a score of 0 gets wrong.
ZERO_READINGS = [(True,), (True, False), (False,)]
# For which scores a multiclass perceptron gives a label. All but the first are faults that a test of their own
# takes a point for, so that they must not cost the other tests too.
GUESSES: list[Callable[[list[int]], bool]] = [lambda scores: True, any, lambda scores: max(scores) > 0]


def dot(weights: Vector, x: Vector) -> int:
    return sum([weights.get(name, 0) * value for name, value in x.items()])


def add(weights: Vector, x: Vector, step: int) -> None:
    weights.update({name: weights.get(name, 0) + step * value for name, value in x.items()})


def binary_readings(train: Examples, passes: int, queries: list[Vector]) -> Iterator[list[Any] | None]:
    """The predictions under each of ZERO_READINGS; None if a query's score is 0."""
    for wrong_at_zero in ZERO_READINGS:
        weights: Vector = {}
        for x, positive in train * passes:
            score = dot(weights, x)
            if (score > 0) != positive if score else positive in wrong_at_zero:
                add(weights, x, 1 if positive else -1)
        scores = [dot(weights, x) for x in queries]
        yield [score > 0 for score in scores] if all(scores) else None


def multiclass_readings(train: Examples, passes: int, queries: list[Vector]) -> Iterator[list[Any] | None]:
    """The predictions under each order of tied labels and each of GUESSES; None if a query's scores are all 0."""
    for order, guesses in product(permutations(dict.fromkeys(label for _, label in train)), GUESSES):
        weights: dict[Any, Vector] = {label: {} for label in order}
        for x, label in train * passes:
            if (guess := best(weights, x, guesses)) != label:
                add(weights[label], x, 1)
                add(weights.get(guess, {}), x, -1)
        clear = all(any(dot(own, x) for own in weights.values()) for x in queries)
        yield [best(weights, x, guesses) for x in queries] if clear else None


def best(weights: dict[Any, Vector], x: Vector, guesses: Callable[[list[int]], bool]) -> Any:
    scores = [dot(own, x) for own in weights.values()]
    return list(weights)[scores.index(max(scores))] if guesses(scores) else None


def vector(rng: Random, names: Sequence[Any], size: int) -> Vector:
    """Whole numbers, so that every right program gets exactly the same sums. Keys come in any order."""
    return {name: rng.choice((-1, 1)) * rng.randint(1, 9) for name in rng.sample(names, size)}


def problems(
    rng: Random, labels: str = "", names: str = "plain", count: int = 16, unseen: bool = False
) -> Iterator[Case]:
    """Training sets from small to large: binary, or with `labels` multiclass.

    No query has a score of 0 or an unseen feature unless asked for, so that one fault costs one test.
    """
    made = 0
    while made < count:
        used = NAMES[names][: 2 + made * 3 // count]
        kinds = LABELS[labels] if labels else [[True, False]]
        classes = kinds[made % len(kinds)][: 3 + (made % 8 == 7)]
        answers = classes + rng.choices(classes, k=made)
        sizes = [len(used) if at < len(classes) else rng.randint(1, len(used)) for at in range(len(answers))]
        train = [(vector(rng, used, size), answer) for size, answer in zip(sizes, answers, strict=True)]
        queries = [vector(rng, used, len(used)) for _ in range(3 + made // 2)]
        queries = [{**query, f"x{at + 5}": 9} for at, query in enumerate(queries)] if unseen else queries
        passes = 1 + made % 3
        readings = list((multiclass_readings if labels else binary_readings)(train, passes, queries))
        if all(readings):
            made += 1
            distinct = list(map(list, dict.fromkeys(tuple(reading) for reading in readings if reading)))
            yield Case({"train": train, "passes": passes, "queries": queries}, distinct)


def sparse(rng: Random, labels: list[Any], examples: int, features: int, active: int, passes: int) -> list[Case]:
    """Few features in each example, of very many. Each label has features of its own, so ties decide nothing."""
    own = [range(first + 1, features + 1, len(labels)) for first in range(len(labels))]
    classes = [at % len(labels) for at in range(examples)]
    train = [({f"x{n}": 1 for n in rng.sample(own[at], active)}, labels[at]) for at in classes]
    return [Case({"train": train, "passes": passes})]


def bias(rng: Random) -> tuple[Any, bool] | None:
    x = round(rng.uniform(0, 2), 6)
    return (x, x > 1) if x > 0 and abs(x - 1) >= 0.05 else None


def mystery1(rng: Random) -> tuple[Any, bool] | None:
    radius, angle = rng.uniform(0, 4), rng.uniform(0, math.tau)
    point = (round(radius * math.cos(angle), 6), round(radius * math.sin(angle), 6))
    return (point, radius > 2) if abs(radius - 2) >= 0.1 else None


def mystery2(rng: Random) -> tuple[Any, bool] | None:
    point = tuple(round(rng.uniform(-1, 1), 6) for _ in range(3))
    return (point, math.prod(point) > 0) if min(map(abs, point)) >= 0.1 else None


def points(rng: Random, rule: str, count: int = 1000) -> list[tuple[Any, bool]]:
    """Labelled points, half of them True, and none close to the boundary."""
    draw = {"bias": bias, "mystery1": mystery1, "mystery2": mystery2}[rule]
    rows: list[tuple[Any, bool]] = []
    while len(rows) < count:
        if (row := draw(rng)) and row[1] == len(rows) % 2:
            rows.append(row)
    return rng.sample(rows, count)


@hookimpl
def autograder_generators() -> dict[str, Callable[..., Any]]:
    return {"problems": problems, "sparse": sparse, "points": points}
