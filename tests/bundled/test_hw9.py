"""Homework 9, and its sample submissions. Its mistakes and other right solutions are audited by `check`."""

import shutil
from collections import Counter

from helpers import ROOT

HW9 = "hw9_perceptrons"
REFERENCE = (ROOT / "assignments" / HW9 / "reference/perceptrons.py").read_text()


def by_question(graded, field="score"):
    totals = Counter()
    for test in graded.results["tests"]:
        totals[test["tags"][0]] += test[field]
    return dict(totals)


def test_alice_gets_full_marks_from_the_installed_command(course, installed):
    course.command = [installed / "autograder"]
    graded = course.grade(ROOT / "submissions/alice", assignment=HW9)
    weights = {"binary": 15, "multiclass": 20, "iris": 10, "digits": 10, "bias": 10, "mystery1": 15, "mystery2": 15}
    assert by_question(graded) == by_question(graded, "max_score") == {**weights, "feedback": 5}
    assert (graded.status, graded.score, graded.results["extra_data"]["flags"]) == (0, 100, [])


def test_bob_is_told_what_each_mistake_is(course):
    graded = course.grade(ROOT / "submissions/bob", assignment=HW9)
    assert 50 < graded.score < 80
    assert {test["extra_data"].get("mistake") for test in graded.results["tests"]} == {
        None,
        "zero_is_positive",
        "binary_unseen_feature",
        "multiclass_never_subtracts",
        "mystery1_no_bias",
    }


def test_carol_keeps_what_she_earned(course):
    graded = course.grade(ROOT / "submissions/carol", assignment=HW9)
    earned = {name: points for name, points in by_question(graded).items() if points}
    assert earned == {"binary": 15, "multiclass": 20, "bias": 10, "feedback": 5}
    assert {"timeout", "crash", "exception"} <= {test["extra_data"]["outcome"] for test in graded.results["tests"]}


def test_a_classifier_without_a_perceptron_is_flagged_and_odd_mistakes_get_no_hint(course):
    source = f"""{REFERENCE}
class BiasClassifier:
    def __init__(self, data): self.data = data
    def classify(self, x): return min(self.data, key=lambda row: abs(row[0] - x))[1]
BinaryPerceptron.predict = lambda self, x: dot(self.weights, x) > 40
"""
    graded = course.grade({"perceptrons.py": source}, assignment=HW9)
    assert by_question(graded)["bias"] == 10
    assert graded.results["extra_data"]["flags"] == [
        "Bias, Accuracy: Never uses BinaryPerceptron or MulticlassPerceptron."
    ]
    binary = [test for test in graded.results["tests"] if test["tags"] == ["binary"]]
    assert any(test["status"] == "failed" for test in binary) and not any("Hint" in test["output"] for test in binary)
    assert "Never uses" not in graded.read("report.html")


def test_a_course_swaps_in_its_own_data(course):
    folder = shutil.copytree(ROOT / "assignments" / HW9, course.folder / "assignments" / HW9)
    rows = (folder / "data/bias.csv").read_text().splitlines()[:700]
    (folder / "data/bias.csv").write_text("x;label\r\n" + "\r\n".join(rows).replace(",", ";").upper())
    source = f"{REFERENCE}\nfrom perceptrons_data import *\nassert len(bias) == 700 and type(bias[0][0]) is float"
    assert course.grade({"perceptrons.py": source}, assignment=HW9).score == 100
