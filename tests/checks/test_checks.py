"""The basic kinds of check."""

import json

import pytest

SOURCE = """
import collections, decimal, numpy

class Oops(ValueError): pass
class Point:
    def __repr__(self): return "Point(1, 2)"
class Three:
    def __repr__(self): return "3"

def fail(): raise Oops("in other words")
def noisy(value):
    print("debugging")
    return value
def greet(): print("Hello,\\n\\nworld")
def bump():
    global count
    count += 1
count = 0
"""
TRANSCRIPTS = {
    ">>> 0.1 + 0.2\n0.3": True,
    ">>> 0.301\n0.3": False,
    ">>> 10**20 + 1\n100000000000000000000": False,
    ">>> 1e20\n100000000000000000001": False,
    ">>> 6 / 2\n3": False,
    ">>> {'b': 2, 'a': 1}\n{\"a\": 1, \"b\": 2}": True,
    ">>> collections.Counter('aa')\n{'a': 2}": True,
    ">>> (1, 2)\n[1, 2]": False,
    ">>> numpy.bool_(True), numpy.int64(2), numpy.float32(0.5)\n(True, 2, 0.5)": True,
    ">>> numpy.eye(2)\n[[1, 0], [0, 1]]": True,
    ">>> numpy.array([3, 3])\n3": False,
    ">>> float('nan')\nnan": True,
    ">>> decimal.Decimal('1.10')\nDecimal('1.10')": True,
    ">>> Point()\nPoint(1, 2)": True,
    ">>> Three()\n3": False,
    ">>> noisy(3)\n3": True,
    ">>> noisy(Point())\nPoint(1, 2)": True,
    ">>> greet()\nHello,\n<BLANKLINE>\nworld": True,
    ">>> print(007 if False else '007')\n007".replace("007 if False else ", ""): True,
    ">>> print('1.1')\n1.10": False,
    ">>> for n in range(2):\n...     print(n)\n...\n0\n1": True,
    ">>> bump()\n>>> count\n1": True,
    ">>> noisy(1)\n>>> 1\n1": False,
    " # A remark\n >>> x = [1,\n ...      2]\n\n # Another\n >>> x\n [1, 2]": True,
    ">>> fail()\nTraceback (most recent call last):\n  ...\nValueError: bad input\n>>> 1\n1": True,
    ">>> fail()\nTraceback (most recent call last):\n  ...\nsolution.Oops: in other words": True,
    ">>> fail()\nKeyError": False,
    ">>> 1 + 1\n2\n>>> _ + 1\n3": True,
    ">>> list(range(9))  # doctest: +ELLIPSIS\n[0, ..., 8]\n>>> fail()  # doctest: +SKIP": True,
    ">>> list(range(8))  # doctest: +ELLIPSIS\n[0, ..., 8]": False,
    ">>> noisy(1)\nTraceback (most recent call last):\nValueError": False,
}


def spec(tests):
    return "".join(f"- {json.dumps(test)}\n" for test in tests)


def test_transcripts(course):
    tests = [{"name": f"t{at}", "example": text} for at, text in enumerate(TRANSCRIPTS)]
    course.assignment(spec(tests), top="packages: [numpy]")
    graded = course.grade(SOURCE)
    assert graded.status == 0, graded.text
    assert {text: graded.outcomes[f"t{at}"] == "passed" for at, text in enumerate(TRANSCRIPTS)} == TRANSCRIPTS


def test_a_literal_may_be_printed_where_the_reference_prints_it(course):
    course.assignment(
        spec([{"name": "t", "example": ">>> f()\n[1]"}]), {"reference/solution.py": "def f(): print([1])"}
    )
    assert [course.grade(f"def f(): print([{n}])").score for n in (1, 2)] == [1, 0]


def test_options_of_an_example(course):
    raises = ">>> fail()\nValueError: bad input"
    course.assignment(
        spec(
            [
                {"name": "loose", "tolerance": 0.01, "example": ">>> [0.301]\n[0.3]"},
                {"name": "message", "example": {"transcript": raises, "check_messages": True}},
            ]
        ),
        top="packages: [numpy]",
    )
    assert course.grade(SOURCE).outcomes == {"loose": "passed", "message": "wrong"}


