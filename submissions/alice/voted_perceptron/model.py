import numpy as np


class VotedPerceptron:
    def fit(self, X, y, epochs):
        self.w, self.c = [np.zeros(X.shape[1])], [0]
        for _ in range(epochs):
            for x, t in zip(X, y):
                if t * np.dot(self.w[-1], x) <= 0:
                    self.w.append(self.w[-1] + t * x)
                    self.c.append(1)
                else:
                    self.c[-1] += 1
        return self

    def predict(self, X):
        total = sum(c * np.sign(X @ w) for w, c in zip(self.w, self.c))
        return (total > 0).astype(int)
