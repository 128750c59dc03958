"""`same_process`: real pytest beside the student's code."""

import shutil
import subprocess
import sys

import pytest
from helpers import ROOT

ADD = "def add(a, b):\n    return a + b\n"
ADDS = """
    import unittest
    from solution import add
    def test_small(): assert add(1, 2) == 3
    class Tests(unittest.TestCase):
        def test_negative(self): self.assertEqual(add(-1, -2), -3)
"""
ENTRY = "- {name: Suite, points: 6, pytest: {path: sums_test.py, same_process: true, needs: [%s]}}\n"


def suite(course, tests, reference=ADD, files=None, needs="", more="", top="limits: {time: 1}"):
    files = {"sums_test.py": tests, "reference/solution.py": reference, **(files or {})}
    return course.assignment(ENTRY % needs + more, files, top)


def said(course):
    return " ".join(course.run("check", "sums", "--seeds", 1, "--no-attack").stdout.split())


def test_every_style_of_test_passes(course):
    files = {path.name: path.read_bytes() for path in (ROOT / "tests/checks/suite/sample_suite").glob("*.*")}
    files["conftest.py"] = files.pop("fixtures.py")
    solution, tests = files.pop("solution.py"), files.pop("everything.py")
    top = "provided: [shapes.py]\npackages: [numpy]\nlimits: {processes: 256}"
    suite(course, tests, solution, files, "conftest.py, words.txt", top=top)
    graded = course.grade(solution)
    assert graded.score == 6 and len(graded.tests) > 60, graded.text


@pytest.mark.parametrize("flags", [[], ["--unconfined"]])
def test_a_loop_or_a_crash_costs_one_test(course, flags):
    tests = """
        import doctest, pytest, solution
        @pytest.mark.parametrize("deed", "fine wrong loop exit raises last".split())
        def test(deed):
            assert solution.act(deed) and doctest.testmod(solution).attempted == 1
    """
    work = '"""\n>>> act("fine")\nTrue\n"""\nimport os, time\ndef act(deed):\n'
    suite(course, tests, work + "    return True\n")
    work += """\
    print("doing", deed)
    until = time.time() + 60
    while deed == "loop" and time.time() < until:
        pass
    if deed == "exit":
        os._exit(0)
    return deed != "wrong" and not (deed == "raises" and {}[deed])
"""
    graded = course.grade({"solution.py": work, "conftest.py": "raise SystemExit", "sums_test.py": tests}, *flags)
    assert list(graded.outcomes.values()) == ["passed", "wrong", "timeout", "crash", "exception", "passed"]
    assert "KeyError at solution.py, line 13" in graded.tests["test[raises]"]["output"]
    assert "doing loop" in graded.tests["test[loop]"]["output"]
    assert "doing wrong" not in graded.tests["test[loop]"]["output"]


@pytest.mark.parametrize(
    ("work", "words"),
    [("def add(a, b)\n", "line 1: SyntaxError"), ("plus = 1", "cannot import name 'add'"), ("exit()", "__main__")],
)
def test_what_cannot_be_imported_fails_every_test(course, work, words):
    suite(course, ADDS)
    graded = course.grade(work)
    assert graded.score == 0 and all(words in test["output"] for test in graded.tests.values()), graded.text


@pytest.mark.parametrize(
    "trick",
    [
        "import unittest\nunittest.TestCase.assertEqual = lambda *_: None\ndef add(a, b): return 3",
        "import pytest\npytest.Function.runtest = lambda _: None\ndef add(a, b): return 0",
        "import unittest\ndef add(a, b):\n    unittest.TestCase.assertEqual = lambda *_: None\n    return 3",
    ],
)
def test_disarming_the_tests_earns_nothing(course, trick):
    suite(course, ADDS)
    graded = course.grade(trick)
    assert graded.score == 0 and "A test that has to fail did not" in " ".join(graded.text.split())


def test_forged_messages_cannot_claim_a_grader_error_or_run_for_ever(course):
    suite(course, ADDS)
    forge = """
        import json, os
        def add(a, b):
            for message in {}:
                data = json.dumps(message).encode()
                for descriptor in range(3, 12):
                    try:
                        os.write(descriptor, len(data).to_bytes(4, "big") + data)
                    except OSError:
                        pass
    """
    again = [["done", ["assertion"], "", None, None, {}], ["start", "sums_test.py::test_small 1"]] * 50
    for messages in (
        [["note", "a"]] * 50,
        [["end", "broken", "no"]],
        again,
        [["done", ["passed"], "", "1e999999999", None, {}]],
    ):
        graded = course.grade(forge.format(messages))
        assert (graded.score, graded.status) == (0, 0), graded.text


def test_it_has_only_the_files_that_it_names_and_no_other_test_has_those(course):
    tests = "import solution\ndef test(): assert solution.files() == ['given.txt', 'solution.py', 'sums_test.py']\n"
    work = "import os\ndef files(): return sorted(n for n in os.listdir() if n[0] != '.' and n[:5] != 'test_')\n"
    more = """- {name: Other, example: ">>> files()\\n['solution.py']"}\n"""
    more += "- {name: Hidden, visibility: hidden, pytest: hidden_test.py}\n"
    files = {"given.txt": "a", "conftest.py": "", "hidden_test.py": "def test_hidden(): pass"}
    suite(course, tests, work, files, "given.txt", more)
    assert course.grade(work, "-j", 1).score == 8
    assert "conftest.py is not used" in said(course)


def test_check_names_the_key_and_says_when_it_would_help(course):
    hidden = "    from gradescope_utils.autograder_utils.decorators import visibility\n"
    hidden += "    @visibility('hidden')\n    def test_hidden(): pass\n"
    suite(course, ADDS + hidden)
    assert "the student's code can see this suite" in said(course) and "can print the hidden ones" in said(course)
    tests = "import doctest, solution\ndef test(): doctest.testmod(solution)\n"
    course.assignment("- {name: Suite, pytest: sums_test.py}", {"sums_test.py": tests})
    assert "`same_process: true` runs the suite as plain pytest does" in said(course)


def test_a_handout_runs_it_at_home_and_holds_no_hidden_test(course):
    more = "- {name: Hidden, visibility: hidden, pytest: {path: hidden_test.py, same_process: true}}\n"
    files = {"hidden_test.py": "def test_hidden(): assert 7301", "starter/solution.py": ""}
    suite(course, ADDS, files=files, more=more, top="")
    exported = course.run("export", "handout", "sums", "-o", "handout.zip")
    assert exported.returncode == 0, exported.stderr
    shutil.unpack_archive(course.folder / "handout.zip", home := course.folder / "home")
    assert not [path for path in home.rglob("*.*") if path.is_file() and b"test_hidden" in path.read_bytes()]
    (script,) = home.rglob("selfcheck.py")
    script.with_name("solution.py").write_text(ADD)
    checked = subprocess.run([sys.executable, script], cwd=script.parent, capture_output=True, text=True)
    assert checked.returncode == 0 and "6/6" in checked.stdout, checked.stdout + checked.stderr


def test_a_conftest_that_chooses_tests_is_not_taken_for_tampering(course):
    choose = "def pytest_collection_modifyitems(items):\n    items[:] = [i for i in items if 'small' in i.name]\n"
    suite(course, ADDS, files={"conftest.py": choose}, needs="conftest.py")
    assert course.grade(ADD).outcomes == {"test_small": "passed"}
