"""`export handout`: what is in the zip, byte by byte, and the self-check as a student runs it."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata

import pytest
from helpers import ROOT, Course

SEED = 271828182845904523536
HW9 = ROOT / "assignments/hw9_perceptrons"
PLUGIN = """
from autograder import Metric, hookimpl  # CANARY-plugin

def sides(rng, cut):
    return [(x, x > cut) for x in (rng.randrange(10**9) for _ in range(40))]

def pool(rng):
    rows = rng.sample([(x, x > 5e8) for x in range(7, 10**9, 12345679)], 80)
    return rows[:60], rows[60:]

@hookimpl
def autograder_generators():
    return {"sides": sides, "numbers": lambda rng: [{"a": rng.randrange(10**9)} for _ in range(3)]}

@hookimpl
def autograder_datasets():
    return {"pooled": pool}

@hookimpl
def autograder_metrics():
    return {"own": Metric("Own", lambda truth, said: 1.0, takes="labels")}
"""
TOP = """
provided: [helpers/given.py]
datasets:
  drawn: {train: {generator: sides, options: {cut: 500000001}}, test: {generator: sides, options: {cut: 500000001}}}
  filed: {train: ../common.csv, test: data/test.csv}
  split: {train: data/all.csv, hold_out: 0.5}
  secret: {train: data/secret.csv}
"""
MODEL = "train: '0', predict: 'big(x[0])'"
TESTS = f"""
# CANARY-comment
- &hidden
  name: CANARY-name
  visibility: hidden
  hint: CANARY-hint
  example: |
    >>> big(len("CANARY-input"))
    False
- <<: *hidden
  name: merged
  visibility: visible
  hint: ""
  example: |
    >>> import given; given.ONE
    1
- {{name: cases, cases: {{generator: numbers, code: big(a)}}}}
- {{name: program, program: {{stdin: 1.10, stdout: 1.10}}}}
- {{name: own metric, model: {{data: drawn, {MODEL}, metrics: {{own: 1}}}}}}
- {{name: CANARY-data, visibility: after_published, model: {{data: secret, {MODEL}, metrics: {{accuracy: 1}}}}}}
- {{name: report, rubric: }}
""" + "".join(
    f"- {{name: {name}, model: {{data: {name}, {MODEL}, metrics: {{accuracy: 0.9}}}}}}\n"
    for name in ("drawn", "filed", "split", "pooled")
)
RIGHT = "def big(x):  # CANARY-reference\n    return x > 5e8\nif __name__ == '__main__':\n    print(input())\n"


def rows(start):
    return "".join(f"{x},{x > 5e8}\n" for x in range(start, 10**9, 50_000_017))


FILES = {
    "plugin.py": PLUGIN,
    "reference/solution.py": RIGHT,
    "starter/solution.py": "def big(x):\n    pass\n",
    "mistakes/CANARY-mistake.yaml": "hint: CANARY-mistake",
    "solutions/other/solution.py": "# CANARY-solution",
    "notes.txt": "CANARY-notes",
    "helpers/given.py": "ONE = 1",
    "../common.csv": rows(11_111_111),
    "data/test.csv": rows(22_222_222),
    "data/all.csv": rows(33_333_333),
    "data/secret.csv": rows(44_444_444),
}


def export(course, name, *options):
    done = course.run("export", "handout", name, "-o", "out.zip", *options)
    assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(course.folder / "out.zip") as archive:
        archive.extractall(course.folder / "at home é")
        everything = b"\n".join(name.encode() + b"\n" + archive.read(name) for name in archive.namelist())
    return course.folder / "at home é", everything


def selfcheck(home, *arguments, python=sys.executable, **env):
    command = [python, home / "selfcheck.py", *arguments]
    env = {**os.environ, "HOME": str(home.parent), **env}
    done = subprocess.run(command, cwd="/", env=env, capture_output=True, encoding="utf-8")
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"))
    folder = course.assignment(TESTS, FILES, TOP)
    course.write({"course.seed": str(SEED)})
    return folder, *export(course, "sums")


def test_the_zip_holds_no_secret(handout):
    from autograder.assignment.assignment import Assignment

    folder, home, everything = handout
    graded = Assignment(folder, SEED)
    held_out = [line for name in graded.materials.datasets for line in graded.materials.dataset(name).test.lines]
    held_out += graded.materials.dataset("drawn").train.lines
    held_out += [str(case["a"]) for case in graded.materials.generate("numbers", "q/cases", {})]
    assert len(held_out) > 150
    assert [line for line in held_out if len(line) > 5 and re.search(rf"\b{line}\b".encode(), everything)] == []
    assert not re.findall(rb"CANARY-.*|500000001|%d" % SEED, everything)
    assert not [path for path in home.rglob("*") if path.name in ("plugin.py", "reference", "mistakes", "_assignments")]
    assert (home / "data/filed/common.csv").read_text() == FILES["../common.csv"]
    assert len((home / "data/split_train.csv").read_text().split()) == 10


def test_the_selfcheck_grades_the_visible_tests_and_lists_the_rest(handout, tmp_path):
    home = shutil.copytree(handout[1], tmp_path / "home")
    assert "Score: 1/7" in selfcheck(home)
    (home / "solution.py").write_text(RIGHT)
    (home / "yaml.py").write_text("raise SystemExit('a file of the student was imported')")
    text = selfcheck(home, LC_ALL="C")
    assert "Score: 7/7" in text and "7" in (home / "_selfcheck/report.html").read_text(encoding="utf-8")
    assert "own metric (it needs the course's own metric)" in text and "report (staff mark it)" in text
    assert "2 hidden tests, worth 2" in text
    (home / "solution.py").rename(home / "mine.py")
    assert "solution.py is missing" in selfcheck(home)


def test_the_selfcheck_needs_no_fork_and_no_linux(handout, tmp_path):
    """As near as this system comes to another: `fork` and Linux's own calls are taken out at the start."""
    (tmp_path / "solution.py").write_text(RIGHT)
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys, multiprocessing.resource_tracker, sysconfig\n"
        "sysconfig.get_config_vars()\n"
        "del os.fork, os.sched_getaffinity\n"
        "sys.platform = 'other'\n"
    )
    assert "Score: 7/7" in selfcheck(handout[1], tmp_path / "solution.py", PYTHONPATH=str(tmp_path))


