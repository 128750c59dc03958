"""Sparse rows in dicts. A score of 0 counts as positive, and the final vector is left out."""

import csv


def read(path):
    with open(path) as file:
        return [{at: int(cell) for at, cell in enumerate(row) if cell != "0"} for row in csv.reader(file)]


def side(weights, row):
    return 1 if sum(weights.get(at, 0) * value for at, value in row.items()) >= 0 else -1


def run(Xtrain_file, Ytrain_file, test_data_file, pred_file):
    examples = [(row, 1 if label else -1) for row, label in zip(read(Xtrain_file), read(Ytrain_file), strict=True)]
    voters, weights, count = [], {}, 0
    for row, sign in examples * 5:
        if side(weights, row) != sign:
            voters.append((weights, count))
            weights, count = weights | {at: weights.get(at, 0) + sign * value for at, value in row.items()}, 0
        count += 1
    with open(pred_file, "w", newline="") as file:
        csv.writer(file).writerows([int(sum(c * side(w, row) for w, c in voters) > 0)] for row in read(test_data_file))
