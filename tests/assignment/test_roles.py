"""Which of an assignment's files a change to makes student code run again."""

import zipfile

import pytest
from classes import RIGHT, SUMS, Class, hand_in

PLUGIN = """
from pathlib import Path
from autograder import hookimpl
@hookimpl
def autograder_generators():
    return {{"numbers": lambda rng: [{{"n": int((Path(__file__).parent / "{}").read_text())}}]}}
"""


@pytest.mark.parametrize("name", ["starter/n.txt", "README.md", "data/n.txt", "reference/n.txt"])
def test_a_change_to_a_file_that_a_plugin_reads_is_noticed(course, name):
    files = {"plugin.py": PLUGIN.format(name), name: "1", "reference/solution.py": "f = int"}
    folder = course.assignment("- {name: t, cases: {code: f(n), generator: numbers}}", files)
    hand_in(course, sam="def f(n): return 1")
    assert Class(course, "work").totals == {"sam": "1"}
    (folder / name).write_text("2")
    assert Class(course, "work").totals == {"sam": "0"}


def test_a_change_beside_a_suite_outside_the_folder_is_noticed(course):
    tests = "from solution import add\nfrom sizes import N\ndef test(): assert add(N, N) == 2 * N"
    course.write({"sums_test.py": tests, "sizes.py": "N = 2"}, "suites")
    course.assignment("- {name: t, pytest: ../../suites/sums_test.py}", {"reference/solution.py": RIGHT})
    hand_in(course, sam="def add(a, b): return a * b")
    assert Class(course, "work").totals == {"sam": "1"}
    course.write({"sizes.py": "N = 3"}, "suites")
    assert Class(course, "work").totals == {"sam": "0"}


def test_results_and_exports_in_the_folder_are_no_part_of_the_assignment(course):
    folder = course.assignment(SUMS, {"reference/solution.py": RIGHT})
    hand_in(course, sam=RIGHT + "# mine")
    assert Class(course, "work", output="assignments/sums/out").ran == 1
    for name in ("first.zip", "second.zip"):
        assert course.run("export", "gradescope", "sums", "--seed", 1, "-o", folder / name).returncode == 0
    assert Class(course, "work", output="assignments/sums/out").ran == 0
    names = zipfile.ZipFile(folder / "second.zip").namelist()
    assert not [name for name in names if "/out/" in name or name.endswith(".zip")]
