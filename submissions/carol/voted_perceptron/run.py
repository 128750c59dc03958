import numpy as np


def run(Xtrain_file, Ytrain_file, test_data_file, pred_file):
    X = np.loadtxt(Xtrain_file, delimiter=",")
    Y = np.loadtxt(Ytrain_file)
    ws = [np.zeros(len(X[0]))]
    cs = [0]
    for t in range(2):
        for x, y in zip(X, Y):
            if y * np.dot(ws[-1], x) <= 0:
                ws.append(ws[-1] + y * x)
                cs.append(1)
            else:
                cs[-1] += 1
    ws = np.array(ws)
    with open(pred_file, "w") as f:
        for x in np.loadtxt(test_data_file, delimiter=","):
            s = np.dot(cs, np.sign(np.dot(ws, x)))
            f.write("1\n" if s > 0 else "0\n")
