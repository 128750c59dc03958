"""Homework 9: the reference solution."""

student_name = "Reference"


def dot(weights, x):
    return sum(weights.get(feature, 0) * value for feature, value in x.items())


def add(weights, x, step):
    for feature, value in x.items():
        weights[feature] = weights.get(feature, 0) + step * value


class BinaryPerceptron:
    def __init__(self, examples, iterations):
        self.weights = {}
        for _ in range(iterations):
            for x, positive in examples:
                if self.predict(x) != positive:
                    add(self.weights, x, 1 if positive else -1)

    def predict(self, x):
        return dot(self.weights, x) > 0


class MulticlassPerceptron:
    def __init__(self, examples, iterations):
        self.weights = {label: {} for _, label in examples}
        for _ in range(iterations):
            for x, label in examples:
                guess = self.predict(x)
                if guess != label:
                    add(self.weights[label], x, 1)
                    add(self.weights[guess], x, -1)

    def predict(self, x):
        return max(self.weights, key=lambda label: dot(self.weights[label], x))


class Classifier:
    """A perceptron on the features that a subclass makes of each instance."""

    kind, passes = BinaryPerceptron, 20

    def __init__(self, data):
        self.perceptron = self.kind([(self.features(x), y) for x, y in data], self.passes)

    def classify(self, instance):
        return self.perceptron.predict(self.features(instance))


class IrisClassifier(Classifier):
    kind, passes = MulticlassPerceptron, 100

    def features(self, sizes):
        return {"bias": 1, **dict(enumerate(sizes))}


class DigitClassifier(Classifier):
    kind, passes = MulticlassPerceptron, 5

    def features(self, pixels):
        return {place: ink for place, ink in enumerate(pixels) if ink}


class BiasClassifier(Classifier):
    def features(self, x):
        return {"x": x, "bias": 1}


class MysteryClassifier1(Classifier):
    def features(self, point):
        return {"radius squared": point[0] ** 2 + point[1] ** 2, "bias": 1}


class MysteryClassifier2(Classifier):
    def features(self, point):
        return {"product": point[0] * point[1] * point[2]}


feedback_question_1 = 4
feedback_question_2 = "Finding the feature that separates the second mystery set."
feedback_question_3 = "One small algorithm was enough for five different problems."
