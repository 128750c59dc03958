import math
from collections import defaultdict

import perceptrons_data as data

student_name = "Alice"


class BinaryPerceptron:
    def __init__(self, examples, iterations):
        self.w = defaultdict(float)
        for _ in range(iterations):
            for x, y in examples:
                sign = 1 if y else -1
                if sign * self.activation(x) <= 0:
                    for k in x:
                        self.w[k] += sign * x[k]

    def activation(self, x):
        total = 0
        for k in x:
            total += self.w[k] * x[k]
        return total

    def predict(self, x):
        return self.activation(x) > 0


class MulticlassPerceptron:
    def __init__(self, examples, iterations):
        self.labels = list({y for _, y in examples})
        self.w = [defaultdict(float) for _ in self.labels]
        for _ in range(iterations):
            for x, y in examples:
                chosen, correct = self.argmax(x), self.labels.index(y)
                if chosen != correct:
                    for k, v in x.items():
                        self.w[correct][k] += v
                        self.w[chosen][k] -= v

    def argmax(self, x):
        top, where = -math.inf, 0
        for i, w in enumerate(self.w):
            s = sum([w[k] * v for k, v in x.items()])
            if s >= top:
                top, where = s, i
        return where

    def predict(self, x):
        return self.labels[self.argmax(x)]


def named(values):
    return {"x%d" % (i + 1): v for i, v in enumerate(values) if v != 0}


class IrisClassifier:
    def __init__(self, data):
        self.p = MulticlassPerceptron([(named(x), y) for x, y in data], 60)

    def classify(self, instance):
        return self.p.predict(named(instance))


class DigitClassifier:
    def __init__(self, data):
        self.p = MulticlassPerceptron([(named(x), y) for x, y in data], 6)

    def classify(self, instance):
        return self.p.predict(named(instance))


class BiasClassifier:
    def __init__(self, data):
        self.p = BinaryPerceptron([(named([x, 1]), y) for x, y in data], 10)

    def classify(self, instance):
        return self.p.predict(named([instance, 1]))


class MysteryClassifier1:
    def __init__(self, data):
        self.p = BinaryPerceptron([(named([math.hypot(*x), 1]), y) for x, y in data], 10)

    def classify(self, instance):
        return self.p.predict(named([math.hypot(*instance), 1]))


class MysteryClassifier2:
    def __init__(self, data):
        self.p = BinaryPerceptron([(self.expand(x), y) for x, y in data], 10)

    @staticmethod
    def expand(x):
        negatives = sum(v < 0 for v in x)
        return {"even": 1 if negatives % 2 == 0 else -1}

    def classify(self, instance):
        return self.p.predict(self.expand(instance))


feedback_question_1 = 5.5

feedback_question_2 = """
The second mystery set made no sense until I plotted one octant at a time.
"""

feedback_question_3 = """
I liked that a new feature can do the work of a cleverer model.
"""
