"""The competition's data, and a data set on which a vote differs from any single weight vector."""

import itertools
from random import Random

Rows = list[tuple[list[int], int]]

SINGLES = 20  # `conflicts` starts with so many queries of one word
SCALED = [1, 0]  # then come two queries with these labels, which rescaled columns would swap
TRIPLED = 40  # and it ends with so many queries again, three times as long


def documents(rng: Random, train: int, test: int, words: int) -> tuple[Rows, Rows]:
    """Word counts. Each label has a vocabulary of its own beside the common one, and uses a little of the other's."""
    vocabulary = rng.sample(range(words), words)
    size, ones, own = words // rng.randint(7, 8), rng.uniform(0.26, 0.3), rng.uniform(0.6, 0.65)
    topics = [vocabulary[:size], vocabulary[size : 2 * size], vocabulary[2 * size :]]
    ranks = [list(itertools.accumulate(1 / (at + 40) for at in range(len(topic)))) for topic in topics]

    def document(label: int, stray: float) -> tuple[list[int], int]:
        length, counts = rng.randint(50, 90), [0] * words
        shares = {label: own * (1 - stray), 1 - label: own * stray, 2: 1 - own}
        for topic, share in shares.items():
            for word in rng.choices(topics[topic], cum_weights=ranks[topic], k=round(length * share)):
                counts[word] += 1
        return counts, label

    def rows(count: int, mixed: int) -> Rows:
        """One in `mixed` is a little more about the other topic: training has mistakes, and no entry is perfect."""
        strays = [0.55 if at % mixed == 5 else 0.25 * rng.random() ** 3 for at in range(count)]
        return rng.sample([document(int(at < ones * count), stray) for at, stray in enumerate(strays)], count)

    return rows(train, 15), rows(test, 50)


def conflicts(rng: Random) -> tuple[Rows, Rows]:
    """Documents that are each about one word, and have its label. One long document of each word has the other.

    In any order of training, a word's weight is then mostly a little right, and for a while far wrong. So the
    vote on a mix of words is not the sum of the votes on each, as the score of a single weight vector would be.
    Scaling each row to one length undoes that, so a second set of words has documents that are all alike.
    The weight of such a word is mostly right and otherwise 0, and again the votes do not add up.
    Last come two pairs of words, in each of which one word is a hundred times as frequent as the other.
    """
    words, each, alike = SINGLES // 2, 12, 5
    width = words * (each + alike) + 4 * alike  # some real entries need as many columns as rows

    def padded(counts: list[int], before: int = 0) -> list[int]:
        return [0] * before + counts + [0] * (width - before - len(counts))

    def mixture() -> list[int]:
        """Of the second set: about as much of one label's words as of the other's."""
        counts = [0] * words
        for label, length in enumerate((200, rng.uniform(140, 280))):
            size = rng.choice((1, words // 2, rng.randint(1, words // 2)))
            shares = {word: rng.uniform(1, 3) for word in rng.sample(range(label, words, 2), size)}
            for word, share in shares.items():
                counts[word] = round(length * share / sum(shares.values()))
        return padded(counts, words)

    train = [(padded([100], words + word), (word + (at == 0)) % 2) for word in range(words) for at in range(alike)]
    for word, at in itertools.product(range(words), range(each)):
        counts = [rng.randrange(15) for _ in range(words)]
        counts[word] = rng.randint(90, 110) * (1 if at else 5)
        train.append((padded(counts), word % 2 if at else 1 - word % 2))
    queries = [padded([length], word) for word in range(words) for length in (100, 900)]
    for pair, label in enumerate(SCALED):
        start = 2 * (words + pair)
        train += [(padded([1000], start), label), (padded([10], start + 1), 1 - label)] * alike
        queries.append(padded([100, 1000], start))
    queries += [padded([10_000], 2 * (words + pair)) for pair in range(2)]  # for those who scale by the test rows
    queries += [mixture() for _ in range(180)]
    for _ in range(180):
        pool = range(words) if rng.random() < 0.8 else range(rng.randrange(2), words, 2)
        chosen = rng.sample(pool, rng.randint(2, len(pool)))
        queries.append(padded([round(rng.uniform(120, 680) / len(chosen)) * (at in chosen) for at in range(words)]))
    queries += [[3 * count for count in query] for query in queries[-TRIPLED:]]
    return rng.sample(train, len(train)), [(query, int(sum(query[1::2]) > sum(query[::2]))) for query in queries]
