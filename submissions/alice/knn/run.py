from collections import Counter

import numpy as np

K = 9


def classify(X, y, point):
    distances = np.linalg.norm(X - point, axis=1)
    nearest = [label for _, label in sorted(zip(distances, y))[:K]]
    votes = Counter(nearest)
    most = max(votes.values())
    return next(label for label in nearest if votes[label] == most)


def run(Xtrain_file, Ytrain_file, test_data_file, pred_file):
    X = np.loadtxt(Xtrain_file, delimiter=",")
    y = np.loadtxt(Ytrain_file)
    test = np.loadtxt(test_data_file, delimiter=",")
    np.savetxt(pred_file, [classify(X, y, point) for point in test])
