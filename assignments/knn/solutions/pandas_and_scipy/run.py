"""Takes k from the size of the data, and writes pandas' header."""

import pandas as pd
from scipy.spatial.distance import cdist


def run(Xtrain_file, Ytrain_file, test_data_file, pred_file):
    rows, labels, queries = (pd.read_csv(file, header=None) for file in (Xtrain_file, Ytrain_file, test_data_file))
    labels = labels[0].sort_values()
    distances = pd.DataFrame(cdist(queries, rows.loc[labels.index]))
    nearest = labels.to_numpy()[distances.to_numpy().argsort(kind="stable")[:, : int(len(rows) ** 0.5)]].tolist()
    pd.DataFrame([max(votes, key=votes.count) for votes in nearest]).to_csv(pred_file, index=False)
