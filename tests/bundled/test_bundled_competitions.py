"""The voted-perceptron and KNN assignments. `check` covers their own solutions and mistakes."""

import itertools
import json
import math
import shutil
from collections import Counter
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import ROOT, Graded
from scipy.optimize import linprog

from autograder import Rows
from autograder.assignment.assignment import load

RULES = {
    "vote": "Vote ties go to the nearest neighbour",
    "distance": "Distance ties go to the lowest label",
    "euclidean": "Euclidean distance",
    "k": "The k nearest each have one vote",
}


def verdict(assignment, seed, key, predict):
    """What a test makes of the predictions of a function of the training rows and the test features."""
    item = load(ROOT / "assignments" / assignment, seed).items[key]
    check = item.test.check
    train, test = check.rows(item.context) if check.key == "competition" else item.context.materials.dataset(check.data)
    return check.score("\n".join(map(str, predict(train, test))).encode(), None, item.context)


def tied(labels):
    votes = Counter(labels)
    return [label for label in labels if votes[label] == max(votes.values())]


@cache
def ranked(train, test, power, by_label, share):
    rows, labels = (np.array(part[: int(share * len(part))]) for part in (train.features, train.labels))
    distances = (np.abs(rows - np.array(test.features)[:, None]) ** power).sum(axis=2)
    return [labels[np.lexsort((by_label * labels, far))].tolist() for far in distances]


def knn(k, choose=lambda labels: tied(labels)[0], power=2, by_label=1, share=1):
    return lambda train, test: [choose(labels[:k]) for labels in ranked(train, test, power, by_label, share)]


def outcomes(seed, predict):
    found = {short: verdict("knn", seed, f"rules/{name}", predict).outcome for short, name in RULES.items()}
    return {short: outcome for short, outcome in found.items() if outcome != "passed"}


@pytest.mark.parametrize("k", [1, 2, 3, 4, 5, 6, 9, 10, 15, 24, 40, 60, 101])
def test_knn_rules_hold_for_any_k(k):
    seed = k % 3
    assert outcomes(seed, knn(k)) == {}
    assert f"k = {k if k > 2 else '1 or 2'}." in verdict("knn", seed, f"rules/{RULES['k']}", knn(k)).message
    assert verdict("knn", seed, "examples/Three clear groups", knn(k)).outcome == "passed"
    assert verdict("knn", seed, "competition/Private test rows", knn(k)).measures[0].value >= 0.92
    assert [rule for rule, outcome in outcomes(seed, knn(k, power=1)).items() if outcome == "wrong"] == ["euclidean"]
    if k > 60:
        return
    for by_label in (0, -1):
        assert outcomes(seed, knn(k, by_label=by_label)) == {"distance": "wrong"}
    assert outcomes(seed, knn(k, power=3)) == {"euclidean": "wrong", "k": "unsettled"}
    if k > 1:
        assert outcomes(seed, knn(k, lambda labels: min(tied(labels)))) == {"vote": "wrong"}
        for choose in (lambda labels: max(tied(labels)), lambda labels: tied(labels)[-1]):
            assert outcomes(seed, knn(k, choose))["vote"] == "wrong"
    if 4 < k <= 40:
        nearest = knn(k, lambda labels: labels[0] if len(set(tied(labels))) > 1 else tied(labels)[0])
        assert outcomes(seed, nearest) == {"vote": "wrong"}


def test_an_entry_that_sets_rows_aside_is_not_accused():
    assert set(outcomes(0, knn(5, share=0.9)).values()) == {"unsettled"}


