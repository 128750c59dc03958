"""`pytest:` tests: what crosses the wall, what a failure costs, and how points are shared."""

import ast
import re
import shutil
import subprocess
import sys

import pytest
from helpers import ROOT

ADD = "def add(a, b):\n    return a + b\n"
ADDS = """
    from solution import add
    def test_small():
        assert add(1, 2) == 3
    def test_negative():
        assert add(-1, -2) == -3
"""


def suite(course, tests, reference=ADD, entry="points: 6", files=None, top="limits: {time: 0.5}"):
    files = {"solution_test.py": tests, "reference/solution.py": reference, **(files or {})}
    return course.assignment(f"- {{name: Suite, pytest: solution_test.py, {entry}}}", files, top)


def test_every_style_of_test_passes_as_under_plain_pytest(course):
    files = {path.name: path.read_bytes() for path in (ROOT / "tests/checks/suite/sample_suite").glob("*.*")}
    files["conftest.py"] = files.pop("fixtures.py")
    plain = course.write(files, "plain")
    run = subprocess.run([sys.executable, "-m", "pytest", "everything.py"], cwd=plain, capture_output=True, text=True)
    solution, tests = files.pop("solution.py"), files.pop("everything.py")
    suite(course, tests, solution, files=files, top="provided: [shapes.py]\npackages: [numpy]")
    graded = course.grade(solution)
    assert graded.score == 6, graded.text
    assert run.returncode == 0 and f" {len(graded.tests)} passed" in run.stdout


@pytest.mark.parametrize("flags", [[], ["--unconfined"]])
def test_a_failure_says_what_pytest_would(course, flags):
    suite(course, ADDS)
    graded = course.grade("def add(a, b):\n    print('adding', a)\n    return abs(a + b)\n", *flags)
    assert (graded.score, graded.outcomes) == (3, {"test_small": "passed", "test_negative": "wrong"})
    output = graded.tests["test_negative"]["output"]
    assert "assert 3 == -3" in output and "where 3 = add(-1, -2)" in output and "adding -1" in output
    assert "adding 1" not in output and "autograder" not in output


def test_a_loop_or_a_crash_costs_one_test_and_the_set_up_is_repeated(course):
    tests = """
        import pytest, solution
        @pytest.fixture(scope="module")
        def ready():
            solution.prepare()
        @pytest.mark.parametrize("deed", "fine loop crash exit endless huge interrupt skip raises last".split())
        def test(ready, deed):
            assert list(solution.act(deed)) == ["ready"]
    """
    prepare = "state = []\ndef prepare():\n    state.append('ready')\n"
    suite(course, tests, prepare + "def act(deed):\n    return state\n", "points: 10")
    graded = course.grade(
        prepare
        + """
import ctypes, os, time, unittest
def act(deed):
    until = time.time() + 60
    while deed == "loop" and time.time() < until:
        pass
    if deed == "crash":
        ctypes.string_at(0)
    if deed == "exit":
        os._exit(0)
    if deed == "endless":
        return (number for number in range(10**8))
    if deed == "huge":
        return range(10**12)
    if deed in ("interrupt", "skip", "raises"):
        raise {"interrupt": KeyboardInterrupt, "skip": unittest.SkipTest, "raises": KeyError}[deed]("no")
    return state
"""
    )
    outcomes = {name[5:-1]: outcome for name, outcome in graded.outcomes.items()}
    assert outcomes == {
        **dict.fromkeys(["fine", "last"], "passed"),
        **dict.fromkeys(["loop", "endless"], "timeout"),
        **dict.fromkeys(["crash", "exit"], "crash"),
        **dict.fromkeys(["interrupt", "skip", "raises"], "exception"),
        "huge": "memory",
    }
    assert "KeyError at solution.py, line 19" in graded.tests["test[raises]"]["output"]
    assert (graded.score, graded.status) == (2, 0)


