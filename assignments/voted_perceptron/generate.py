"""The competition's data, and a data set on which a vote differs from any single weight vector."""

import itertools
from random import Random

Rows = list[tuple[list[int], int]]


def documents(rng: Random, train: int, test: int, words: int) -> tuple[Rows, Rows]:
    """Word counts. Each label has a vocabulary of its own beside the common one, and uses a little of the other's."""
    vocabulary = rng.sample(range(words), words)
    size, ones, own = words // rng.randint(20, 25), rng.uniform(0.26, 0.3), rng.uniform(0.5, 0.55)
    topics = [vocabulary[:size], vocabulary[size : 2 * size], vocabulary[2 * size :]]
    ranks = [list(itertools.accumulate(1 / (at + 20) for at in range(len(topic)))) for topic in topics]

    def document(label: int, stray: float) -> tuple[list[int], int]:
        length, counts = rng.randint(50, 110), [0] * words
        shares = {label: own * (1 - stray), 1 - label: own * stray, 2: 1 - own}
        for topic, share in shares.items():
            for word in rng.choices(topics[topic], cum_weights=ranks[topic], k=round(length * share)):
                counts[word] += 1
        return counts, label

    def rows(count: int) -> Rows:
        labels = rng.sample([int(at < ones * count) for at in range(count)], count)
        return [document(label, 0.5 * rng.random() ** 3) for label in labels]

    return rows(train), rows(test)


def conflicts(rng: Random, words: int = 6, each: int = 16, queries: int = 300) -> tuple[Rows, Rows]:
    """One-word documents. Of each word's, the longest has the wrong label.

    So in any order of training, a word's weight is mostly small and right, and now and then large and wrong.
    The vote gets each word right alone, but wrong in company, which no single vector can do.
    """
    width = words * each  # some real entries need as many columns as rows
    train: Rows = []
    for word in range(words):
        for at in range(each):
            counts = [0] * width
            counts[word] = rng.randint(9, 13) if at else rng.randint(50, 60)
            train.append((counts, word % 2 if at else 1 - word % 2))
    test: Rows = []
    for _ in range(queries):
        counts = [1 + int(60 * rng.random() ** 4) for _ in range(words)]
        test.append((counts + [0] * (width - words), int(sum(counts[1::2]) > sum(counts[::2]))))
    return rng.sample(train, len(train)), test
