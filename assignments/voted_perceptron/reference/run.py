"""The voted perceptron of Freund and Schapire (1999)."""

import numpy as np

T = 10


def train(rows, signs):
    """Every weight vector in turn, and how many examples each one survived."""
    weights = np.zeros(rows.shape[1])
    vectors, counts = [weights], [0]
    for _ in range(T):
        for row, sign in zip(rows, signs, strict=True):
            if sign * (weights @ row) <= 0:
                weights = weights + sign * row
                vectors.append(weights)
                counts.append(1)
            else:
                counts[-1] += 1
    return np.array(vectors), np.array(counts)


def predict(vectors, counts, queries):
    return np.sign(queries @ vectors.T) @ counts > 0


def run(Xtrain_file, Ytrain_file, test_data_file, pred_file):
    rows = np.loadtxt(Xtrain_file, delimiter=",", ndmin=2)
    signs = np.where(np.loadtxt(Ytrain_file, ndmin=1) > 0, 1, -1)
    queries = np.loadtxt(test_data_file, delimiter=",", ndmin=2)
    np.savetxt(pred_file, predict(*train(rows, signs), queries), fmt="%d")