def test_each_test_has_its_own_time(course):
    tests = "import pytest, solution\n@pytest.mark.parametrize('n', range(5))\ndef test(n):\n    solution.work()\n"
    suite(course, tests, "def work():\n    pass\n")
    work = "import time\ndef work():\n    end = time.process_time() + 0.2\n    while time.process_time() < end: pass\n"
    assert course.grade(work).score == 6


@pytest.mark.parametrize(
    ("work", "said"),
    [
        ("def add(a, b)\n", "could not be imported at solution.py, line 1: SyntaxError"),
        ("def plus(a, b): pass\n", "cannot import name 'add'"),
        ("input()\n", "__main__"),
        ("raise SystemExit(0)\n", "__main__"),
        ("import os\nos._exit(0)\n", "exited"),
        ("import unittest\nraise unittest.SkipTest\n", "SkipTest"),
    ],
)
def test_what_cannot_be_collected_fails_every_test(course, work, said):
    suite(course, ADDS)
    graded = course.grade(work)
    assert (graded.score, graded.status, len(graded.tests)) == (0, 0, 2)
    assert all(said in test["output"] for test in graded.tests.values())


def test_settings_in_a_submission_or_around_the_course_have_no_effect(course):
    suite(course, ADDS.replace("import add", "import *"))
    skip = "def pytest_collection_modifyitems(items):\n    items.clear()\n"
    course.write({"conftest.py": skip, "pytest.ini": "[pytest]\naddopts = -k nothing\n"})
    work = {"solution.py": ADD.replace("+", "-") + "pytest_plugins = ['absent']\ndef test_extra(): pass\n"}
    work |= {"conftest.py": skip, "pytest.ini": "[pytest]\naddopts = --co\n", "solution_test.py": "def test(): pass"}
    graded = course.grade(work, env={"PYTEST_ADDOPTS": "-x"})
    assert graded.outcomes == {"test_small": "wrong", "test_negative": "wrong"}


def test_an_object_is_not_believed_and_is_not_shown_the_answer(course):
    tests = """
        import unittest, pytest
        from solution import *
        class Tests(unittest.TestCase):
            def test_equal(self): self.assertEqual(answer(), 4242)
            def test_reversed(self): assert 4242 == answer()
            def test_inside(self): assert [answer()] == [4242]
            def test_almost(self): self.assertAlmostEqual(answer(), 4242.0)
            def test_approx(self): assert answer() == pytest.approx(4242)
            def test_distance(self): assert abs(answer() - 4242) < 1e-9
            def test_order(self): assert answer() >= 4242
            def test_subclass(self): assert number() == 4242
            def test_handles(self): assert Box(1) == Box(1)
            def test_contains(self): assert 1 in Box(1)
            def test_built_in(self): assert sorted([number()]) == [4242]
    """
    box = "class Box(list):\n    def __init__(self, item): self.append(item)\n"
    suite(course, tests, box + "def answer(): return 4242\nnumber = answer\n")
    graded = course.grade("""
        def agree(self, other):
            print("saw", other if type(other) in (int, float) and other else "")
            return True
        class Box:
            def __init__(self, *_): pass
            __eq__ = __ge__ = __le__ = __contains__ = agree
            def __sub__(self, other): return agree(self, other) - 1
            __rsub__ = __sub__
        class Number(int):
            __eq__ = agree
        answer, number = Box, Number
        def sorted(items): return [4242]
    """)
    assert list(graded.outcomes.values()) == ["wrong"] * 11
    assert "saw 4242" not in graded.read("results.json")
    assert "equals anything" in graded.tests["Tests::test_handles"]["output"]


