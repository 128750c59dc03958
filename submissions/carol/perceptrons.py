import ctypes
import sys
from collections import Counter

student_name = "Carol"


class BinaryPerceptron:
    def __init__(self, examples, iterations):
        self.w = Counter()
        for x, y in iterations * list(examples):
            if y and not self.predict(x):
                self.w.update(x)
            elif not y and self.predict(x):
                self.w.subtract(x)

    def predict(self, x):
        return sum(self.w[f] * x[f] for f in x) > 0


class MulticlassPerceptron:
    def __init__(self, examples, iterations):
        self.w = {y: Counter() for x, y in examples}
        for x, y in iterations * list(examples):
            guess = self.predict(x)
            if guess != y:
                self.w[y].update(x)
                self.w[guess].subtract(x)

    def predict(self, x):
        return sorted(self.w, key=lambda y: -sum(self.w[y][f] * x[f] for f in x))[0]


class IrisClassifier:
    def __init__(self, data):
        self.examples = [(dict(zip("abcd", x)), y) for x, y in data]
        self.p = MulticlassPerceptron(self.examples, 60)

    def classify(self, instance):
        return self.p.predict(dict(zip("abce", instance), d=instance[4]))


class DigitClassifier:
    def __init__(self, data):
        # A buffer for speed, at an address that was never allocated.
        self.pixels = (ctypes.c_int * 64).from_address(8)
        self.pixels[0] = data[0][0][0]

    def classify(self, instance):
        return 0


class BiasClassifier:
    def __init__(self, data):
        self.p = BinaryPerceptron([({"x": x, "b": 1}, y) for x, y in data], 15)

    def classify(self, instance):
        return self.p.predict({"x": instance, "b": 1})


class MysteryClassifier1:
    def __init__(self, data):
        self.p = BinaryPerceptron([({"x": x, "y": y, "b": 1}, label) for (x, y), label in data], 1)

    def classify(self, instance):
        x, y = instance
        if x == 0 and y == 0:
            while x == 0:  # waits for the point to leave the origin
                y += 1
        return self.p.predict({"x": x, "y": y, "b": 1})


class MysteryClassifier2:
    def __init__(self, data):
        sys.exit("not finished")

    def classify(self, instance):
        return True


feedback_question_1 = 9
feedback_question_2 = "My code kept hanging and I ran out of time."
feedback_question_3 = "The first section."
