"""Shuffles before each pass, has a learning rate, and writes -1 and 1 under a header."""

import numpy as np
import pandas as pd


def run(Xtrain_file, Ytrain_file, test_data_file, pred_file):
    rows, labels, queries = (pd.read_csv(file, header=None) for file in (Xtrain_file, Ytrain_file, test_data_file))
    signed, queries = rows.mul(2 * labels[0] - 1, axis=0), queries.to_numpy()
    weights, votes, vote = np.zeros(rows.shape[1]), np.zeros(len(queries)), 0
    for _ in range(3):
        for row in signed.sample(frac=1).to_numpy():
            if weights @ row <= 0:
                weights += 0.1 * row
                vote = np.sign(queries @ weights)
            votes += vote
    pd.DataFrame({"label": np.where(votes > 0, 1, -1)}).to_csv(pred_file, index=False)