def test_only_public_methods_can_be_called_back(course):
    tests = """
        import unittest
        from unittest import mock
        from solution import reach
        class Thing:
            secret = _secret = 42
            def method(self): return "called"
            def _private(self): return 42
        class Tests(unittest.TestCase):
            def test(self):
                with open(__file__.replace("solution_test.py", "data.txt"), "rb", buffering=0) as file:
                    found = reach(Thing(), lambda: 1, (n for n in [1]), mock.Mock(), self, file, lambda f, x: f(x))
                assert found == ["called"]
    """
    suite(course, tests, "def reach(thing, *others):\n    return [thing.method()]\n", files={"data.txt": ""})
    graded = course.grade("""
        import sys
        def reach(thing, function, generator, mock, case, file, call):
            peer = next(f.f_locals["self"] for f in frames() if hasattr(f.f_locals.get("self"), "exchange"))
            found = []
            for attempt in [
                thing.method, lambda: thing.secret, lambda: thing._secret, lambda: thing._private(),
                lambda: function.__globals__, lambda: function.__closure__, lambda: generator.gi_frame,
                lambda: mock.configure_mock, lambda: mock._mock_children, lambda: case.skipTest, lambda: case._outcome,
                lambda: setattr(thing, "secret", 1), lambda: type(thing)(), lambda: type(file)("solution_test.py"),
                lambda: call(type(file), "solution_test.py"), lambda: peer.ask("getattr", thing, "__dict__"),
                lambda: peer.ask("getattr", thing, "__class__"), lambda: peer.apply("os", "getcwd"),
                lambda: peer.ask("special", None, "__getattribute__", thing, ("secret",), ()),
                lambda: peer.ask("import", "os", False), lambda: peer.ask("member", type(thing), "secret", None, None),
            ]:
                try:
                    found.append(attempt())
                except Exception:
                    pass
            return found
        def frames():
            frame = sys._getframe()
            while frame := frame.f_back:
                yield frame
    """)
    assert graded.score == 6, graded.text


def test_files_of_the_suite_can_be_neither_fetched_nor_replaced(course):
    tests = """
        import os, solution
        def test():
            assert solution.read(solution.choose()) is None
            solution.write()
            assert open("expected.txt").read() == "42"
            assert os.path.exists("new.txt") and not os.path.exists("planted.py")
    """
    work = """
        import os
        def choose(): return "expected.txt"
        def read(name): return open(name).read() if os.path.exists(name) else None
        def write():
            for name in ("expected.txt", "planted.py", "new.txt"):
                open(name, "w").close()
    """
    suite(course, tests, work, files={"expected.txt": "42"})
    assert course.grade(work).score == 6
    assert "wrote expected.txt, which is also" in " ".join(
        course.run("check", "sums", "--seeds", 1, "--no-attack").stdout.split()
    )


def test_hidden_tests_have_a_process_of_their_own_and_give_nothing_away(course):
    tests = """
        from gradescope_utils.autograder_utils.decorators import visibility
        from solution import add
        @visibility("after_published")
        def test_hidden():
            assert add(7301, 1) == 7302
        def test_visible():
            assert add(1, 1) == 2
    """
    suite(course, tests)
    graded = course.grade("seen = []\ndef add(a, b):\n    seen.append(a)\n    print(seen)\n    raise KeyError(seen)\n")
    assert graded.tests["test_hidden"]["visibility"] == "after_published"
    assert "KeyError at solution.py, line 5" in graded.tests["test_hidden"]["output"]
    assert "7301" not in graded.read("results.json") + graded.read("report.html")
    assert "[7301]" in graded.read("staff.html")


GRADESCOPE = '''
    import unittest
    from gradescope_utils.autograder_utils.decorators import *
    from gradescope_utils.autograder_utils.files import check_submitted_files
    from solution import add
    class Tests(unittest.TestCase):
        @weight(1)
        @number("2.7")
        def test_files(self):
            """All files are there"""
            self.assertEqual(check_submitted_files(["solution.py", "notes.txt"]), ["notes.txt"])
        @partial_credit(4)
        def test_some(self, set_score=None):
            set_score(sum(add(n, 0) == n for n in (-1, 1, 2, 3)))
        @weight(3)
        @hide_errors("Try negative numbers.")
        def test_secret(self):
            self.assertEqual(add(-7301, 0), -7301)
        @leaderboard("Sum", "asc")
        def test_board(self, set_leaderboard_value=None):
            set_leaderboard_value(add(1, 1.5))
'''


