"""What first-year and machine-learning code really returns and prints, under default settings."""

import json

import pytest


def spec(*tests):
    return "".join(f"- {json.dumps({'name': f't{at}', **test})}\n" for at, test in enumerate(tests))


def transcripts(*texts, **keys):
    return spec(*({"example": text, **keys} for text in texts))


def cases(code, *inputs, **keys):
    return {"cases": {"code": code, "inputs": [{"n": repr(n)} for n in inputs or [1]]}, **keys}


def passes(graded):
    assert graded.status == 0, graded.text
    return [outcome == "passed" for outcome in graded.outcomes.values()]


TYPES = {
    ">>> 8 / 2\n4": False,
    ">>> 8 // 2\n4.0": False,
    ">>> 1\nTrue": False,
    ">>> [{'a': (1 == 1,)}]\n[{'a': (1,)}]": False,
    ">>> {1.0}\n{1}": False,
    ">>> {1: 2}.keys()\n[1]": False,
    ">>> [np.int8(1), np.True_, np.float32(0.1)]\n[1, True, 0.1]": True,
    ">>> 1, True, 0.5\n(np.int64(1), np.True_, np.float64(0.5))": True,
}
ARRAYS = {
    ">>> np.array([1 / 2, 0.88079708])\narray([0.5   , 0.8808])": True,
    ">>> np.array([1 / 2, 0.8809])\narray([0.5   , 0.8808])": False,
    ">>> np.array([0.54, 1])\narray([0.5, 1. ])": False,
    ">>> np.array([1, 2]) / 3\narray([0.33, 0.67])": True,
    ">>> np.array([1 / 3e6, 2])\narray([3.3333e-07, 2.0000e+00])": True,
    ">>> np.array([0, 2])\narray([3.3333e-07, 2.0000e+00])": False,
    ">>> np.eye(2, dtype='f4'), 3\n(array([[1., 0.],\n       [0., 1.]]), 3)": True,
    ">>> np.ones(2)\narray([[1., 1.]])": False,
    ">>> np.array([np.nan, -np.inf])\narray([ nan, -inf])": True,
    ">>> np.float32(1) / 3\ntensor(0.3333, grad_fn=<DivBackward0>)": True,
}


@pytest.mark.parametrize("table", [TYPES, ARRAYS])
def test_a_transcripts_values(course, table):
    course.assignment(transcripts(*table), top="packages: [numpy]\nsetup: import numpy as np")
    assert dict(zip(table, passes(course.grade("")), strict=True)) == table


def test_one_key_loosens_types_and_cases_are_loose_already(course):
    course.assignment(
        spec({"example": ">>> f(1)\n1", "strict_types": False}, cases("f(n)")), {"reference/solution.py": "f = int"}
    )
    assert course.grade("f = float").score == course.grade("f = bool").score == 2


FRAMES = "import pandas as pd\ndef table(n): return pd.DataFrame({'third': [k / 3 for k in range(n)]})\n"


def test_frames_are_compared_by_value_whatever_they_look_like(course):
    names = {}
    exec(FRAMES, names)
    shown = [f">>> table({n})\n{names['table'](n)!r}".replace("\n\n", "\n<BLANKLINE>\n") for n in (3, 100)]
    tests = spec(*({"example": text} for text in shown), cases("table(n)", 100))
    course.assignment(tests, {"reference/solution.py": FRAMES}, top="packages: [pandas]")
    assert (
        passes(course.grade(FRAMES + "pd.set_option('display.precision', 2, 'display.max_rows', None)")) == [True] * 3
    )
    graded = course.grade(FRAMES.replace("k / 3", "0 if k == 50 else k / 3"))
    assert passes(graded) == [True, False, False]
    assert all("At column 'third', row 50: expected 16.6" in graded.tests[name]["output"] for name in ("t1", "t2"))


