"""Homework 9: Perceptrons. Use the standard library only, and keep the names and signatures below."""

import perceptrons_data as data

student_name = "Type your full name here."


# Section 1: Perceptrons


class BinaryPerceptron:
    def __init__(self, examples, iterations):
        pass

    def predict(self, x):
        pass


class MulticlassPerceptron:
    def __init__(self, examples, iterations):
        pass

    def predict(self, x):
        pass


# Section 2: Applications


class IrisClassifier:
    def __init__(self, data):
        pass

    def classify(self, instance):
        pass


class DigitClassifier:
    def __init__(self, data):
        pass

    def classify(self, instance):
        pass


class BiasClassifier:
    def __init__(self, data):
        pass

    def classify(self, instance):
        pass


class MysteryClassifier1:
    def __init__(self, data):
        pass

    def classify(self, instance):
        pass


class MysteryClassifier2:
    def __init__(self, data):
        pass

    def classify(self, instance):
        pass


# Section 3: Feedback

# Hours spent.
feedback_question_1 = 0

# What was hardest?
feedback_question_2 = """
Type your response here.
"""

# What did you like, and what would you change?
feedback_question_3 = """
Type your response here.
"""
