"""How a test can end, and what the student is told."""

import os
import subprocess
import sys

import pytest

TROUBLE = """
import ctypes, os, sys, threading, time

def add(a, b): return a + b
def loop():
    while True: pass
def leave(): os._exit(0)
def segfault(): ctypes.string_at(0)
def eat(): return len([b"x" * 10**6 + bytes([n % 256]) for n in range(3000)])
def flood():
    for _ in range(10**6): print("x" * 1000)
def rant(): raise ValueError("y" * 10**7)
def nap(): time.sleep(60)
def hoard():
    for n in range(100):
        with open(str(n), "wb") as file: file.write(bytes(1 << 20))
    time.sleep(1)
def recurse(): return recurse()
def endless():
    nest = []
    nest += [nest, nest]
    return nest
def binary():
    os.write(1, b"\\xff\\xfe\\x00\\x1b[31mred\\x07")
    return 3
def background():
    threading.Thread(target=time.sleep, args=[60]).start()
    return 3
"""
ENDINGS = {
    "loop": ("timeout", "CPU time"),
    "leave": ("crash", "exited before it gave an answer"),
    "segfault": ("crash", "segmentation fault"),
    "eat": ("memory", "more than 100 MiB"),
    "flood": ("limit", "printed more than 4 MiB"),
    "rant": ("exception", "more characters cut"),
    "nap": ("timeout", "a sleep or a lock"),
    "hoard": ("limit", "more than 8 MiB of files"),
    "recurse": ("exception", "RecursionError"),
    "endless": ("limit", "contains itself"),
    "binary": ("passed", r"\x00\x1b[31mred\x07"),
    "background": ("passed", ""),
}
ADD = "- name: Add\n  example: |\n    >>> add(1, 2)\n    3\n"
LIMITS = "limits: {time: 0.5, memory: 100, output: 4, disk: 8}"


def calls(names):
    return "".join(f"- name: {name}\n  example: |\n    >>> {name}()\n    3\n" for name in names) + ADD


def test_each_ending_costs_its_own_test_and_says_which_it_was(course):
    course.assignment(calls(ENDINGS), top=LIMITS)
    graded = course.grade(TROUBLE)
    assert (graded.status, graded.score) == (0, 3)
    for name, (outcome, words) in ENDINGS.items():
        assert graded.outcomes[name] == outcome, graded.tests[name]
        assert words in graded.tests[name]["output"]
    assert "bytes cut" in graded.tests["flood"]["output"]
    for text in (graded.text, graded.read("report.html"), graded.read("results.json")):
        assert len(text) < 100_000 and not {"\x00", "\x1b", "\x07"} & set(text)


def test_without_the_wall_tests_are_still_apart_and_timed(course):
    names = ["loop", "leave", "segfault", "flood", "binary", "background"]
    course.assignment(calls(names), top=LIMITS)
    graded = course.grade(TROUBLE, "--unconfined")
    assert graded.outcomes == {**{name: ENDINGS[name][0] for name in names}, "Add": "passed"}
    assert graded.results["extra_data"]["confined"] is False


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("x = 1\nname = input()", ["solution.py, line 2", "__main__"]),
        ("import sys\n\nsys.exit(0)", ["solution.py, line 3", "__main__"]),
        ("def add(a, b):\n    print 'hi'", ["line 2", "Python 2"]),
        ("def add(a, b):\n    return sum(xrange(3))", ["line 2", "Python 2"]),
        ("def add(a, b):\n    return {}.iteritems()", ["Python 2"]),
        ("def add(a, b)\n    return a + b", ["line 1", "SyntaxError"]),
        ("import numpy", ["`numpy`", "standard library"]),
        ("def add(a, b):\n    import yaml", ["`yaml`", "standard library"]),
        ("def add(a, b):\n    print(a + b)", ["has to return"]),
        ("def plus(a, b): pass", ["name 'add' is not defined"]),
    ],
)
def test_common_faults_get_a_message_that_helps(course, source, words):
    course.assignment(ADD)
    graded = course.grade(source)
    output = graded.tests["Add"]["output"]
    assert graded.score == 0 and all(word in output for word in words), output
    assert "autograder" not in output and "<string>" not in output


