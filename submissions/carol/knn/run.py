import numpy as np


def run(Xtrain_file, Ytrain_file, test_data_file, pred_file):
    X = np.loadtxt(Xtrain_file, delimiter=",")
    Y = np.loadtxt(Ytrain_file).astype(int)
    predictions = []
    for x in np.loadtxt(test_data_file, delimiter=","):
        d = np.sqrt((X - x) ** 2).sum(axis=1)
        nearest = Y[np.argsort(d, kind="stable")[:3]]
        predictions.append(np.bincount(nearest).argmax())
    np.savetxt(pred_file, predictions, fmt="%d")