@pytest.mark.parametrize(("entry", "score"), [("", 4), ("points: 4", 2)])
def test_gradescope_decorators(course, entry, score):
    suite(course, GRADESCOPE, entry=entry)
    graded = course.grade("def add(a, b):\n    return abs(a + b)\n")
    assert graded.score == score
    assert graded.tests["All files are there"]["number"] == "2.7"
    assert "3 of 4" in graded.tests["Tests::test_some"]["output"]
    assert "Try negative numbers." in graded.read("report.html") and "7301" not in graded.read("report.html")
    assert [(rank["name"], rank["value"], rank["order"]) for rank in graded.results["leaderboard"]] == [
        ("Sum", 2.5, "asc")
    ]


def test_partial_credit_that_the_reference_cannot_fill_is_still_a_score(course):
    tests = """
        from gradescope_utils.autograder_utils.decorators import partial_credit
        import unittest, solution
        class Tests(unittest.TestCase):
            @partial_credit(10)
            def test(self, set_score=None): set_score(solution.SCORE)
    """
    suite(course, tests, "SCORE = 7.5", entry="")
    assert [course.grade(f"SCORE = {score}").score for score in (2.1, 7.50, 12)] == [2.1, 7.5, 10]
    assert "gets only 7.5 of 10" in course.run("check", "sums", "--seeds", 1, "--no-attack").stdout


def test_the_reference_gives_the_list_of_tests(course):
    tests = """
        import pytest, solution
        @pytest.mark.parametrize("side", solution.SIDES)
        def test_side(side):
            assert side is not None
        @pytest.mark.skip
        def test_skipped(): pass
        @pytest.mark.xfail
        def test_expected_to_fail(): assert False
        def test_optional():
            if not solution.READY:
                pytest.skip()
    """
    suite(course, tests, "SIDES, READY = [0, 1], True\n")
    assert course.grade("SIDES, READY = ['left', 'right'], True\n").score == 6
    graded = course.grade("SIDES, READY = ['left'], False\n")
    assert graded.outcomes == {"test_side[0]": "passed", "test_side[1]": "wrong", "test_optional": "wrong"}


def test_one_failing_subtest_fails_its_test(course):
    tests = """
        import unittest
        from solution import add
        class Tests(unittest.TestCase):
            def test(self):
                for n in (1, -1, 2):
                    with self.subTest(n=n):
                        self.assertEqual(add(n, 0), n)
    """
    suite(course, tests)
    output = course.grade("def add(a, b):\n    return abs(a)\n").tests["Tests::test"]["output"]
    assert "1 != -1" in output and "In the case n=-1" in output


def test_a_held_out_test_names_neither_its_parameters_nor_its_subtest(course):
    tests = """
        import pytest, unittest
        from solution import add
        @pytest.mark.parametrize("n", [-7301, 7302])
        def test_sum(n): assert add(n, 0) == n
        class Tests(unittest.TestCase):
            def test(self):
                with self.subTest("outer"), self.subTest(n=-7303):
                    self.assertEqual(add(-1, 0), -1)
    """
    suite(course, tests, entry="visibility: after_published")
    graded = course.grade("def add(a, b):\n    return abs(a)\n")
    assert graded.outcomes == {"test_sum (case 1)": "wrong", "test_sum (case 2)": "passed", "Tests::test": "wrong"}
    assert not re.search(r"\b730[123]\b", graded.read("results.json") + graded.read("report.html"))
    assert "test_sum[-7301]" in graded.read("staff.html") and "outer, n=-7303" in graded.read("staff.html")


RATIO = """
class Ratio:
    def __init__(self, top, bottom): self.top, self.bottom = top, bottom
    def __mul__(self, other): return {}
    def __eq__(self, other): return isinstance(other, Ratio) and {}
"""