def perceptron(passes, way="voted", bias=0, order=None, last=True, unit=False):
    def predict(train, test):
        rows, queries = (np.array([(*x, bias) for x in part.features]) for part in (train, test))
        rows = rows / np.linalg.norm(rows, axis=1)[:, None] if unit else rows
        signed, vectors, counts = rows * (2 * np.array(train.labels) - 1)[:, None], [0 * rows[0]], [0]
        for _ in range(passes):
            for row in order.permutation(signed) if order else signed:
                if vectors[-1] @ row <= 0:
                    vectors.append(vectors[-1] + row)
                    counts.append(0)
                counts[-1] += 1
        counts[-1] *= last
        scores = queries @ np.array(vectors, float).T
        ways = {"voted": np.sign(scores) @ counts, "averaged": scores @ counts, "last": scores[:, -1]}
        return np.where((ways | {"unweighted": np.sign(scores).sum(axis=1)})[way] > 0, 1, -1)

    return predict


@pytest.mark.parametrize("passes", [1, 2, 3, 10, 50, 250])
def test_the_vote_is_told_from_what_is_not_for_any_t(passes):
    def judged(*way, key="rules/The perceptron votes", **style):
        return verdict("voted_perceptron", passes % 2, key, perceptron(passes, *way, **style))

    rng = np.random.default_rng(passes)
    for style in ({}, {"bias": 1, "last": False}, {"order": rng}, {"order": rng, "bias": 1}):
        assert judged(**style).outcome == judged(key="examples/Two clear topics", **style).outcome == "passed"
        assert judged("averaged", **style).outcome == judged("last", **style).outcome == "wrong"
    assert judged(order=rng, unit=True).outcome != "wrong"
    if passes <= 50:
        assert min(measure.value for measure in judged(key="competition/Private test rows").measures) >= 0.92
        assert [judged(way).wrong[0] for way in ("averaged", "last", "unweighted")] == [
            "averaged",
            "last",
            "unweighted",
        ]


def test_guesses_settle_nothing():
    def guess(train, test):
        return np.random.default_rng(0).integers(2, size=len(test.labels))

    assert verdict("voted_perceptron", 0, "rules/The perceptron votes", guess).outcome == "unsettled"


def test_separability_agrees_with_a_linear_program():
    check = load(ROOT / "assignments/voted_perceptron", 0).items["rules/The perceptron votes"].test.check
    separable, rng, found = type(check).examine.__globals__["separable"], np.random.default_rng(0), Counter()
    for _ in range(60):
        points = np.column_stack([rng.integers(50, size=(100, 6)), np.ones(100)])
        signs = np.sign((points - 25) @ np.append(rng.normal(size=6), 0) + rng.normal(size=100) * 8)
        feasible = linprog(np.zeros(7), -points * signs[:, None], -np.ones(100), bounds=(None, None)).success
        assert separable(points[:, :-1], signs) == feasible
        found[feasible] += 1
    assert min(found[True], found[False]) >= 5


def grade(course, work, assignment):
    process = course.run(ROOT / "submissions" / work, "-a", assignment, "--seed", 1)
    return Graded(process, course.folder / "results" / work.partition("/")[0] / assignment)


def test_one_run_grades_all_three_assignments(course, page):
    work = shutil.copytree(ROOT / "submissions/alice", course.folder / "alice")
    (work / "knn/My report.pdf").write_bytes(b"%PDF-1.4")
    assert course.run(work, "--seed", 1).returncode == 0
    out = course.folder / "results/alice"
    assert sorted(path.name for path in out.iterdir()) == ["hw9_perceptrons", "knn", "voted_perceptron"]
    for name, points in (("voted_perceptron", 6), ("knn", 25)):
        results = json.loads((out / name / "results.json").read_text())
        *tests, report = results["tests"]
        metrics = tests[1]["extra_data"]["metrics"].values()
        assert math.isclose(results["score"], 40 * sum(metrics) / len(metrics), abs_tol=1e-4)
        assert {test["status"] for test in tests} == {"passed"}
        assert not {"score", "max_score", "status"} & report.keys()
        page.goto((out / name / "report.html").as_uri())
        assert (page.locator(".confusion").count(), page.locator(".chart").count()) == (1, 0)
        page.goto((out / name / "staff.html").as_uri())
        assert page.locator(".chart circle").count() == points
    assert "found to use k = 9" in page.inner_text("main")
    link = page.get_attribute("text=My report.pdf", "href")
    assert link.endswith("-My_report.pdf") and (out / "knn" / link).read_bytes() == b"%PDF-1.4"


