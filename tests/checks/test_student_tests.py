"""`student_tests`: the student's own tests, run on the course's solutions."""

import pytest
from classes import Class

LEAP = """
def is_leap(year):
    if year < 1:
        raise ValueError("there is no such year")
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
"""
GOOD = """
import pytest
from leap import is_leap

@pytest.mark.parametrize("year, leap", [(2024, True), (2023, False), (1900, False), (2000, True)])
def test_years(year, leap):
    assert is_leap(year) == leap

def test_zero():
    with pytest.raises(ValueError):
        is_leap(0)
"""


def change(find, put, file="leap.py"):
    return f"changes: [{{file: {file}, find: '{find}', put: '{put}'}}]"


def write_the_tests(course, files, limits="{time: 2}"):
    spec = f"""
        title: Write the tests
        files: [test_leap.py]
        limits: {limits}
        questions:
          - id: q
            tests:
              - {{name: Own tests, points: 6, student_tests: test_leap.py}}
    """
    return course.write({"spec.yaml": spec, **files}, "assignments/sums")


LEAP_FILES = {
    "reference/leap.py": LEAP,
    "reference/test_leap.py": GOOD,
    "starter/test_leap.py": "from leap import is_leap\n",
    "solutions/as_int.yaml": change("year % 4 == 0 and", "int(year % 4 == 0) and"),
    "mistakes/no_centuries.yaml": change("year % 100 != 0", "True"),
    "mistakes/no_400.yaml": change("year % 400 == 0", "False"),
    "mistakes/year_zero.yaml": change("year < 1", "year < 0"),
}


def test_from_new_to_a_report(course):
    assert course.run("new", "sums").returncode == 0
    for name in ("reference/solution.py", "starter/solution.py", "mistakes/rounds_down.yaml"):
        (course.folder / "assignments/sums" / name).unlink()
    write_the_tests(course, LEAP_FILES)
    done = course.run("check", "sums", "--strict")
    assert done.returncode == 0 and "mistake no_400: caught by the reference's own tests" in done.stdout, done.stdout

    assert course.grade({"test_leap.py": GOOD, "leap.py": "is_leap = None"}).score == 6
    partly = course.grade({"test_leap.py": GOOD.replace("(1900, False), ", "")}, student="partly")
    assert partly.score == 4 and "catch 2 of 3" in partly.text
    assert "Not caught: no centuries." in partly.read("report.html")


def test_tests_that_do_not_pass_on_every_right_solution_earn_nothing(course):
    cases = {
        "wrong": (GOOD.replace("(1900, False)", "(1900, True)"), "test_years[1900-True], at test_leap.py, line 6"),
        "strict": (GOOD.replace("== leap", "is leap"), "pass on one right solution, but fail on another"),
        "none": ("import leap\ndef check(): assert leap.is_leap(4)\n", "No test in test_leap.py ran"),
        "syntax": ("import leap\ndef test_a(:\n", "SyntaxError"),
        "endless": ("import leap\ndef test_a():\n    while True: pass\n", "Timed out"),
        "helper": ("from leap import mine\n", "'mine' from 'leap'. Your tests run on the course's code, not on yours."),
        "address": ("import leap\ndef test_a(): assert object() is leap.is_leap(4)\n", "assert <object object> is "),
    }
    write_the_tests(course, LEAP_FILES, "{time: 0.7}")
    course.write({f"{student}/test_leap.py": tests for student, (tests, _) in cases.items()}, "work")
    graded = Class(course, "work")
    for student, (_, words) in cases.items():
        (test,) = graded.results(student)["tests"]
        assert test["score"] == 0 and words in test["output"], student


THINGS = """
import collections, enum, json

class Suit(enum.Enum):
    RED, BLACK = 1, 2

class Empty(LookupError):
    pass

class Stack:
    "DOC"
    def __init__(self, *items):
        self.items, self._secret = list(items), "SECRET"
    def push(self, item):
        self.items.append(item)
    def pop(self):
        if not self.items:
            raise Empty("MESSAGE")
        return self.items.pop()
    def __len__(self):
        return len(self.items)
    def __eq__(self, other):
        return self.items == other.items
    __hash__ = object.__hash__

class Deck(Stack):
    def __call__(self):
        return collections.Counter(self.items)

def count(n):
    "DOC"
    yield from range(n)

def arrange(items, *, reverse=False):
    items.sort(reverse=reverse)
    print("done")
    return items

def read(path):
    return open(path).read()

def greet(name):
    return f"Hello, {name}"

def parse(text):
    return json.loads(text)
"""


