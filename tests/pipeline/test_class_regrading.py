"""What runs again and what does not, and a run that is cut short."""

import json
import os
import pty
import shutil
import signal
import subprocess
import sys

import pytest
from classes import HALF, RIGHT, SUMS, WRONG, Class, descendants, hand_in, is_running, until
from helpers import ROOT, Course

PLUGIN = """
from autograder import hookimpl

@hookimpl
def autograder_generators():
    return {"pairs": lambda rng: [(rng.randint(1, 9), 2)]}
"""
FILES = {"plugin.py": PLUGIN, "reference/solution.py": RIGHT, "data/table.txt": "1", "../../common.txt": "1"}


def change(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_change_to_any_input_is_noticed(course):
    folder = course.assignment(SUMS, FILES, top="limits: {time: 2}\nprovided: [../../common.txt]")
    hand_in(course, sam=HALF, kim=RIGHT)
    assert Class(course, "work").ran == 2
    written = (course.folder / "results/sam/sums/results.json").stat().st_mtime_ns
    assert Class(course, "work").ran == 0
    assert (course.folder / "results/sam/sums/results.json").stat().st_mtime_ns == written
    for name, old, new, ran in [
        ("data/table.txt", "1", "2", 2),
        ("../../common.txt", "1", "2", 2),
        ("plugin.py", "9", "8", 2),
        ("reference/solution.py", "a + b", "b + a", 2),
        ("spec.yaml", "time: 2", "time: 3", 2),
        ("spec.yaml", "add(1, 2)", "add(2, 1)", 2),
        ("spec.yaml", "name: Small", "name: Small, visibility: hidden", 2),
        ("../../work/kim/solution.py", "a + b", "a + b + 0", 1),
        ("spec.yaml", "points: 4", "points: 5", 0),
    ]:
        change(folder / name, old, new)
        run = Class(course, "work")
        assert run.ran == ran, (name, new)
    assert run.totals == {"sam": "5", "kim": "11"} and "sam  sums  4 -> 5" in run.text

    course.write({"mistakes/absolute/solution.py": HALF, "mistakes/absolute/hint.txt": "Keep the sign."}, folder)
    assert "Keep the sign." in Class(course, "work").read("sam")
    course.write({"templates/report.html": "Dear {{ result.student }}"})
    assert Class(course, "work").read("sam") == "Dear sam"
    (run.folder / "sam/sums/report.html").unlink()
    assert Class(course, "work").read("sam") == "Dear sam"

    assert "another seed" in Class(course, "work", seed=2, status=2).text
    (run.folder / ".autograder").unlink()
    assert Class(course, "work", seed=2).ran == 2


def test_another_version_of_the_grader_is_noticed(tmp_path):
    copy = tmp_path / "checkout"
    for name in ("autograder", "templates"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    course = Course(tmp_path / "course", [sys.executable, shutil.copy(ROOT / "grade.py", copy)])
    course.assignment(SUMS)
    hand_in(course, sam=RIGHT)
    assert [Class(course, "work").ran for _ in range(2)] == [1, 0]
    change(copy / "autograder/version.py", 'VERSION = "', 'VERSION = "9')
    assert Class(course, "work").ran == 1
    change(copy / "autograder/values/compare.py", "import ", "import  ")
    assert Class(course, "work").ran == 1


def test_only_the_changed_test_runs_again(course):
    spec = '- {name: Clock, written: NOW}\n- {name: Small, example: ">>> add(1, 2)\\n3"}'
    folder = course.assignment(spec)
    hand_in(course, sam=RIGHT + "import time; NOW = time.time_ns()")
    first = (Class(course, "work").folder / "answers.csv").read_text()
    change(folder / "spec.yaml", "add(1, 2)", "add(2, 2)")
    run = Class(course, "work")
    assert run.totals == {"sam": "1"} and (run.folder / "answers.csv").read_text() == first
    assert (Class(course, "work", "--only", "sam").folder / "answers.csv").read_text() != first


@pytest.mark.parametrize("arguments", [["."], ["class", ".."]])
def test_a_students_folder_is_never_taken_for_the_course(course, arguments):
    course.assignment(SUMS)
    course.write({"course.yaml": "assignments: {}"})
    theirs = Course(hand_in(course, sam=HALF) / "sam")
    theirs.assignment(SUMS.replace("points: 4", "points: 99"), {"plugin.py": "1 / 0"})
    theirs.write({"course.yaml": "not: valid", "templates/report.html": "Theirs"})
    process = theirs.run(*arguments, "-a", "sums", "--seed", 1, "-o", course.folder / "results")
    assert process.returncode == 0, process.stderr
    place = course.folder / "results/sam/sums"
    assert json.loads((place / "results.json").read_bytes())["score"] == 4
    assert (place / "report.html").read_bytes() != b"Theirs"


def test_only_one_student(course):
    folder = course.assignment(SUMS)
    hand_in(course, sam=WRONG, kim=WRONG)
    Class(course, "work")
    hand_in(course, sam=RIGHT, kim=RIGHT)
    change(folder / "spec.yaml", "points: 4", "points: 5")
    run = Class(course, "work", "--only", "sam")
    assert run.totals == {"sam": "11", "kim": "0"} and "Run again without --only" in run.text
    assert "Did you mean 'sam'" in Class(course, "work", "--only", "samm", status=2).text


def test_what_might_not_happen_again_is_run_again(course):
    course.assignment(SUMS)
    hand_in(course, sam="import os; os.kill(os.getpid(), 9)", kim=RIGHT)
    assert [Class(course, "work").ran for _ in range(2)] == [2, 1]


def test_scores_do_not_depend_on_the_workers(course):
    course.assignment(SUMS, top="limits: {time: 0.2}")
    kinds = [RIGHT, HALF, WRONG, "def add(:", "import os; os.abort()", "import random\nadd = lambda a, b: 3"]
    hand_in(course, loop="while True: pass", **{f"s{at}": f"# {at}\n{kinds[at % 6]}" for at in range(24)})
    one, eight = (Class(course, "work", "-j", jobs, output=f"out{jobs}") for jobs in (1, 8))
    assert (
        one.totals == eight.totals == {"loop": "0"} | {f"s{at}": str([10, 4, 0, 0, 0, 4][at % 6]) for at in range(24)}
    )


def start(course, **options):
    course.assignment(SUMS)
    hand_in(course, **{f"s{at:02}": f"import time; time.sleep(0.03)  # {at}\n{RIGHT}" for at in range(30)})
    command = [*course.command, "class", "work", "-a", "sums", "--seed", "1", "-j", "2"]
    return subprocess.Popen(command, cwd=course.folder, start_new_session=True, **options)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("victim", ["interrupted", "killed", "worker"])
def test_a_run_that_is_cut_short_goes_on(course, victim):
    process = start(course, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True)
    until(lambda: len(list(course.folder.glob("results/*/sums/results.json"))) >= 3)
    started = descendants(process.pid)
    if victim == "interrupted":
        os.killpg(process.pid, signal.SIGINT)
    else:
        os.kill(process.pid if victim == "killed" else started[0], signal.SIGKILL)
    assert "Traceback" not in process.communicate(timeout=120)[1]
    assert process.returncode == {"interrupted": 130, "killed": -9, "worker": 1}[victim]
    until(lambda: not any(map(is_running, started)))
    for path in course.folder.glob("results/*/sums/results.json"):
        assert json.loads(path.read_bytes()).get("score", "blank") in (10, "blank")
    run = Class(course, "work")
    assert list(run.totals.values()) == ["10"] * 30 and 0 < run.ran < 30
    assert not list(run.folder.rglob("*.partial"))


def test_a_terminal_gets_a_progress_bar(course):
    ours, theirs = pty.openpty()
    process = start(course, stderr=theirs, stdout=subprocess.DEVNULL, env={**os.environ, "TERM": "xterm"})
    os.close(theirs)
    shown = b""
    with open(ours, "rb", buffering=0) as terminal, pytest.raises(OSError):
        while True:
            shown += terminal.read(4096)
    assert process.wait() == 0 and b"Grading" in shown and b"30/30" in shown
