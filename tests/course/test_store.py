"""The store loses nothing: sources add up, and runs that meet, or meet damage, end rightly or with one line."""

import shutil
import sqlite3
import subprocess
import sys
import zipfile
from datetime import datetime, timezone

import pytest
from classes import HALF, REPORT, RIGHT, SUMS, WRONG, Class, hand_in, table
from helpers import ROOT

from autograder.course.marks import Cell, Mark
from autograder.course.store import Store
from autograder.submission.work import counting


def test_new_work_replaces_old_and_an_old_download_undoes_nothing(course):
    course.assignment(SUMS)
    course.write({"first/sam/solution.py": HALF, "first/kim/solution.py": RIGHT, "late/sam/solution.py": RIGHT})
    Class(course, "first")
    assert Class(course, "late").totals == {"sam": "10", "kim": "10"}
    run = Class(course, "first")
    assert run.totals["sam"] == "10" and "does not count: sam" in run.text
    listed = course.run("work", "sam").stdout.splitlines()
    assert [line.split()[1:3] for line in listed] == [["sam@1", "replaced"], ["sam@2", "counts"]]

    assert Class(course, "--restore", "sam@1").totals["sam"] == "4"
    assert Class(course, "late", "--remove", "kim").totals == {"sam": "4", "kim": ""}
    assert Class(course, "--restore", "kim", "--restore", "sam").totals == {"sam": "10", "kim": "10"}
    assert Class(course, "--remove", "late").totals == {"sam": "4", "kim": "10"}

    for source in ("first", "late"):
        shutil.rmtree(course.folder / source)
    course.assignment(SUMS.replace("add(1, 2)", "add(2, 1)").replace("points: 4", "points: 5"))
    assert Class(course, assignment=None).totals == {"sam": "5", "kim": "11"}


def test_a_tie_or_a_damaged_download_is_put_right_by_giving_the_source_again(course):
    course.assignment(SUMS)
    hand_in(course, sam=RIGHT)
    course.write({"work/sam.py": HALF})
    (course.folder / "work/kim").symlink_to("sam")
    assert Class(course, "work", status=1).totals == {"sam": "", "kim": ""}
    for name in ("sam.py", "kim"):
        (course.folder / "work" / name).unlink()
    hand_in(course, kim=HALF)
    assert Class(course, "work").totals == {"sam": "10", "kim": "4"}


def test_a_roster_that_comes_later_takes_the_record_with_it(course):
    course.assignment(SUMS + REPORT)
    course.assignment(SUMS, name="more")
    hand_in(course, mquill=RIGHT, pandas=HALF)
    course.write({"results/marks/sums.csv": "student,q/Report\nmquill,3\npandas,1\n"})
    Class(course, "work")
    course.write({"roster.csv": "id,login,team\n1,mquill,\n2,,Pandas\n3,,Pandas\n"})
    assert Class(course, "work", "--roster", "roster.csv", assignment="more").totals == {"1": "23", "2": "9", "3": "9"}
    run = Class(course)
    assert run.totals == {"1": "23", "2": "9", "3": "9"}
    assert sorted(path.name for path in run.folder.glob("outbox/sums/*")) == ["1.html", "2.html", "3.html"]
    course.write({"roster.csv": "id,login\n1,mquill\n"})
    run = Class(course, "--roster", "roster.csv")
    assert run.totals["2"] == "9" and "Not on the roster: 2, 3" in run.text


def test_runs_at_the_same_time_lose_nothing(course):
    names = ["one", "two", "three"]
    for name in names:
        course.assignment(SUMS, name=name)
    hand_in(course, sam="import time; time.sleep(0.3)\n" + RIGHT)
    commands = [[*course.command, "class", "work", "-a", name, "--seed", "1"] for name in names]
    processes = [subprocess.Popen(command, cwd=course.folder) for command in commands]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert table(course.folder / "results/gradebook.csv")[0]["total"] == "30"


def test_a_damaged_store_is_one_line_and_the_folder_gives_the_grades_back(course):
    course.assignment(SUMS + REPORT)
    hand_in(course, sam=RIGHT, kim=HALF)
    course.write({"results/marks/sums.csv": "student,q/Report\nsam,3\nkim,1\n"})
    store = Class(course, "work").folder / "store.sqlite"
    whole = store.read_bytes()
    for damaged in (b"garbage" + whole[7:], whole[: len(whole) // 2], whole[:4096] + bytes(len(whole) - 4096)):
        store.write_bytes(damaged)
        process = course.run("class", "--seed", 1)
        assert process.returncode == 1 and "is damaged" in process.stderr and process.stderr.count("\n") == 1
    store.unlink()
    assert Class(course).totals == Class(course, "work").totals == {"sam": "13", "kim": "5"}
    with sqlite3.connect(store) as later:
        later.execute("pragma user_version = 99")
    later.close()
    assert "a later version" in Class(course, status=2).text


@pytest.mark.skipif(sys.platform != "linux", reason="uses a limit on the size of files")
def test_a_store_that_cannot_grow_is_one_line(course):
    import resource

    course.assignment(SUMS)
    hand_in(course, sam=RIGHT)
    Class(course, "work")
    hand_in(course, **{f"s{at}": f"{HALF}# {at}" for at in range(10)})
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))  # noqa: E731
    process = course.run("class", "work", "-a", "sums", "--seed", 1, preexec_fn=limit)
    assert process.returncode == 1 and "Nothing is lost" in process.stderr and process.stderr.count("\n") == 1
    assert sorted(Class(course, "work").totals.values()) == ["10", *["4"] * 10]


