"""What students and suites ordinarily do must not meet the grader's own workings."""

import zipfile

import pytest

SUITE = """
import pathlib, pytest, solution
from unittest import mock
@pytest.mark.parametrize("n", [1, 2])
def test_cases(n): assert solution.read(f"cases/{n}/input.txt") == str(n)
def test_golden(tmp_path):
    solution.write(tmp_path / "report.txt")
    assert (tmp_path / "report.txt").read_text() == (pathlib.Path("expected") / "report.txt").read_text()
def test_option(): assert solution.read_option({"path": "expected/option.txt"}) == "on"
def test_clock(tmp_path):
    with mock.patch("time.time", side_effect=[5.0]): assert solution.now() == 5
def test_asks():
    with mock.patch("os.path.isfile", return_value=False) as asked: solution.load("a.txt")
    asked.assert_called_once_with("a.txt")
"""
QUIET = """
import os, time
def read(path): return open(path).read()
def read_option(options): return read(options["path"])
def write(path): path.write_text("hello")
def now(): return time.time()
def load(path): return os.path.isfile(path)
"""
CHATTY = """
import logging
def read(path):
    print("Reading", path)
    logging.debug("the path is", path)
    return open(path).read()
def write(path):
    path.write_text("hello")
    return path
def load(path): return False
"""


def test_echoed_paths_and_debugging_cost_nothing_and_mocks_count_only_the_student(course):
    data = {
        "cases/1/input.txt": "1",
        "cases/2/input.txt": "2",
        "expected/report.txt": "hello",
        "expected/option.txt": "on",
    }
    course.assignment("- {name: S, pytest: a_test.py}", {"a_test.py": SUITE, "reference/solution.py": QUIET, **data})
    graded = course.grade(QUIET + CHATTY)
    assert [name for name, outcome in graded.outcomes.items() if outcome != "passed"] == ["test_asks"], graded.text


def test_a_file_that_only_a_hidden_suite_names_is_kept_back(course):
    tests = "- {name: V, pytest: v_test.py}\n- {name: H, pytest: h_test.py, visibility: hidden}"
    right = "import os\nsees = lambda: any(name.startswith('held') for name in os.listdir())"
    files = {"held.txt": "secret", "reference/solution.py": right}
    files["v_test.py"] = "import solution\ndef test_without(): assert not solution.sees()"
    files["h_test.py"] = "import solution\ndef test_with(): assert solution.sees(), 'held.txt'"
    course.assignment(tests, files, top="provided: [held.txt]")
    assert set(course.grade(right).outcomes.values()) == {"passed"}
    assert course.run("export", "handout", "sums", "-o", "out.zip").returncode == 0
    assert not [name for name in zipfile.ZipFile(course.folder / "out.zip").namelist() if name.endswith("held.txt")]


def test_the_students_own_tests_are_not_collected(course):
    files = {
        "tests/test_a.py": "import solution\ndef test_one(): assert solution.one == 1",
        "reference/solution.py": "one = 1",
    }
    course.assignment("- {name: S, pytest: {path: tests, same_process: true}}", files)
    assert course.grade({"solution.py": "one = 1", "tests/test_0.py": "raise SystemExit"}).score == 1


def test_a_file_that_pytorch_writes_comes_back(course):
    pytest.importorskip("torch")
    suite = "import solution, torch\ndef test_saved():\n    solution.save('m.pt')\n    assert torch.load('m.pt') == 2"
    right = "import torch\ndef save(path): torch.save(2, path)"
    course.assignment(
        "- {name: S, pytest: a_test.py}", {"a_test.py": suite, "reference/solution.py": right}, "packages: [torch]"
    )
    assert course.grade(right).score == 1
