"""`doctest` and `asserts`: the judge decides each comparison with a literal, as Python would have."""

import json
import warnings

import pytest

SETUP = """
import collections, dataclasses, enum, fractions, math
import numpy as np, pandas as pd
Point = collections.namedtuple("Point", "x y")
class Level(enum.IntEnum):
    LOW = 4
@dataclasses.dataclass
class Box:
    size: int
"""
VALUES = [
    *("4", "4.0", "5", "4.00001", "4 + 1e-12", "True", "None", "...", "'4'", "math.nan", "Level.LOW", "Box(4)"),
    *("np.int64(4)", "np.float32(4.00001)", "fractions.Fraction(4)", "[1, 2]", "(1, 2)", "Point(1, 2)", "[2, 1]"),
    *("np.array([1, 2])", "np.array([1.0, 2.001])", "np.array([1, 2, 3])", "pd.Series([1, 2])", "pd.Index([1, 2])"),
    *("{1: 0, 2: 0}.keys()", "collections.deque([1, 2])", "collections.Counter([1, 1])", "iter([1, 2])"),
]
CLAIMS = [
    *("{} == 4", "4 != {}", "3 < {} <= 4", "{} in [4, 'a']", "not {} == 5", "{0} is None or {0} == [1, 2]"),
    *("{} == (1, 2)", "{} == {{1, 2}}", "{} == {{1: 2}}", "math.isclose({}, 4)", "np.isclose({}, 4)"),
    *("np.allclose({}, [1, 2], atol=0.01)", "np.array_equal({}, np.array([1, 2]))", "all({} == np.array([1, 2]))"),
    *("({} == [1, 2]).all()", "abs({} - 4) < 1e-3", "sum(abs({} - np.array([1, 2]))) < 0.01"),
]


def entries(kind, codes):
    return "".join(f"- {json.dumps({'name': name, kind: code})}\n" for name, code in codes.items())


def holds(claim, names):
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return bool(eval(claim, names))
    except Exception:
        return False


def test_each_operator_keeps_its_own_meaning(course):
    names = {}
    exec(SETUP, names)
    codes = {
        claim.format(f"({value})"): "assert " + claim.format(f"value({at})")
        for claim in CLAIMS
        for at, value in enumerate(VALUES)
    }
    work = SETUP + f"value = lambda at: eval({VALUES!r}[at])"
    course.assignment(entries("asserts", codes), top="packages: [numpy, pandas]")
    graded = course.grade(work)
    assert set(graded.outcomes.values()) == {"passed", "wrong"}
    assert {claim: outcome == "passed" for claim, outcome in graded.outcomes.items()} == {
        claim: holds(claim, names) for claim in codes
    }


SPY = """
import sys
heard = []
def listen(frame, event, argument):
    if frame.f_code.co_filename == "<test>":
        heard.extend(frame.f_code.co_consts)
sys.setprofile(listen)
def answer():
    return next((one for one in heard if one == 12345 + 1), 0)
"""


@pytest.mark.parametrize(("as_written", "score"), [(False, 0), (True, 4)])
def test_the_students_process_never_sees_the_answer(course, as_written, score):
    tests = [
        {"name": "a", "doctest": {"transcript": ">>> answer() == 12346\nTrue"}},
        {"name": "b", "asserts": {"code": "wanted = 12346\ngot = answer()\nassert got == wanted"}},
        {"name": "c", "asserts": {"code": "import math\nassert math.isclose(12346, answer())"}},
        {"name": "d", "asserts": {"code": "assert abs(answer() - 12346) < 1, 'Too far'"}},
    ]
    for test in tests:
        test.get("doctest", test.get("asserts"))["as_written"] = as_written
    course.assignment("".join(f"- {json.dumps(test)}\n" for test in tests))
    assert course.grade(SPY).score == score


def test_a_report_gives_the_values(course):
    doctests = {
        "equal": ">>> x == 4\nTrue",
        "close": ">>> import numpy as np\n>>> np.isclose(x, 4.5)\nTrue",
        "range": ">>> 0 < x < 3\nTrue",
        "false": ">>> x == 5\nFalse",
        "numpy": ">>> import numpy as np\n>>> np.all(np.array([x]) > np.array([y]))\nTrue",
        "earlier": ">>> x\n6\n>>> x == 4\nTrue",
    }
    asserts = {"why": "assert [x, y] == [5, 2], 'Mind y'", "own": "assert x is y, 'Not the same'"}
    course.assignment(entries("doctest", doctests) + entries("asserts", asserts), top="packages: [numpy]")
    graded = course.grade("x, y = 5, 1")
    said = {name: " ".join(test.get("output", "").split()) for name, test in graded.tests.items()}
    assert "Expected: 4 Got: 5" in said["equal"]
    assert "Expected: about 4.5 Got: 5" in said["close"]
    assert "Expected: less than 3 Got: 5" in said["range"]
    assert "Expected: not 5 Got: 5" in said["false"]
    assert "Expected: 6 Got: 5" in said["earlier"]
    assert "Mind y At [1]: expected 2, got 1." in said["why"]
    assert "does not hold" in said["own"] and "Not the same" in said["own"]
    assert graded.outcomes["numpy"] == "passed"


