"""`new`, `list`, `check` and the pytest plugin."""

import json
import subprocess

import pytest
from helpers import Course

TESTS = """
- name: small
  example: |
    >>> add(1, 2)
    3
- name: negative
  example: |
    >>> add(-1, -2)
    -3
"""
RIGHT = "def add(a, b):\n    return a + b\n"
SOUND = {
    "reference/solution.py": RIGHT,
    "starter/solution.py": "def add(a, b):\n    pass\n",
    "solutions/by_sum/solution.py": "add = lambda *both: sum(both)",
    "mistakes/absolute.yaml": "{hint: Keep the sign., changes: [{find: a + b, put: abs(a + b)}]}",
}


def check(course, changes, *options, tests=TESTS, top=""):
    files = {name: text for name, text in (SOUND | changes).items() if text is not None}
    course.assignment(tests, files, top)
    done = course.run("check", "sums", "--changes", 0, *options)
    assert 'Traceback (most recent call last):\n  File "/' not in done.stderr
    return done.returncode, done.stdout + done.stderr


def test_a_new_assignment_passes_and_is_never_overwritten(course):
    assert course.run("new", "hw1_means").returncode == 0
    done = course.run("check", "--strict", "--seeds", 2)
    assert done.returncode == 0 and "hw1_means passes" in done.stdout and "hw9" not in done.stdout
    assert [path.name for path in course.folder.iterdir()] == ["assignments"]  # no seed was made
    spec = course.write({"spec.yaml": "mine"}, "assignments/hw1_means") / "spec.yaml"
    for name in ("hw1_means", "../up", "two words", "", "x" * 300):
        assert course.run("new", name).returncode == 2
    assert spec.read_text() == "mine" and len(list(course.folder.glob("**/spec.yaml"))) == 1


def test_list_names_what_is_broken_and_goes_on(course):
    course.assignment(TESTS, SOUND)
    course.assignment(TESTS, {"plugin.py": "\nraise RuntimeError('oops')"}, name="raises")
    course.assignment(TESTS, top="titel: x", name="misspelt")
    text = course.run("list").stdout
    rows = {line.split()[0]: line.split()[1:3] for line in text.splitlines() if line}
    assert rows["sums"] == ["2", "course"] and rows["hw9_perceptrons"] == ["100", "bundled"]
    assert "raises/plugin.py is broken: RuntimeError: oops" in text and "misspelt/spec.yaml:3:1" in text
    done = course.run("check")
    assert done.returncode == 2 and "sums passes" in done.stdout and "raises FAILS" in done.stdout


def test_a_cell_that_fails_in_the_reference_is_a_warning(course):
    spec = 'title: Lab\nfiles: [lab.ipynb]\nquestions: [{id: q, tests: [{name: x, example: ">>> x\\n1"}]}]'
    cells = [{"cell_type": "code", "source": source} for source in ("x = 1", "1 / 0")]
    course.write({"spec.yaml": spec, "reference/lab.ipynb": json.dumps({"cells": cells})}, "assignments/lab")
    done = course.run("check", "lab", "--strict")
    assert done.returncode == 1 and "warn  reference: not all of its cells run" in done.stdout
    assert "Cell 2 of lab.ipynb failed" in done.stdout


def test_a_sound_assignment(course):
    status, text = check(course, {}, "--strict")
    assert status == 0
    assert "solution by_sum: passes 2 tests" in text and "starter: earns nothing" in text
    assert "mistake absolute: caught by q/negative; diagnosed" in text


