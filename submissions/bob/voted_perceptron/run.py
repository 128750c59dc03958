import numpy as np


def run(Xtrain_file, Ytrain_file, test_data_file, pred_file):
    X = np.loadtxt(Xtrain_file, delimiter=",")
    y = np.where(np.loadtxt(Ytrain_file) == 1, 1, -1)
    w = np.zeros(X.shape[1])
    total = np.zeros(X.shape[1])
    for epoch in range(3):
        for i in range(len(X)):
            if y[i] * w.dot(X[i]) <= 0:
                w = w + y[i] * X[i]
            total += w  # adding up as we go saves keeping every vector
        print("finished epoch", epoch)
    test = np.loadtxt(test_data_file, delimiter=",")
    np.savetxt(pred_file, np.where(test.dot(total) > 0, 1, -1), fmt="%.1f")
