"""What a test that is not visible is given stays with it."""

import zipfile

import pytest

TOTAL = "def total(path): return sum(map(int, open(path)))"
TESTS = """
- {name: Public, example: ">>> total('data/public.csv')\\n1"}
- {name: Looks, example: ">>> import glob; sorted(glob.glob('**/*.csv', recursive=True))\\n['data/public.csv']"}
- {name: Named, visibility: hidden, example: ">>> total('data/hidden.csv')\\n731942"}
- {name: Own, visibility: after_due_date, provided: [more/own.csv], example: ">>> total('own' + '.csv')\\n5"}
"""
FILES = {"data/public.csv": "1", "data/hidden.csv": "731942", "more/own.csv": "5", "reference/solution.py": TOTAL}


def test_a_file_for_unreleased_tests_is_in_no_other_test_and_no_handout(course):
    course.assignment(TESTS, FILES, "provided: [data]")
    assert course.grade(TOTAL + " # mine").score == 4
    assert course.run("export", "handout", "sums", "-o", "h.zip").returncode == 0
    names = zipfile.ZipFile(course.folder / "h.zip").namelist()
    assert {name.rpartition("/")[2] for name in names if name.endswith(".csv")} == {"public.csv"}


def test_such_a_file_cannot_be_carried_out_by_a_failed_import(course):
    course.assignment(TESTS, FILES, "provided: [data]")
    graded = course.grade(
        f"import os\nif os.path.exists(p := 'data/hidden.csv'): raise OSError(open(p).read())\n{TOTAL}"
    )
    assert graded.outcomes["Named"] == "exception" and "731942" in graded.read("staff.html")
    assert "731942" not in graded.read("results.json") + graded.read("report.html")


def test_check_fails_a_starter_that_holds_such_a_file(course):
    course.assignment(TESTS, FILES | {"starter/copy.csv": "731942"}, "provided: [data]")
    assert "copy.csv has the same contents as data/hidden.csv" in course.run("check", "sums").stdout


@pytest.mark.parametrize(
    ("file", "padding", "secret"), [("pad.py", "pass", 137), ("solution.py", "", 137), ("solution.py", "pass", 4242)]
)
def test_a_line_number_does_not_carry_an_input(course, file, padding, secret):
    course.assignment(f'- {{name: t, visibility: hidden, example: ">>> f({secret})\\n1"}}')
    source = f"import os\ndef f(n): exec(compile(chr(10) * (n - 1) + '1/0', os.path.abspath({file!r}), 'exec'))\n"
    graded = course.grade({"pad.py": "pass\n" * 5000, "solution.py": source + f"{padding}\n" * 5000})
    assert graded.tests["t"]["output"] == "Your code raised ZeroDivisionError at solution.py, line 2."