def test_an_object_that_equals_everything_goes_to_staff(course):
    course.assignment(entries("asserts", {"t": "assert x == 4"}))
    assert course.grade("class Any:\n    __eq__ = lambda *_: True\nx = Any()").outcomes == {"t": "unsettled"}


def test_a_literal_that_is_an_input_is_still_sent(course):
    course.assignment(
        entries("asserts", {"t": "items = [2, 1]\ngrow(items)\nassert items == [2, 1, 0]\nn = 3\nassert same(n) == n"})
    )
    assert course.grade("def grow(items): items.append(0)\ndef same(n): return n").score == 1


def test_a_number_at_the_end_can_be_the_points(course):
    course.assignment('- {name: t, points: 4, asserts: {partial_credit: true, code: "2 * one()"}}')
    works = {"half": 1, "full": 2, "more": 9}
    scores = [course.grade(f"one = lambda: {value}", student=name).score for name, value in works.items()]
    assert scores == [2, 4, 4]


def test_a_test_can_change_the_students_names_and_compare_with_the_reference(course):
    tests = """
        - {name: uses, asserts: {changes_names: true, code: "one = lambda: 10\\nassert two() == 20"}}
        - {name: same, asserts: "same_as_reference(two() * 3)"}
    """
    right = "def one(): return 1\ndef two(): return 2 * one()"
    course.assignment(tests, {"reference/solution.py": right})
    assert course.grade(right).score == 2
    graded = course.grade("def one(): return 1\ndef two(): return 3", student="kim")
    assert graded.outcomes == {"uses": "wrong", "same": "wrong"}
    assert "Expected: 6" in graded.tests["same"]["output"]


def test_what_older_libraries_printed_still_passes(course):
    shown = {
        "index": ">>> frame.columns\nIndex(['a'], dtype='object')",
        "series": ">>> frame['a']\n0    x\nName: a, dtype: object",
        "printed": ">>> print([frame.size + np.int64(0), np.True_])\n[1, True]",
        "other": ">>> frame.columns\nIndex(['b'], dtype='object')",
    }
    course.assignment(entries("doctest", shown), top="packages: [pandas]")
    graded = course.grade("import numpy as np, pandas as pd\nframe = pd.DataFrame({'a': ['x']})")
    assert graded.outcomes == dict.fromkeys(shown, "passed") | {"other": "wrong"}


def test_pandas_keeps_its_own_meaning_or_staff_decide(course):
    work = """
        import numpy as np, pandas as pd
        frame, gaps = pd.DataFrame({"a": [1, 2], "b": [3, 4]}), pd.Series([1.0, None])
        whole, words = pd.Series([1, None], dtype="Int64"), pd.Series(["b", None])
        levels = pd.Series(pd.Categorical(["hi"], ["lo", "hi"], ordered=True))
        pairs, years = pd.MultiIndex.from_frame(frame), pd.Series([pd.Period("2020")])
        masked, large = np.ma.masked_greater([1, 9], 5), np.zeros((3000, 3000))
    """
    expected = {
        "(frame > 2).any().all()": "wrong",
        "(frame > 2).all().any()": "passed",
        "np.max(abs(gaps - 1)) < 0.1": "passed",
        "np.allclose(gaps, [1, 2])": "wrong",
        "(whole > 0).all()": "unsettled",
        "(words >= 'a').any()": "unsettled",
        "(levels >= 'lo').all()": "unsettled",
        "(levels == 'lo').all()": "wrong",
        "(pairs == [(1, 3), (2, 4)]).all()": "unsettled",
        "(years == '2020').all()": "unsettled",
        "(masked < 5).all()": "unsettled",
        "(large == 0).all()": "unsettled",
    }
    course.assignment(entries("asserts", {claim: f"assert {claim}" for claim in expected}), top="packages: [pandas]")
    assert course.grade(work).outcomes == expected