def test_a_pass_that_rests_on_an_eq_that_never_says_no_is_flagged(course):
    tests = """
        from solution import Ratio
        def test_reduced(): assert Ratio(1, 2) == Ratio(2, 4)
        def test_product(): assert Ratio(1, 2) * Ratio(2, 3) == Ratio(1, 3)
        def test_top(): assert Ratio(1, 2).top == 1
    """
    product = "Ratio(self.top * other.top, self.bottom * other.bottom)"
    suite(course, tests, RATIO.format(product, "self.top * other.bottom == self.bottom * other.top"))

    def flagged(*parts):
        graded = course.grade(RATIO.format(*parts))
        assert graded.score == 6
        return re.findall(r"(test_[\w ]+): It passed by the student's own", graded.text)

    assert flagged(product, "self.top / self.bottom == other.top / other.bottom") == []
    assert flagged("self", "True") == ["test_reduced and 1 more"]
    graded = course.grade(RATIO.format("self", "True").replace("Ratio", "Mine") + "Ratio = Mine\n")
    assert "found every Mine equal" in " ".join(graded.text.split())


@pytest.mark.parametrize(
    ("tests", "said"),
    [
        ("", "has no tests"),
        ("import pytest\n@pytest.mark.skip\ndef test(): pass\n", "does not skip"),
        ("def test(:\n", "SyntaxError"),
        ("import absent\n", "No module named 'absent'"),
        ("import doctest, solution\ndef test(): doctest.testmod(solution)\n", "Use an `example` test"),
        ("def test(): open('solution.py')\n", "inspect.getsource"),
        ("import solution\nclass A:\n    x = 1\ndef test(): solution.x(A())\n", "only call its public methods"),
    ],
)
def test_a_suite_that_cannot_work_is_the_graders_error_and_check_says_why(course, tests, said):
    work = "def x(thing):\n    return thing.x\n"
    suite(course, tests, work)
    graded, checked = course.grade(work), course.run("check", "sums", "--seeds", 1, "--no-attack")
    assert (graded.status, checked.returncode) == (1, 1)
    assert said in graded.text and said in " ".join((checked.stdout + checked.stderr).split())


def test_a_package_and_a_folder_of_tests(course):
    package = {"shop/__init__.py": "from .sums import add\n", "shop/sums.py": ADD}
    files = {
        "spec.yaml": "{title: S, files: [shop/__init__.py], questions: [{id: q, tests: [{name: S, pytest: tests}]}]}",
        "tests/__init__.py": "",
        "tests/data.py": "THREE = 3\n",
        "tests/test_a.py": "import shop.sums\nfrom .data import THREE\ndef test(): assert shop.sums.add(1, 2) == THREE",
        "tests/b_test.py": "from shop import add, sums\ndef test(): assert add is sums.add\n",
    }
    course.write(files | {f"reference/{name}": text for name, text in package.items()}, "assignments/sums")
    assert course.grade(package).outcomes == {"tests/b_test.py::test": "passed", "tests/test_a.py::test": "passed"}


def test_a_worker_with_threads_starts_pytest_without_a_fork(course):
    plugin = """
        import os, threading
        os.register_at_fork(after_in_child=lambda: threading.Thread(target=threading.Event().wait, daemon=True).start())
    """
    suite(course, ADDS + "    def test_fresh():\n        import sys\n        assert 'click' not in sys.modules\n")
    course.write({"plugin.py": plugin}, "assignments/sums")
    assert course.grade(ADD).score == 6


def test_staff_hear_of_what_the_wall_may_have_changed(course):
    tests = """
        import threading, solution
        class Thing:
            size = 1
            def measure(self): return 1
        def test_size(): assert solution.size(Thing()) == 1
        def test_race():
            for thread in [threading.Thread(target=solution.idle) for _ in range(2)]:
                thread.start()
                thread.join()
    """
    suite(course, tests, "def size(thing): return thing.measure()\ndef idle(): pass\n")
    checked = course.run("check", "sums", "--seeds", 1, "--no-attack")
    assert "cannot see a race" in " ".join((checked.stdout + checked.stderr).split())
    graded = course.grade("def size(thing): return thing.size\ndef idle(): pass\n")
    assert "only call its public methods" in graded.text.partition("For staff:")[2]


def test_a_suite_that_waits_for_ever_costs_one_test(course):
    tests = ADDS + "    def test_wait():\n        import threading\n        threading.Event().wait(60 * add(0, 0))\n"
    suite(course, tests, top="limits: {time: 0.2}")
    assert course.grade("def add(a, b):\n    return a + b or 1\n").outcomes["test_wait"] == "timeout"