def test_the_whole_submission_is_importable_and_provided_files_win(course):
    course.assignment(ADD, {"data/given.py": "ONE = 1"}, top="provided: [data/given.py]")
    work = {
        "solution.py": "import given, random, string\nfrom tools.sums import plus\n"
        "add = lambda a, b: plus(given.ONE, random.TWO * string.ONE)",
        "tools/sums.py": "def plus(a, b): return a + b",
        "random.py": "TWO = 2",
        "string.py": "ONE = 1",
        "given.py": "ONE = 100",
        "given/__init__.py": "ONE = 100",
        "plugin.py": "raise SystemExit('a submission is never a plugin')",
    }
    assert course.grade(work).score == 1


def test_streams_can_be_rewrapped_and_closed(course):
    course.assignment(ADD)
    source = "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nsys.stderr.close()\nadd = int.__add__"
    assert course.grade(source).score == 1


def test_chance_and_mutation_change_no_score(course):
    course.assignment(
        """
        - name: One
          cases: {code: "draw(xs)", inputs: [{xs: "[1, 2]"}]}
        - name: Two
          cases: {code: "draw(xs)", inputs: [{xs: "[1, 2]"}]}
        """,
        {
            "reference/solution.py": (
                source := "import random, numpy\n"
                "def draw(xs):\n    xs.pop()\n"
                "    return xs, random.random(), numpy.random.rand(), list({'a', 'b', 'c'})"
            )
        },
        top="packages: [numpy]",
    )
    assert course.grade(source + "\n# a copy").score == 2


def test_a_busy_machine_changes_no_score(course):
    course.assignment(ADD, top="limits: {time: 0.6}")
    spin = "import time\ndef add(a, b):\n    while time.process_time() < 0.3: pass\n    return a + b"

    def one_core():
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

    busy = [sys.executable, "-S", "-c", "import time\nend = time.time() + 30\nwhile time.time() < end: pass"]
    load = [subprocess.Popen(busy, preexec_fn=one_core) for _ in range(4)]
    try:
        assert course.grade(spin, preexec_fn=one_core).score == 1
    finally:
        for process in load:
            process.kill()
            process.wait()


PLUGIN = """
from autograder import hookimpl

@hookimpl
def autograder_generators():
    return {"broken": lambda rng: 1 / 0}
"""


@pytest.mark.parametrize(
    ("tests", "files", "top", "words"),
    [
        (ADD, {"plugin.py": "raise RuntimeError('boom')"}, "", "boom"),
        ("- {name: C, cases: {code: x, generator: broken}}", {"plugin.py": PLUGIN}, "", "ZeroDivisionError"),
        (ADD, {}, "provided: [data/gone.csv]", "data/gone.csv"),
        (ADD, {}, "packages: [not_installed_here]", "pip install not_installed_here"),
        ("- {name: C, cases: {code: 'add(a, a)', inputs: [{a: 1}]}}", {"reference/solution.py": ""}, "", "reference"),
        (ADD.replace("3", "4"), {}, "", "reference solution fails this test too"),
    ],
)
def test_our_faults_are_never_a_zero(course, tests, files, top, words):
    right = "def add(a, b): return a + b\n"
    course.assignment(tests, {"reference/solution.py": right, **files}, top)
    graded = course.grade(right + "import not_installed_here" * ("packages" in top))
    assert (graded.status, graded.score) == (1, None)
    assert words in graded.text and 'Traceback (most recent call last):\n  File "/' not in graded.text
    assert graded.results["extra_data"]["grader_error"] and "staff" in graded.results["output"]
    assert not any("score" in test for test in graded.results["tests"])
    assert "Grader error" in graded.read("report.html") and words not in graded.read("report.html")


@pytest.mark.parametrize(
    ("line", "outcome"),
    [
        ("while True: pass", "timeout"),
        ("sum(range(10**12))", "timeout"),
        ("time.sleep(60)", "timeout"),
        ("ctypes.string_at(0)", "crash"),
        ("held = [bytes([n % 256]) * 10**6 for n in range(1000)]; time.sleep(1)", "memory"),
        ("bytearray(10**12)", "memory"),
    ],
)
def test_an_ending_names_the_students_line(course, line, outcome):
    course.assignment(ADD + ADD.replace("Add", "Again"), top=LIMITS)
    graded = course.grade(f"import ctypes, time\ndef work():\n    {line}\ndef add(a, b):\n    work()", "-j", 1)
    for test in graded.tests.values():
        assert test["extra_data"]["outcome"] == outcome and "It was at solution.py, line 3." in test["output"]
        assert "line 5, in add" in test["output"] and "autograder" not in test["output"]
