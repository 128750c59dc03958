"""The competition's data, and the layouts that show which rules an entry keeps."""

import itertools
import math
from random import Random

Point = list[float]
Rows = list[tuple[Point, int]]

COLUMNS, LABELS = 5, range(11)
ISLANDS, ISLAND_SIZE = 16, 64
CLOSE_CALLS, RARE = 4, 5  # how many such queries `noise` has, and the label that they lie beside


def clusters(rng: Random, train: int, test: int) -> tuple[Rows, Rows]:
    """A Gaussian cloud for each label. The clouds touch, so that no entry is perfect, but never merge."""
    centres = [[rng.uniform(-3, 3) for _ in range(COLUMNS)]]
    while len(centres) < len(LABELS):
        anchor, step = rng.choice(centres), _direction(rng, rng.uniform(4.8, 5.1))
        centre = [a + b for a, b in zip(anchor, step, strict=True)]
        if all(math.dist(centre, other) >= 4.8 for other in centres):
            centres.append(centre)
    rng.shuffle(centres)
    spreads = [[rng.uniform(0.85, 1.1) for _ in range(COLUMNS)] for _ in LABELS]

    def rows(count: int) -> Rows:
        labels = rng.sample([at % len(LABELS) for at in range(count)], count)
        return [([round(x, 4) for x in map(rng.gauss, centres[label], spreads[label])], label) for label in labels]

    return rows(train), rows(test)


def noise(rng: Random, train: int, test: int) -> tuple[Rows, Rows]:
    """Random labels, and a few queries on which one vote each and a vote by distance differ at every k from 3.

    Each of those all but touches a row of a rare label, and its next two neighbours agree on another.
    """
    rows, queries = _random_labels(rng, train, test - CLOSE_CALLS)
    used: set[int] = set()
    for point, _ in rng.sample(rows, train):
        query = [round(x + step, 4) for x, step in zip(point, _direction(rng, 0.01), strict=True)]
        nearest = [at for _, at in sorted((math.dist(row, query), at) for at, (row, _) in enumerate(rows))[:3]]
        if used.isdisjoint(nearest):
            used.update(nearest)
            for at, label in zip(nearest, (RARE, *[rng.randint(1, 4)] * 2), strict=True):
                rows[at] = rows[at][0], label
            queries.append(query)
        if len(queries) == test:
            break
    return rows, _with_nearest_label(rows, queries)


def _random_labels(rng: Random, train: int, test: int) -> tuple[Rows, list[Point]]:
    """Training rows and queries, for which each k gives other predictions."""
    points = [[round(rng.uniform(-5, 5), 4) for _ in range(COLUMNS)] for _ in range(train + test)]
    rows = [(point, rng.randint(1, 4)) for point in points[:train]]
    return rows, points[train:]


def _with_nearest_label(rows: Rows, queries: list[Point]) -> Rows:
    return [(query, min(rows, key=lambda row: math.dist(row[0], query))[1]) for query in queries]


def vote_ties(rng: Random) -> tuple[Rows, Rows]:
    return _lines(rng, mirrored=False)


def distance_ties(rng: Random) -> tuple[Rows, Rows]:
    return _lines(rng, mirrored=True)


def _lines(rng: Random, mirrored: bool) -> tuple[Rows, Rows]:
    """Far-apart islands with one query each, whose answer is A for every k up to the island's size.

    Outward from the query, the labels run A B A B…, which ties at every even k, or A B C A B A B…, which ties
    at every odd k. They lie on a line, so that any measure of distance puts them in one order, and at multiples
    of 1/16, so that mirrored points are equally far in any arithmetic. Every other island is written backward.

    The queries after those lie along a line of random labels, where the answers show the entry's k.
    """
    train: Rows = []
    test: Rows = []
    for at, centre in enumerate(_centres(rng)):
        backward, three_way, high = at % 2, at // 2 % 2, at // 4 % 2 and not mirrored
        a, b, c = sorted(rng.sample(LABELS, 3), reverse=bool(high))
        labels = ([a, b, c] * three_way + [a, b] * ISLAND_SIZE)[:ISLAND_SIZE]
        steps = [-2 if mirrored else -1] + [step * rng.choice((-1, 1)) for step in range(3, ISLAND_SIZE + 1)]
        steps.insert(1, 2)
        line = [rng.choice((-1, 1)) / 16 for _ in range(COLUMNS)]
        points = [[x + step * unit for x, unit in zip(centre, line, strict=True)] for step in steps]
        island = list(zip(points, labels, strict=True))
        train += island[::-1] if backward else island
        test.append((centre, a))
    offsets = [rng.randint(-16, 16) / 16 for _ in range(COLUMNS - 1)]
    train += [([at / 4, *offsets], rng.randint(1, 4)) for at in rng.sample(range(-100, 100), 200)]
    test += [([at / 4 + 1 / 16, *offsets], 1) for at in rng.sample(range(-80, 80), 160)]
    return train, test


def directions(rng: Random) -> tuple[Rows, Rows]:
    """Islands of two tight groups, of which the one that is a little nearer to the query has the answer.

    In turn, the nearer group lies on a diagonal and the other along a column; the other way round; and each
    along a column of its own. The first column is the widest, so rescaling the columns changes the answers too.

    The queries after those lie among random labels, for an entry whose k is too large to tell the groups apart.
    """
    train: Rows = []
    test: Rows = []
    for at, centre in enumerate(_centres(rng)):
        centre[0] *= 2
        diagonal = [rng.choice((-1, 1)) / math.sqrt(COLUMNS) for _ in range(COLUMNS)]
        first, other = ([float(n == column) for n in range(COLUMNS)] for column in (0, 1 + at // 3 % (COLUMNS - 1)))
        lines = [(diagonal, other), (other, diagonal), (other, first)][at % 3]
        labels = rng.sample(LABELS, 2)
        for line, label, reach, size in zip(lines, labels, (3.4, 4.0), (1, -1), strict=True):
            for step in range(ISLAND_SIZE // 2 + size):
                point = [round(x + (reach + step / 250) * unit, 4) for x, unit in zip(centre, line, strict=True)]
                train.append((point, label))
        test.append((centre, labels[0]))
    cloud, queries = _random_labels(rng, 200, 100)
    return rng.sample(train + cloud, len(train + cloud)), test + _with_nearest_label(cloud, queries)


def _centres(rng: Random) -> list[Point]:
    """Corners of a cube, with as many on one side of each column as on the other."""
    corners = [corner for corner in itertools.product((-16.0, 16.0), repeat=COLUMNS) if math.prod(corner) > 0]
    return list(map(list, rng.sample(corners, ISLANDS)))


def _direction(rng: Random, length: float) -> Point:
    step = [rng.gauss(0, 1) for _ in range(COLUMNS)]
    return [x * length / math.hypot(*step) for x in step]