@pytest.mark.parametrize(
    ("test", "words"),
    [
        (cases("Model()"), "model.predict(X)"),
        ({"example": ">>> object()\n<object object at 0x7f3a>"}, "an address"),
        ({"example": ">>> Model()\nModel(1, ..., 9)"}, "abbreviated"),
    ],
)
def test_what_only_a_repr_could_tell_is_refused(course, test, words):
    source = "class Model:\n    def __repr__(self): return 'Model(1, ..., 9)'"
    course.assignment(spec(test), {"reference/solution.py": source})
    checked, graded = course.run("check", "sums"), course.grade(source + " # mine")
    assert checked.returncode == 1 and words in checked.stdout and graded.score is None


def test_a_plugin_adds_a_type(course):
    plugin = "from autograder import hookimpl\n@hookimpl\ndef autograder_types(): return {'Vec': lambda v: v.%s}"
    source = "class Vec:\n    def __init__(self, x): self.x = x / 10 * 3\n"
    course.assignment(spec(cases("[Vec(n)]")), {"reference/solution.py": source, "plugin.py": plugin % "x"})
    assert [course.grade(source.replace("/ 10 * 3", rule)).score for rule in ("* 0.3", "* 0.4")] == [1, 0]
    course.assignment(spec(cases("n")), {"plugin.py": plugin % "x == hookimpl"})
    assert "uses none of the plugin's names" in course.run("list").stdout


def test_an_ordinary_class_in_place_of_a_record_goes_to_staff(course):
    course.assignment(
        spec(cases("P(n)")), {"reference/solution.py": "import dataclasses as d\nP = d.make_dataclass('P', 'x')"}
    )
    graded = course.grade("class P:\n    def __init__(self, x): self.x = x")
    assert graded.outcomes == {"t0": "unsettled"} and graded.results["extra_data"]["flags"]


def test_check_warns_where_zeros_would_pass(course):
    for tolerance, status in (("1e-4", 1), ("{relative: 1e-4, absolute: 0}", 0)):
        files = {"reference/solution.py": "def f(n): return {'w': [n / 1e5]}"}
        course.assignment(spec(cases("f(n)")), files, top=f"tolerance: {tolerance}")
        checked = course.run("check", "sums", "--strict", "--no-attack")
        assert (checked.returncode, "all zeros" in checked.stdout) == (status, bool(status))


COUNT = "def count(n):\n    for k in range(n): say(k)\n    return n\n"
WAYS = {
    "say = print": True,
    "import sys\ndef say(k, to=sys.stdout): to.write(f'{k}  \\n')": True,
    "import os\ndef say(k): os.write(1, b'%d\\n' % k)": True,
    "import os\ndef say(k): os.system(f'echo {k}')": True,
    "import sys\nprint('loaded')\ndef say(k): print(k); print('debugging', file=sys.stderr)": True,
    "def say(k): pass": False,
    "def say(k): print(k, 'debugging')": False,
    "import sys\ndef say(k): print(k, file=sys.stderr)": False,
}


@pytest.mark.parametrize("way", WAYS)
def test_printing_counts_only_where_the_test_prints(course, way):
    tests = [{"example": ">>> count(2)\n0\n1\n2"}, cases("count(n)", 0, 3), cases("count(n)", 3, ignore_printing=True)]
    tests += [{"example": ">>> quiet(1)\n1"}, cases("quiet(n)")]
    course.assignment(spec(*tests), {"reference/solution.py": f"say = print\nquiet = int\n{COUNT}"})
    graded = course.grade(f"{way}\n{COUNT}def quiet(n): print('debugging'); return n")
    assert passes(graded) == [WAYS[way]] * 2 + [True] * 3


