import numpy as np

from model import VotedPerceptron


def run(Xtrain_file, Ytrain_file, test_data_file, pred_file, epochs=5):
    X = np.loadtxt(Xtrain_file, delimiter=",")
    y = 2 * np.loadtxt(Ytrain_file) - 1
    model = VotedPerceptron().fit(X, y, epochs)
    np.savetxt(pred_file, model.predict(np.loadtxt(test_data_file, delimiter=",")), fmt="%d")