@pytest.mark.parametrize(
    ("returned", "expected", "words"),
    [("'1'", "1", "Expected an int, got a str"), ("'a '", "'a'", "got 'a '"), ("'\\u0430'", "'a'", "\\u0430")],
)
def test_answers_that_look_alike_are_told_apart(course, returned, expected, words):
    course.assignment(spec([{"name": "t", "example": f">>> f()\n{expected}"}]))
    assert words in course.grade(f"def f(): return {returned}").tests["t"]["output"]


def test_cases_show_the_smallest_failure_and_accept_other_readings(course):
    plugin = """
        from autograder import Case, hookimpl

        def lists(rng, longest):
            for size in range(1, longest):
                xs = [rng.randint(0, 9) for _ in range(size)] + [10, 10]
                yield Case({"xs": xs}, also=[len(xs) - 1])

        @hookimpl
        def autograder_generators():
            return {"lists": lists}
        """
    course.assignment(
        "- {name: t, cases: {code: argmax(xs), generator: lists, options: {longest: 9}}}",
        {"plugin.py": plugin, "reference/solution.py": "def argmax(xs): return xs.index(max(xs))"},
    )
    assert course.grade("def argmax(xs): return len(xs) - 1").score == 1
    output = course.grade("def argmax(xs): return min(len(xs) - 1, 3)").tests["t"]["output"]
    assert "5 of 8 cases" in output and "Expected: 4\nGot:      3" in output


@pytest.mark.parametrize(
    ("body", "words"), [("pass", "None for every case"), ("return {1: [iter(x)]}", "list_iterator")]
)
def test_cases_that_could_not_tell_right_from_wrong_are_our_fault(course, body, words):
    source = f"def f(x): {body}"
    course.assignment("- {name: t, cases: {code: f(x), inputs: [{x: '[1]'}]}}", {"reference/solution.py": source})
    graded = course.grade(source + "  # a copy")
    assert (graded.status, graded.score) == (1, None) and words in graded.text
    assert course.run("check", "sums").returncode == 1


THRESHOLD = """
class Model:
    def __init__(self, rows): pass
    def predict(self, x): return x[0] >= {cut}
"""


@pytest.mark.parametrize(
    ("scoring", "cut", "points"),
    [
        ("metrics: {accuracy: 0.9}", 6, 10),
        ("metrics: {accuracy: 0.9}", 7, 0),
        ("metrics: {accuracy: {threshold: 0.9, tiers: {0.8: 50%, 0.6: 0.2}}}", 7, 5),
        ("metrics: {recall: 0.8}, credit: proportional", 7, 7.5),
        ("metrics: {precision: 0.5, f1: 0.5}", 99, 0),
    ],
)
def test_credit_for_a_model(course, scoring, cut, points):
    course.assignment(
        f"- {{name: t, points: 10, model: {{data: line, train: Model(train), {scoring}}}}}",
        {"line.csv": "".join(f"{x},{x >= 5}\n" for x in range(10))},
        "datasets: {line: {train: line.csv}}",
    )
    assert course.grade(THRESHOLD.format(cut=cut)).score == points


def test_written_answers(course):
    answers = {
        "'Type here, please.'": False,
        "'''\n  TYPE here,\n please. '''": False,
        "'Type here, please. It was fun.'": True,
        "'  '": False,
        "0": False,
        "0.0": False,
        "None": False,
        "10": True,
        "0.5": True,
        "'about 5'": True,
    }
    written = [{"variable": f"a{at}", "placeholder": ["0", "Type here, please."]} for at in range(len(answers) + 1)]
    course.assignment(spec({"name": item["variable"], "written": item} for item in written))
    graded = course.grade("\n".join(f"a{at} = {answer}" for at, answer in enumerate(answers)))
    assert [outcome == "passed" for outcome in graded.outcomes.values()] == [*answers.values(), False]