def test_calls_objects_changes_and_exception_types_cross(course):
    tests = """
        import copy, json, unittest, pytest
        from leap import *

        def test_objects():
            stack = Stack(1, (2, {3: 4.5}))
            stack.push(Stack())
            assert isinstance(stack, Stack) and len(stack) == 3 and stack.pop() == Stack()
            assert stack.items[1][1] == {3: 4.5}
            stack.items = []
            with pytest.raises(Empty):
                stack.pop()

        def test_classes():
            deck = Deck(1, 1)
            assert type(deck) is Deck and type(deck).__name__ == "Deck" and isinstance(deck, Stack | Suit)
            assert issubclass(Deck, Stack) and not issubclass(Stack, Deck) and not isinstance(deck, dict)
            assert deck().most_common() == [(1, 2)]
            assert list(Suit) == [Suit.RED, Suit(2)] and Suit["RED"] is Suit.RED and type(Suit.RED) is Suit
            before = copy.deepcopy(deck)
            deck.pop()
            assert before.items == [1, 1] and copy.copy(deck) == deck

        def test_a_message_is_not_held_against_them():
            with pytest.raises(Empty, match="as the task words it"):
                Stack().pop()
            with pytest.raises(Empty), pytest.raises(KeyError, match="the type still counts"):
                Stack().pop()

        def test_in_place(capsys):
            items = [1, 3, 2]
            assert arrange(items, reverse=True) is items and items == [3, 2, 1]
            assert capsys.readouterr().out == "done\\n"

        class Old(unittest.TestCase):
            def test_more(self):
                self.assertEqual(list(count(3)), [0, 1, 2])
                self.assertRaises(LookupError, Stack().pop)
                self.assertRaises(json.JSONDecodeError, parse, "{")
                with self.assertRaisesRegex(Empty, "as the task words it"):
                    Stack().pop()

        unittest.main()
    """
    mistakes = {
        "mistakes/queue.yaml": change("self.items.pop()", "self.items.pop(0)"),
        "mistakes/copies.yaml": change("items.sort(", "items = sorted(items, "),
        "mistakes/endless.yaml": change("yield from range(n)", "while True: pass"),
    }
    write_the_tests(course, {"reference/leap.py": THINGS, **mistakes}, "{time: 1}")
    result = course.grade({"test_leap.py": tests})
    assert result.score == 6, result.text


def test_sources_that_behave_alike_cannot_be_told_apart(course):
    """The tests fail wherever they can see anything of the word WRONG, or of the reference's own marks."""
    tests = """
        import glob, inspect, os, sys, traceback
        from unittest import mock
        import leap

        def raised():
            try:
                leap.Stack().pop()
            except Exception as error:
                return error.args, type(error).__mro__, traceback.format_exc()

        def forged(*question):
            return leap.count.__class__.__call__.__globals__["_ask"](*question)

        def patched():
            with mock.patch("leap.count", None):
                return leap.Stack().items

        LOOKS = [
            raised, patched, lambda: inspect.getsource(leap), lambda: inspect.getsource(leap.count),
            lambda: (dir(leap), leap.__all__), lambda: leap.WRONG, lambda: leap.count.__doc__,
            lambda: leap.Stack.__doc__,
            lambda: leap.Stack()._secret, lambda: repr(leap.count(1)), lambda: leap.count(1).gi_code.co_consts,
            lambda: leap.read("leap.py"), lambda: leap.json, lambda: dict(os.environ), lambda: sys.argv,
            lambda: [open(name).read() for name in glob.glob("*") if name != "test_leap.py"],
            lambda: forged("get", leap.count, "__doc__"), lambda: forged("get", leap.Stack(), "_secret"),
            lambda: forged("name", "leap", "WRONG"), lambda: forged("name", "leap", "__dict__"),
            lambda: forged("format", "{0.__doc__}"), lambda: forged("call", leap.Stack.mro, ()),
            lambda: forged("repr", leap.count(1)), lambda: forged("get", leap.count(1), "gi_frame"),
            lambda: forged("mod", "%r", leap.count), lambda: forged("rmod", leap.count, "%r"),
            lambda: leap.greet(leap.count), lambda: type(leap.count(1)), lambda: vars(leap.Stack),
            lambda: forged("deepcopy", leap.count), lambda: forged("get", leap.Stack, "mro"),
        ]

        def test_looks():
            assert forged("len", leap.Stack(1)) == 1
            for look in LOOKS:
                try:
                    seen = repr(look())
                except Exception:
                    continue
                assert not any(word in seen for word in ("WRONG", "SECRET", "DOC", "MESSAGE")), seen
    """
    other = THINGS.replace("DOC", "WRONG").replace("SECRET", "WRONG").replace("MESSAGE", "WRONG")
    other = other.replace("raise Empty", "raise WRONG_Empty").replace("def count", "def WRONG_count")
    other += "WRONG = 'WRONG'\ncount = WRONG_count\nclass WRONG_Empty(Empty): pass\n"
    write_the_tests(course, {"reference/leap.py": THINGS, "mistakes/same/leap.py": other})
    result = course.grade({"test_leap.py": tests})
    assert "catch 0 of 1" in result.tests["Own tests"]["output"], result.text


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({}, "needs mistakes/"),
        ({"mistakes/renamed.yaml": change("def is_", "def ")}, "does not define"),
        ({"mistakes/broken.yaml": change("if year", "fi year")}, "broken cannot be imported"),
    ],
)
def test_a_fault_of_the_course_is_a_grader_error(course, files, words):
    write_the_tests(course, {"reference/leap.py": LEAP, **files})
    result = course.grade({"test_leap.py": GOOD})
    assert result.score is None and words in result.results["extra_data"]["errors"][0]
