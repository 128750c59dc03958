"""A course as release 0.1.0 documented it, and the output folder that it made there, work in every later release.

Nothing in `format_1/` may change. `stored.zip` holds that release's `results/`, and its templates as a course
would have copied and edited them. The students are invented.
"""

import shutil
import zipfile
from pathlib import Path

import pytest
from classes import table

STORED = Path(__file__).with_name("format_1")
GRADES = {"0042": ("17.5", "5", "22.5"), "0043": ("10.9", "", "10.9"), "0044": ("", "4", "4")}


@pytest.fixture
def old(course):
    shutil.copytree(STORED, course.folder, dirs_exist_ok=True)
    shutil.unpack_archive(STORED / "stored.zip", course.folder)
    return course


def succeeds(course, *arguments):
    process = course.run(*arguments)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout + process.stderr


def grades(course):
    rows = table(course.folder / "results/gradebook.csv")
    return {row["student"]: (row["sums"], row["words"], row["total"]) for row in rows}


@pytest.mark.parametrize(("source", "assignment"), [("first", "sums"), ("second", "words")])
def test_grading_one_assignment_again_keeps_the_other_and_the_marks(old, source, assignment):
    assert grades(old) == GRADES
    assert "moved" not in succeeds(old, "class", source, "-a", assignment)
    assert grades(old) == GRADES
    sent = sorted(path.relative_to(old.folder).as_posix() for path in old.folder.glob("results/outbox/*/*"))
    assert sent == [f"results/outbox/{name}.html" for name in ("sums/0042", "sums/0043", "words/0042", "words/0044")]
    assert "Label the axes." in (old.folder / "results/outbox/sums/0042.html").read_text()
    assert "Reading all 3 rows." in (old.folder / "results/answers.csv").read_text()


def test_a_changed_mark_counts_and_reaches_the_export(old):
    sheet = old.folder / "results/marks/sums.csv"
    sheet.write_text(sheet.read_text().replace(",4.5,", ",5,"))
    assert "17.5 -> 18" in succeeds(old, "class", "first", "-a", "sums", "--gradebook", "canvas.csv")
    rows = table(old.folder / "results/upload/canvas.csv")[1:]
    assert [(row["Sums (11)"], row["Quiz (13)"]) for row in rows] == [("18", "3"), ("10.9", "2"), ("", "1")]


def test_the_plugin_and_the_overridden_templates_are_used(old):
    succeeds(old, "class", "first", "-a", "sums")
    results = old.folder / "results"
    page = (results / "0043/sums/report.html").read_text()
    assert all(words in page for words in ("Course footer.", "Course colours", "A sum can be negative.", "Regrade."))
    assert "Course hint: A sum can be negative." in (results / "0043/sums/results.json").read_text()
    assert "Course overview." in (results / "class.html").read_text()
    assert "Sorted: passed\nModel: passed\n" in (results / "0042/sums/summary.txt").read_text()


def test_overridden_templates_still_say_why_a_file_cannot_be_imported(old):
    old.write({"broken/solution.py": "def add(a, b)\n"})
    assert "SyntaxError" in succeeds(old, "broken", "-a", "sums")
    for name in ("report.html", "results.json"):
        assert "SyntaxError" in (old.folder / "results/broken/sums" / name).read_text()


def test_the_assignment_is_checked_and_exported(old):
    assert "passes the check" in succeeds(old, "check", "sums")
    succeeds(old, "export", "gradescope", "sums", "-o", "bundle.zip")
    assert b"# Course packages" in zipfile.ZipFile(old.folder / "bundle.zip").read("setup.sh")
    succeeds(old, "export", "codabench", "knn", "-o", "competition.zip")
    succeeds(old, "export", "handout", "words", "-o", "handout.zip")
    shutil.unpack_archive(old.folder / "handout.zip", old.folder / "home")
    old.command = [old.command[0], "home/selfcheck.py"]
    assert "Score: 4/4" in succeeds(old, "second/one")