@pytest.mark.parametrize(
    ("work", "assignment", "mistakes"),
    [
        ("bob/knn.zip", "knn", {"tie_to_lowest_label"}),
        ("carol/knn", "knn", {"tie_to_lowest_label", "manhattan"}),
        ("bob/voted_perceptron", "voted_perceptron", {"averaged"}),
        ("carol/voted_perceptron", "voted_perceptron", {"labels_left_as_0_and_1"}),
    ],
)
def test_mistakes_are_diagnosed_at_another_k_or_t(course, work, assignment, mistakes):
    graded = grade(course, work, assignment)
    failed = [test for test in graded.tests.values() if test.get("status") == "failed"]
    assert {test["extra_data"].get("mistake") for test in failed} == mistakes
    assert graded.results["extra_data"]["flags"]


def test_one_line_turns_a_breach_into_a_deduction(course):
    spec = shutil.copytree(ROOT / "assignments/knn", course.folder / "assignments/knn") / "spec.yaml"
    before = grade(course, "bob/knn.zip", "knn").score
    spec.write_text(spec.read_text().replace("vote_ties: vote_ties", "vote_ties: vote_ties\n        deduct: 5"))
    assert grade(course, "bob/knn.zip", "knn").score == pytest.approx(before - 5)


def test_only_the_order_of_equally_near_neighbours_is_blamed_on_that():
    def two_columns(*parts):
        return knn(5)(*(Rows([",".join(line.split(",")[:2]) for line in rows.lines], rows.labels) for rows in parts))

    for predict in (two_columns, knn(4, lambda labels: max(tied(labels)))):
        assert [outcomes(seed, predict)["distance"] for seed in range(3)] == ["unsettled"] * 3


@pytest.mark.parametrize("scale", [np.max, np.std, np.linalg.norm])
def test_a_voter_that_rescales_its_columns_is_not_accused(scale):
    def rescaled(passes):
        def predict(*parts):
            sizes = scale(np.array(parts[0].features), axis=0) + 1e-9
            scaled = [SimpleNamespace(features=rows.features / sizes, labels=rows.labels) for rows in parts]
            return perceptron(passes, bias=1)(*scaled)

        return predict

    for seed, passes in itertools.product(range(4), (3, 10, 50)):
        assert verdict("voted_perceptron", seed, "rules/The perceptron votes", rescaled(passes)).outcome != "wrong"


@pytest.mark.parametrize("seed", [190324581211739152020516295516570828417, *range(1, 13)])
def test_weighted_votes_are_told_from_equal_ones_on_every_seed(seed):
    def voting(k, power):
        def predict(train, test):
            far = np.linalg.norm(np.array(train.features) - np.array(test.features)[:, None], axis=2)
            labels, nearest = np.array(train.labels), np.argsort(far)[:, :k]
            if not power:
                return [tied(labels[at].tolist())[-1] for at in nearest]  # even with a wrong rule for ties
            return [np.bincount(labels[at], row[at] ** -power).argmax() for row, at in zip(far, nearest, strict=True)]

        return verdict("knn", seed, "rules/The k nearest each have one vote", predict).outcome

    assert [voting(3, 1), voting(7, 1), voting(25, 2), voting(3, 0), voting(7, 0)] == ["wrong"] * 3 + ["passed"] * 2


def test_a_tie_among_all_the_training_rows_excuses_no_other_distance(course):
    seed = 323719285201744313981920257258278732610  # on which some k ties nearly every vote
    process = course.run("check", "knn", "--no-attack", "--seed", seed)
    assert process.returncode == 0, process.stdout
