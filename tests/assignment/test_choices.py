"""An assignment that allows several languages, or one source file of any name."""

import pytest
from classes import Class
from toolchains import SUM, assignment, needs


@needs("gcc", "g++", "javac", "node")
def test_any_name_in_any_language(course):
    wrong = SUM["sum.py"].replace("+", "-")
    own = {"reference/add.c": SUM["sum.c"], "solutions/other/x.py": SUM["sum.py"], "mistakes/minus/y.py": wrong}
    assignment(course, ["*"], own=own | {"mistakes/minus/hint.txt": "Do not subtract."})
    assert course.run("check", "sums").returncode == 0
    work = {
        "a/-my answer (1).cc": SUM["sum.cpp"],
        "b/two-numbers.java": SUM["Sum.java"],
        "c.js": SUM["sum.js"],
        "d/run.py": SUM["sum.py"],
        "d/test_run.py": "broken",
        "d/old/first.c": "broken",
        "e/mine.py": wrong,
        "f/one.py": SUM["sum.py"],
        "f/two.c": SUM["sum.c"],
        "g/notes.txt": "nothing",
    }
    course.write(work, "work")
    graded = Class(course, "work")
    assert graded.totals == dict.fromkeys("abcd", "1") | dict.fromkeys("efg", "0")
    reports = {name: (graded.folder / name / "sums/report.html").read_text() for name in "efg"}
    assert "Do not subtract." in reports["e"] and "one.py, two.c. Submit only one" in reports["f"]
    assert "Your source file (" in reports["g"]


@needs("gcc")
def test_one_of_several_names(course):
    starters = {"sum.c": "int main(void) {}\n", "sum.py": "# Your code\n"}
    assignment(course, ["sum.c or sum.py"], own={f"starter/{name}": text for name, text in starters.items()})
    work = {
        "a": starters | {"sum.py": SUM["sum.py"]},
        "b": starters | {"sum.c": SUM["sum.c"]},
        "c": {"hw/Sum (1).C": SUM["sum.c"]},
        "d": {"mine.py": SUM["sum.py"]},
        "e": {"sum.js": SUM["sum.js"]},
    }
    for student, files in work.items():
        course.write(files, f"work/{student}")
    graded = Class(course, "work")
    assert graded.totals == dict.fromkeys("abcd", "1") | {"e": "0"}
    assert "sum.c or sum.py is missing" in (graded.folder / "e/sums/report.html").read_text()


def test_names_and_folders_tell_problems_apart(course):
    assignment(course, ["*"], name="first")
    assignment(course, ["*"], name="second")
    assignment(course, ["sum.py"], name="third")
    wrong = "print(0)"
    course.write({"first.py": SUM["sum.py"], "second.py": wrong, "sum.py": SUM["sum.py"]}, "work/a")
    course.write({"first/x.py": wrong, "second/x.py": SUM["sum.py"]}, "work/b")
    graded = Class(course, "work", assignment=None)
    scores = {name: [row[key] for key in ("first", "second")] for name, row in graded.rows.items()}
    assert scores == {"a": ["1", "0"], "b": ["0", "1"]} and graded.rows["a"]["third"] == "1"


@pytest.mark.parametrize(
    ("files", "words"),
    [(["a.c", "*.h"], "Only its first entry"), (["a*.c"], "Only its first entry"), (["a.c or a.rs"], "offers a.rs")],
)
def test_a_choice_that_cannot_work_is_refused(course, files, words):
    assignment(course, files)
    refused = course.run("check", "sums")
    assert refused.returncode and words in refused.stdout + refused.stderr
