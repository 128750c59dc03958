"""A course's own competition, made from the built-in kinds of check."""

import pytest

SPEC = """
title: Sides
files: [run.py]
datasets:
  sides: {train: train.csv, test: test.csv, public: 0.25}
questions:
  - id: q
    tests:
      - name: Public
        points: 0
        competition: &both {data: sides, part: public, credit: score, out_of: 100, metrics: {accuracy: 0.9, f1: }}
      - name: Private
        points: 40
        visibility: after_published
        competition: {<<: *both, part: private}
"""
RIGHT = "[int(int(x) % 4 == 0) for x in open(test)]"


def entry(predictions=RIGHT, before="pass", arguments="features, labels, test, out"):
    return f"def run({arguments}):\n    {before}\n    print(*{predictions}, sep='\\n', file=open(out, 'w'))\n"


@pytest.fixture
def grade(course):
    def graded(source, spec=SPEC, **others):
        rows = [f"{x},{int(x % 4 == 0)}\n" for x in range(7000, 7120)]
        files = {"spec.yaml": spec, "train.csv": "".join(rows[:40]), "test.csv": "".join(rows[40:])}
        course.write({**files, "reference/run.py": entry()}, "assignments/sides")
        return course.grade({"run.py": source, **others}, assignment="sides")

    return graded


def test_points_follow_the_score_and_only_the_public_part_is_ranked(grade):
    graded = grade(entry("[1 for _ in open(test)]"))
    assert graded.score == 40 * (0.25 + 0.4) / 2
    assert [(rank["name"], rank["value"]) for rank in graded.results["leaderboard"]] == [
        ("Score", 32.5),
        ("Accuracy", 0.25),
        ("F1", 0.4),
    ]
    assert graded.outcomes == {"Public": "wrong", "Private": "wrong"}
    assert "0.112–0.469" in graded.read("report.html")  # 5 of 20
    assert "<td>0.75</td>" in graded.read("report.html")  # the baseline
    assert "Private" not in graded.read("report.html")


def test_tiered_credit_is_a_change_of_the_yaml(grade):
    spec = SPEC.replace("credit: score", "credit: tiered").replace("0.9,", "{threshold: 0.9, tiers: {0.7: 50%}},")
    assert grade(entry("[0 for _ in open(test)]"), spec).score == 20


def test_the_parts_share_no_row_and_neither_has_a_label(grade):
    graded = grade(entry(before="import os; print('<', *open(test).read().split(), '>', sorted(os.listdir()))"))
    staff = graded.read("staff.html")
    public, private = (part.split("&gt;")[0].split() for part in staff.split("<pre>&lt;")[1:])
    assert (len(public), sorted(map(int, public + private))) == (20, list(range(7040, 7120)))
    assert "given_Xtest.csv&#39;, &#39;given_Xtrain.csv&#39;, &#39;given_Ytrain.csv&#39;, &#39;run.py&#39;]" in staff
    assert " ".join(public[:2]) not in graded.read("report.html") + graded.read("results.json")


def test_an_entry_may_do_what_works_under_plain_python(grade):
    source = f"""
        import os, sys
        def run(features, labels, test, out, verbose=True):
            global file
            open(features, "a").close()
            os.mkdir("elsewhere")
            os.chdir("elsewhere")
            file = open(out, "w")
            print(*{RIGHT}, sep="\\n", file=file)
            sys.exit()
    """
    assert grade(source, **{"Xtrain.csv": "old", "given_predictions.csv": "old"}).score == 40


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def main(): pass", "must define run(Xtrain_file, Ytrain_file, test_data_file, pred_file)"),
        (entry(arguments="features, labels, test, out, k"), "missing a required argument: 'k'"),
        (entry(before="open(features)") + "run('Xtrain.csv', 'b', 'c', 'd')", "__main__"),
        ("def run(*files): pass", "The prediction file (pred_file) was not written"),
        ("import os\ndef run(a, b, c, out): os.symlink(b, out)", "is a link"),
        (entry("['0' * 100] * 20_000"), "is larger than"),
        (entry("[x.strip() for x in open(test)]"), "Row 1 of the prediction file holds an unknown label"),
    ],
)
def test_each_failure_has_its_own_message_and_no_rank(grade, source, words):
    graded = grade(source)
    assert (graded.status, graded.score) == (0, 0)
    assert words in graded.tests["Public"]["output"]
    assert "Row 1 is" not in graded.tests["Public"]["output"]
    assert "leaderboard" not in graded.results


def test_a_competition_is_never_scored_on_its_training_rows(grade):
    graded = grade(entry(), SPEC.replace("test: test.csv, ", ""))
    assert (graded.status, graded.score) == (1, None)
    assert "needs `test` or `hold_out`" in graded.text


def test_a_metric_of_numbers_gets_an_interval_a_baseline_and_its_order(course, grade):
    plugin = """
        from autograder import Metric, hookimpl
        @hookimpl
        def autograder_metrics():
            return {"error": Metric("Error", lambda a, b: sum(abs(x - y) for x, y in zip(a, b)) / len(a), False)}
    """
    course.write({"plugin.py": plugin}, "assignments/sides")
    spec = SPEC.replace("credit: score, out_of: 100, metrics: {accuracy: 0.9, f1: }", "metrics: {error: 0.31}")
    graded = grade(entry("[0.1 for _ in open(test)]"), spec)
    assert graded.score == 40
    assert graded.results["leaderboard"] == [{"name": "Error", "value": pytest.approx(0.3), "order": "asc"}]
    assert "95% interval" in graded.tests["Public"]["output"]
    assert "<td>0.375</td>" in graded.read("report.html")