@pytest.mark.parametrize(
    ("changes", "status", "words"),
    [
        ({"reference/solution.py": RIGHT + "add = max"}, 1, "reference: fails 2 tests"),
        (dict.fromkeys(["reference/solution.py", "mistakes/absolute.yaml"]), 1, "reference: there is none"),
        ({"solutions/by_sum/solution.py": "add = lambda a, b: 3"}, 1, "solution by_sum: fails 1 test"),
        ({"starter/solution.py": "add = lambda a, b: 3"}, 1, "starter: earns 1 for no work"),
        ({"starter/answer.txt": RIGHT}, 1, "answer.txt has the same contents as reference/solution.py"),
        ({"mistakes/zero/solution.py": "add = lambda a, b: a and a + b"}, 1, "mistake zero: SURVIVES"),
        (
            {"mistakes/m.yaml": "{changes: [{put: add = max}], also: [[{put: add = int.__add__}]]}"},
            1,
            "form 2 SURVIVES",
        ),
        ({"mistakes/m.yaml": "changes: [{find: a - b}]"}, 2, "must stand once in solution.py"),
        ({"mistakes/m.yaml": "question: qq"}, 2, "m.yaml:1:11: 'qq' is not one of the questions"),
        ({"mistakes/m.yaml": "changes: [{put: def}]"}, 0, "not valid Python"),
    ],
)
def test_each_fault_is_found(course, changes, status, words):
    found, text = check(course, changes)
    assert found == status and words in text, text


def test_mistakes_that_cannot_be_told_apart_are_a_warning(course):
    twin = {"mistakes/twin.yaml": "{hint: Other., changes: [{find: a + b, put: abs(a) + abs(b)}]}"}
    status, text = check(course, twin)
    assert status == 0 and text.count("not diagnosed") == 2
    assert check(course, twin, "--strict")[0] == 1


def test_a_missing_file_fails(course):
    status, text = check(course, {}, top="provided: [helper.py]")
    assert status == 1 and "names helper.py, which does not exist" in text


@pytest.mark.parametrize(
    ("limit", "code"),
    [("time", "import time\nwhile time.process_time() < 0.6: pass"), ("memory", "x = b'x' * 60_000_000")],
)
def test_a_right_solution_needs_room_under_the_limits(course, limit, code):
    status, text = check(course, {"solutions/by_sum/solution.py": RIGHT + code}, top="limits: {time: 1, memory: 100}")
    assert status == 1 and "by_sum: passes, but with too little room" in text and f"of its {limit} limit" in text


COIN = """
from autograder import hookimpl

@hookimpl
def autograder_generators():
    return {"coin": lambda rng: [(0, rng.random() < 0.8) for _ in range(200)]}
"""


@pytest.mark.parametrize(
    ("threshold", "status", "words"),
    [(0.6, 0, "sd clear"), (0.76, 1, "some seed will miss it"), (0.78, 1, "misses it on")],
)
def test_seeds_find_a_threshold_that_luck_decides(course, threshold, status, words):
    course.assignment(
        f"- {{name: t, model: {{data: d, train: '0', predict: guess(), metrics: {{accuracy: {threshold}}}}}}}",
        {"plugin.py": COIN, "reference/solution.py": "guess = lambda: True"},
        "datasets: {d: {train: {generator: coin}, test: {generator: coin}}}",
    )
    done = course.run("check", "--seeds", 10)
    assert done.returncode == status and words in done.stdout, done.stdout


def test_pytest_runs_the_audit(installed, tmp_path):
    course = Course(tmp_path)
    broken_suite = dict.fromkeys(["solution_test.py", "conftest.py"], "import solution")
    course.assignment(TESTS, SOUND | broken_suite)
    course.assignment(TESTS, SOUND | {"mistakes/same.yaml": "hint: x"}, name="lax")
    course.write({"api/spec.yaml": "openapi: 3.0.0", "pytest.ini": "[pytest]"})

    def pytest_in(*arguments):
        return subprocess.run(
            [installed / "python", "-m", "pytest", *arguments], cwd=tmp_path, capture_output=True, text=True
        )

    done = pytest_in()
    assert "1 failed, 1 passed" in done.stdout and "mistake same: SURVIVES" in done.stdout, done.stdout
    assert "1 failed" in pytest_in("assignments/lax/spec.yaml").stdout


def test_the_pytest_plugin_loads_none_of_the_grader(installed):
    code = "import sys, autograder.authoring.pytest_plugin; print({'msgspec', 'yaml', 'click'} & set(sys.modules))"
    assert subprocess.check_output([installed / "python", "-c", code], text=True) == "set()\n"
