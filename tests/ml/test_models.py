"""`model` with the libraries that courses use."""

import random

import pytest

FOREST = """
from sklearn.ensemble import RandomForestClassifier
def fit(X, y): return RandomForestClassifier(n_jobs=-1).fit(X, y)
train = fit
def by_name(X, y):
    assert (list(X.columns), y.name) == (["width", "height"], "Kind")
    return fit(X[["width", "height"]], y)
"""


def rows(count, separator=","):
    rng = random.Random(count)
    points = [(round(rng.random(), 3), round(rng.random(), 3)) for _ in range(count)]
    table = [("width", "kind", "height"), *((x, "wide" if x > y else "tall", y) for x, y in points)]
    return "".join(separator.join(map(str, row)) + "\n" for row in table)


def assignment(course, model, separator=",", label="Kind"):
    top = "packages: [sklearn, pandas]\nlimits: {time: 6}\n"
    top += f"datasets: {{shapes: {{train: a.csv, test: b.csv, label: {label}}}}}"
    files = {"a.csv": "Shapes\n" + rows(300, separator), "b.csv": rows(4000, separator)}
    course.assignment(f"- {{name: t, model: {{data: shapes, metrics: {{accuracy: 0.9}}, {model}}}}}", files, top)


@pytest.mark.parametrize(
    ("model", "separator"), [("batch: true, train: 'train(X, y)'", ","), ("frame: true, train: 'by_name(X, y)'", ";")]
)
def test_a_forest_predicts_a_whole_batch(course, model, separator):
    assignment(course, model, separator)
    graded = course.grade(FOREST)
    assert graded.score == 1, graded.text


def test_a_timeout_from_many_small_calls_says_so(course):
    assignment(course, "train: 'fit(*zip(*train))', predict: 'model.predict([x])[0]'")
    graded = course.grade(FOREST)
    assert "one call for each test row" in graded.tests["t"]["output"] and "batch: true" in graded.text


def test_a_label_that_is_not_there_is_our_error(course):
    assignment(course, "batch: true, train: 'fit(X, y)'", label="kinds")
    graded = course.grade(FOREST)
    assert graded.score is None and "Did you mean 'kind'?" in graded.text
