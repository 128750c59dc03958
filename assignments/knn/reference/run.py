"""k nearest neighbours, with both tie rules."""

import numpy as np

K = 7


def distances(rows, query):
    return ((rows - query) ** 2).sum(axis=1)  # squared, which keeps their order


def vote(labels):
    """`labels` are the neighbours', nearest first."""
    votes = (labels[:, None] == labels).sum(axis=1)
    return labels[votes.argmax()]


def predict(rows, labels, query):
    order = np.lexsort((labels, distances(rows, query)))
    return vote(labels[order[:K]])


def run(Xtrain_file, Ytrain_file, test_data_file, pred_file):
    rows = np.loadtxt(Xtrain_file, delimiter=",", ndmin=2)
    labels = np.loadtxt(Ytrain_file, ndmin=1).astype(int)
    queries = np.loadtxt(test_data_file, delimiter=",", ndmin=2)
    np.savetxt(pred_file, [predict(rows, labels, query) for query in queries], fmt="%d")