def test_without_packages_or_pip_the_selfcheck_says_what_to_install(handout, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path], check=True)
    text = selfcheck(handout[1], python=tmp_path / "bin/python")
    needs = re.findall(r'"(\S+>=\S+)"', text.partition("python -m pip install")[2])
    assert len(needs) == 4 and "Traceback" not in text
    assert {need.lower() for need in needs} <= {need.lower() for need in metadata.requires("autograder")}


@pytest.mark.parametrize(
    ("changes", "top", "words"),
    [
        ({"starter/solution.py": RIGHT}, TOP, "solution.py has the same contents as reference/solution.py"),
        ({}, TOP.replace("given.py]", "given.py, data]"), "data/test.csv has the same contents"),
        ({"reference/solution.py": "big = int"}, TOP, "not ready to export"),
    ],
)
def test_an_unsafe_or_unsound_handout_is_refused(course, changes, top, words):
    course.assignment(TESTS, FILES | changes, top)
    done = course.run("export", "handout", "sums", "-o", "out.zip", "--seed", 1)
    assert done.returncode == 1 and words in done.stderr and not (course.folder / "out.zip").exists()


def test_an_assignment_with_nothing_visible(course):
    course.assignment("- {name: t, visibility: hidden, program: hi}", {"starter/solution.py": "pass"})
    assert "1 hidden test, worth 1" in selfcheck(export(course, "sums")[0])


def test_homework_9_from_the_installed_wheel(installed, tmp_path):
    course = Course(tmp_path, [installed / "autograder"])
    home, everything = export(course, "hw9_perceptrons")
    assert not (tmp_path / "course.seed").exists() and b"_assignments/hw9" not in everything
    starter = (HW9 / "starter/perceptrons.py").read_bytes()
    for secret in [HW9 / "plugin.py", HW9 / "reference/perceptrons.py", HW9 / "data/digits_test.csv"]:
        lines = [line.strip() for line in secret.read_bytes().splitlines() if len(line.strip()) > 70]
        assert lines and [line for line in lines if line in everything and line not in starter] == []
    assert "Score: 100/100" in selfcheck(home, ROOT / "submissions/alice/perceptrons.py")


@pytest.mark.parametrize("name", ["knn", "voted_perceptron"])
def test_a_competition_hands_out_practice_data_and_its_folder_can_be_handed_in(course, name):
    home, everything = export(course, name)
    assert not (course.folder / "course.seed").exists()
    assert (ROOT / "assignments" / name / "generate.py").read_bytes() not in everything
    assert len((home / "Xtrain.csv").read_text().split()) == len((home / "Ytrain.csv").read_text().split()) > 100
    shutil.copy(ROOT / "assignments" / name / "reference/run.py", home)
    assert re.search(r"Competition +ok\n +Examples +ok\n", selfcheck(home))
    assert set(course.grade(home, assignment=name).outcomes.values()) == {"passed", "awaiting"}


def test_a_suite_goes_home_only_if_it_holds_no_hidden_test_and_needs_no_more(course):
    passing = "from solution import *\ndef test_it():\n    assert big(10**9) is True\n"
    tests = """
        - {name: file, pytest: open_test.py}
        - {name: folder, pytest: whole}
        - {name: helped, pytest: helped_test.py}
        - {name: mixed, pytest: mixed_test.py}
        - {name: around, pytest: both}
        - {name: secret, visibility: hidden, pytest: both/secret_test.py}
    """
    hidden = "from gradescope_utils.autograder_utils.decorators import visibility\n@visibility('hidden')\n"
    files = {
        "reference/solution.py": RIGHT,
        "open_test.py": passing,
        "whole/test_a.py": f"import near\n{passing}",
        "whole/near.py": "",
        "helped_test.py": f"import oracle\n{passing}",
        "oracle.py": "# CANARY-oracle",
        "mixed_test.py": f"{passing}{hidden}def test_more():\n    assert big(len('CANARY-mixed')) is False\n",
        "both/secret_test.py": f"{passing}# CANARY-secret",
    }
    course.assignment(tests, files)
    home, everything = export(course, "sums")
    assert not re.findall(rb"CANARY-.*", everything)
    (home / "solution.py").write_text(RIGHT)
    text = selfcheck(home)
    assert "Score: 2/2" in text, text
    assert re.findall(r"(\w+) \(it needs files", text) == ["helped", "mixed", "around"]