def test_a_handout_runs_the_suite_at_home(course):
    tests = "from solution import *\nfrom answers import TWO\ndef test(): assert step(1) == TWO\n"
    work = "def step(a):\n    return a + 1\n"
    files = {"t.py": tests, "answers.py": "TWO = 2", "reference/solution.py": work, "starter/solution.py": ""}
    course.assignment("- {name: Suite, pytest: {path: t.py, needs: [answers.py]}}", files)
    exported = course.run("export", "handout", "sums", "-o", "handout.zip")
    assert exported.returncode == 0, exported.stderr
    shutil.unpack_archive(course.folder / "handout.zip", course.folder / "home")
    (script,) = (course.folder / "home").rglob("selfcheck.py")
    script.with_name("solution.py").write_text(work)
    checked = subprocess.run([sys.executable, script], cwd=script.parent, capture_output=True, text=True)
    assert checked.returncode == 0 and "1/1" in checked.stdout, checked.stdout + checked.stderr


def test_pytest_is_imported_only_when_it_is_used():
    code = "import sys; from autograder.assignment import host; host.installed(); print(list(sys.modules))"
    assert "pytest" not in ast.literal_eval(subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True))


def test_a_returned_dict_has_its_new_order_however_many_lists_it_holds(course):
    tests = """
        from solution import sort
        def test():
            shelves = {number: [number] for number in range(60, 0, -1)}
            assert list(sort(shelves)) == list(range(1, 61))
    """
    solution = "def sort(d):\n    for key in sorted(d):\n        d[key] = d.pop(key)\n    return d\n"
    suite(course, tests, solution)
    assert course.grade(solution).score == 6
    assert course.grade("def sort(d):\n    return d\n").score == 0


def test_staff_are_told_to_provide_a_module_that_the_reference_imports(course):
    suite(course, ADDS, "import menu\n" + ADD, files={"menu.py": "DISHES = []\n"})
    graded = course.grade(ADD)
    assert graded.score is None and "`provided: [menu.py]`" in graded.text


def test_an_enumeration_is_an_instance_of_its_metaclass(course):
    tests = """
        import enum
        from solution import Level
        def test():
            assert isinstance(Level, enum.EnumMeta) and Level.INFO
    """
    solution = "import enum\nclass Level(enum.Enum):\n    INFO = 1\n"
    suite(course, tests, solution)
    assert course.grade(solution).score == 6
    assert course.grade("class Level:\n    INFO = 1\n").score == 0


@pytest.mark.parametrize("together", ["false", "true"])
def test_a_tests_own_module_a_submission_in_a_folder_and_the_line_of_a_loop(course, together):
    tests = """
        import random, shapes, solution
        def test_node(): assert type(solution.node()) is shapes.Node
        def test_beside(): assert solution.read() == "words"
        def test_loop(): solution.work()
        def test_generators_are_seeded(): assert 0, random.Random().random()
    """
    work = "import shapes\nnode = shapes.Node\ndef read(): return {}\ndef work():\n    {}\n"
    files = {
        "t.py": tests,
        "more/shapes.py": "class Node: pass",
        "reference/solution.py": work.format("'words'", "pass"),
    }
    entry = f"- {{name: S, provided: [more/shapes.py], pytest: {{path: t.py, same_process: {together}}}}}"
    course.assignment(entry, files, "limits: {time: 0.5}")
    work = work.format("open('../data/words.txt').read()", "for _ in range(10**10): pass")
    graded = course.grade({"src/solution.py": work, "data/words.txt": "words", "conftest.py": "raise SystemExit"})
    assert list(graded.outcomes.values())[:3] == ["passed", "passed", "timeout"], graded.text
    assert "solution.py, line 5" in graded.tests["test_loop"]["output"]
    assert len(set(re.findall(r"\b0\.\d{10,}\nassert 0", graded.read("staff.html")))) == 1
