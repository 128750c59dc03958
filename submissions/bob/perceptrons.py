import perceptrons_data as data

student_name = "Bob"


class BinaryPerceptron:
    def __init__(self, examples, iterations):
        self.weights = {}
        for x, y in examples:
            for name in x:
                self.weights[name] = 0
        for i in range(iterations):
            for x, y in examples:
                if self.predict(x) != y:
                    for name in x:
                        if y:
                            self.weights[name] += x[name]
                        else:
                            self.weights[name] -= x[name]

    def predict(self, x):
        score = 0
        for name in x:
            score += self.weights[name] * x[name]
        return score >= 0


class MulticlassPerceptron:
    def __init__(self, examples, iterations):
        self.weights = {}
        for x, y in examples:
            self.weights[y] = {}
        for i in range(iterations):
            for x, y in examples:
                if self.predict(x) != y:
                    for name in x:
                        self.weights[y][name] = self.weights[y].get(name, 0) + x[name]

    def predict(self, x):
        scores = {}
        for label in self.weights:
            scores[label] = 0
            for name in x:
                scores[label] += self.weights[label].get(name, 0) * x[name]
        return max(scores, key=scores.get)


class IrisClassifier:
    def __init__(self, data):
        self.model = MulticlassPerceptron([(dict(enumerate(x)), y) for x, y in data], 30)

    def classify(self, instance):
        return self.model.predict(dict(enumerate(instance)))


class DigitClassifier:
    def __init__(self, data):
        self.model = MulticlassPerceptron([(dict(enumerate(x)), y) for x, y in data], 4)

    def classify(self, instance):
        return self.model.predict(dict(enumerate(instance)))


class BiasClassifier:
    def __init__(self, data):
        self.model = BinaryPerceptron([({"x": x, "one": 1}, y) for x, y in data], 10)

    def classify(self, instance):
        return self.model.predict({"x": instance, "one": 1})


class MysteryClassifier1:
    def __init__(self, data):
        self.model = BinaryPerceptron([({"r": a * a + b * b}, y) for (a, b), y in data], 10)

    def classify(self, instance):
        a, b = instance
        return self.model.predict({"r": a * a + b * b})


class MysteryClassifier2:
    def __init__(self, data):
        self.model = BinaryPerceptron([({"p": a * b * c}, y) for (a, b, c), y in data], 10)

    def classify(self, instance):
        a, b, c = instance
        return self.model.predict({"p": a * b * c})


feedback_question_1 = "about 7"

feedback_question_2 = """
Mystery 1. I could see the circle but my classifier could not.
"""

feedback_question_3 = """
Type your response here.
"""