def test_another_program_reads_work_and_gives_marks(course):
    course.assignment(SUMS + "- {name: Report, rubric: [{title: Method, points: 3}, {title: Plot, points: 2}]}")
    hand_in(course, sam=HALF)
    with Store(Class(course, "work").folder) as store:
        assert store.files(counting(store.work("sums", "sam"))) == {"solution.py": HALF.encode()}
        assert [test.earned for test in store.result("sums", "sam").tests] == [4, 0, None]
        (summary,) = store.summaries("sums")
        for criterion, share in (("Method", "2/3"), ("Plot", "1/4")):
            cell, now = Cell("points", "q/Report", criterion), datetime.now(timezone.utc)
            store.add_mark("sums", "sam", Mark(cell=cell, value=share, author="Ann", time=now, work=summary.work))
    run = Class(course)
    assert run.totals == {"sam": "6.5"} and "Plot: 0.5 of 2" in run.read("sam") and "flagged" not in run.text
    assert table(run.folder / "marks/sums.csv")[0]["q/Report: Method (out of 3)"] == "2"


@pytest.fixture
def released(course):
    stored = ROOT / "tests/release/format_1"
    shutil.copytree(stored, course.folder, dirs_exist_ok=True)
    zipfile.ZipFile(stored / "stored.zip").extractall(course.folder)
    return course


@pytest.mark.parametrize("has_cache", [True, False])
def test_the_releases_folder_opens_without_its_sources(released, has_cache):
    results, export = released.folder / "results", released.folder / "canvas.csv"
    if not has_cache:
        (results / ".cache.sqlite").unlink()
    book, page = (results / "gradebook.csv").read_text(), (results / "0042/sums/staff.html").read_bytes()
    sent = (results / "upload/canvas.csv").read_text()
    told = released.run("class").stderr
    assert (results / "gradebook.csv").read_text() == book and (results / "0042/sums/staff.html").read_bytes() == page
    assert f"give {'/course/first' if has_cache else 'its source'} again" in told

    sheet = results / "marks/sums.csv"
    sheet.write_text(sheet.read_text().replace(",4.5,", ",5,").replace(",3,", ",4,"))
    export.write_text(sent.replace("10.9", "12"))
    process = released.run("class", "-a", "sums", "--gradebook", export)
    assert [row["Sums (11)"] for row in table(results / "upload/canvas.csv")] == ["18", "18", "12", ""]
    assert "0043 (12, ours 11.8)" in process.stderr and (results / "0042/sums/staff-0.1.0.html").read_bytes() == page
    process = released.run("class", "first", "-a", "sums")
    assert "moved" not in process.stdout and "flagged" not in process.stdout and "sums: the files" not in process.stderr


def test_a_result_of_the_release_can_be_removed(released):
    assert "0044  words  4 -> no submission" in released.run("class", "-a", "words", "--remove", "0044").stdout
    assert not (released.folder / "results/outbox/words/0044.html").exists()


def test_a_later_rosters_id_may_be_another_students_canvas_id(course):
    course.assignment(SUMS)
    course.write({"quillmira_5120_901_solution.py": RIGHT, "okaforben_5121_902_solution.py": HALF}, "work")
    course.write({"export.csv": "Student,ID,Section\nMira Quill,5120,A\nBen Okafor,5121,A\n"})
    assert Class(course, "work", "--gradebook", "export.csv").totals == {"5120": "10", "5121": "4"}
    course.write({"roster.csv": "id,canvas id\n00417,5120\n5120,5121\n"})
    run = Class(course, "--roster", "roster.csv")
    assert run.totals == {"00417": "10", "5120": "4"} and run.results("5120")["score"] == 4


def test_a_later_script_of_another_name_never_displaces_the_work(course):
    course.assignment(SUMS)
    course.write({"code/sam/solution.py": RIGHT, "code/kim/hw.py": HALF})
    course.write({"sam/plots.py": WRONG, "sam/report.pdf": "", "kim/report.pdf": ""}, "reports")
    run = Class(course, "code", "reports")
    assert run.totals == {"sam": "10", "kim": "4"}
    assert "plots.py, which was not graded" in run.rows["sam"]["notes"] and "hw.py" in run.rows["kim"]["notes"]