@pytest.mark.parametrize("options", [[], ["--unconfined"]])
def test_a_line_too_many_or_a_value_in_place_of_printing_is_wrong(course, options):
    reference = "def down(n):\n    for k in range(n, 0, -1): print(k)"
    course.assignment(
        spec({"example": ">>> down(0)\n>>> down(1)\n1"}, cases("down(n)", 2)), {"reference/solution.py": reference}
    )
    works = (reference + " # mine", "down = print", "def down(n): return n or None")
    assert [course.grade(work, *options).score for work in works] == [2, 0, 0]
    assert "the reference prints" in course.run("check", "sums").stdout


def test_a_tests_own_names_are_its_own(course):
    reference = "import math as m\ndef evens(n): return range(0, n, 2)\ndef max(xs): return 'theirs'"
    tests = [
        cases("sum(evens(n)), [len(x) for x in ['a']]", 6),
        {"example": ">>> m.floor(1.5), max([])\n(1, 'theirs')"},
    ]
    tests += [{"example": ">>> Counter(word)\n{'a': 2}", "setup": "word = 'a' * size"}]
    top = "setup: |\n  from collections import Counter\n  size = 2"
    course.assignment(spec(*tests), {"reference/solution.py": reference}, top)
    work = reference.replace("import math as m", "sum = len = m = size = 0")
    assert passes(course.grade(work)) == [True] * 3
    assert passes(course.grade(work.replace("def max", "def most"))) == [True, False, True]
    assert course.run("export", "handout", "sums", "-o", "h.zip").returncode == 0


def test_without_a_reference_the_students_names_win(course):
    course.assignment(transcripts(">>> sum([1])\n0"))
    assert course.grade("def sum(xs): return 0").score == 1


@pytest.mark.parametrize(
    ("source", "code", "words"),
    [
        (
            "from collections import Counter\nf = str",
            "Counter(f(n))",
            "Add `from collections import Counter` to `setup`",
        ),
        ("from math import *\nf = abs", "sqrt(f(n))", "Add `from math import *` to `setup`"),
        ("import time\ndef f(n): return time.time_ns()", "f(n)", "moves from run to run"),
    ],
)
def test_check_fails_a_test_that_right_work_could_fail(course, source, code, words):
    course.assignment(spec(cases(code)), {"reference/solution.py": source})
    checked = course.run("check", "sums")
    assert checked.returncode == 1 and words in checked.stdout


@pytest.mark.parametrize("library", ["numpy", "torch"])
def test_what_is_left_unseeded_is_seeded(course, library):
    pytest.importorskip(library)
    source = """
import importlib, multiprocessing, random
def work(_): return random.random(), random.Random().random()
def draws():
    np = importlib.import_module("num" + "py")
    random.seed(); np.random.seed()
    found = [random.random(), random.Random().random(), random.Random().random(), np.random.rand()]
    found += [np.random.default_rng().random(), np.random.default_rng().random(), np.random.RandomState().rand()]
    for _ in range(2):
        with multiprocessing.get_context("fork").Pool(1) as pool: found += pool.apply(work, [0])
    assert len(set(found)) == len(found)
    return found
"""
    source += "import torch\nmore = lambda: torch.rand(2)" if library == "torch" else "more = int"
    course.assignment(spec(cases("draws(), more()")), {"reference/solution.py": source}, f"packages: [{library}]")
    assert course.grade(f"import decimal\n{source}").score == 1


def test_a_package_brings_its_companions(course):
    course.assignment(transcripts(">>> f()\n1.0"), top="packages: [pandas]")
    assert course.grade("import pandas as pd\nf = lambda: (s := pd.Series([1, 2, 4])).corr(s**2, 'kendall')").score == 1


def test_a_rubric_is_worth_its_criteria(course):
    rubric = "rubric: [{title: A, points: 6}, {title: B, points: 4}]"
    path = course.assignment(f"- {{name: r, {rubric}}}\n- {{name: w, written: x}}") / "spec.yaml"
    assert course.grade("x = 1").results["extra_data"]["max_score"] == 11
    path.write_text(path.read_text().replace("id: q", "id: q\n    points: 15"))
    assert course.grade("x = 1").score == 5
