"""`export gradescope`, with each bundle run in Gradescope's layout on a real Python 3.10."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import zipfile
from importlib import metadata

import pytest
import yaml
from helpers import ROOT, Course
from services import AS_ROOT, NO_LANDLOCK, Gradescope, entry, export, open_folder, points, python310, submitted
from toolchains import SUM, assignment, needs

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="Gradescope is Linux"),
    pytest.mark.xdist_group("gradescope"),  # so that setup.sh runs once
]
WALLS = [
    pytest.param({}, id="landlock"),
    pytest.param(NO_LANDLOCK, id="no landlock", marks=pytest.mark.skipif(not AS_ROOT, reason="needs root")),
]
RIGHT = "def add(a, b):\n    return a + b\n"
HALF = "def add(a, b):\n    return abs(a + b)\n"
SUMS = """
- name: Small
  points: 4
  example: |
    >>> add(1, 2)
    3
- name: Negative
  points: 6
  visibility: after_published
  example: |
    >>> add(-1234, -1000)
    -2234
"""
POLICY = """
time_zone: America/Los_Angeles
assignments:
  sums:
    penalty_per_day: 10%
    extensions: {"00412": 2031-03-20 23:59}
"""


@pytest.fixture(scope="module")
def room():
    folder = open_folder()
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def python(room):
    return python310(room)


@pytest.fixture(scope="module")
def homework(room, python, tmp_path_factory):
    """Homework 9 after its setup.sh, with the course that exported it. Other tests borrow its virtualenv."""
    course = Course(tmp_path_factory.mktemp("course"))
    # carol's endless loop runs until its time limit, which is shortened here only to keep this test quick.
    spec = shutil.copytree(ROOT / "assignments/hw9_perceptrons", course.folder / "assignments/hw9_perceptrons")
    text = (spec / "spec.yaml").read_text()
    (spec / "spec.yaml").write_text(text.replace("limits: {time: 10,", "limits: {time: 2,"))
    bundle, advice = export(course, "gradescope", "hw9_perceptrons")
    assert "0.5 CPU, 768 MB" in advice
    platform = Gradescope(open_folder(room), bundle)
    library = (python / "python3").resolve().parents[1] / "lib/python3.10"
    before = sorted(library.glob("*-packages/*"))
    process = platform.setup(python)
    assert process.returncode == 0, process.stderr
    assert sorted(library.glob("*-packages/*")) == before
    assert "version = 3.10" in (platform.root / "venv/pyvenv.cfg").read_text()
    return course, platform


@pytest.fixture(scope="module")
def upload(room, homework):
    def upload(course, *options, assignment="sums"):
        bundle, _ = export(course, "gradescope", assignment, *options)
        return Gradescope(open_folder(room), bundle, homework[1].root / "venv")

    return upload


@pytest.fixture(scope="module")
def sums(upload, tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("sums"))
    course.assignment(SUMS, {"reference/solution.py": RIGHT})
    course.write({"course.yaml": POLICY})
    platform = upload(course, "--daily-limit", 2)
    platform.course = course
    return platform


@pytest.mark.parametrize("student", ["alice", "bob", "carol"])
def test_homework_scores_as_it_does_here(homework, student):
    course, platform = homework
    work = ROOT / "submissions" / student
    here = course.grade(work, assignment="hw9_perceptrons").results
    there = platform.run(work, env=NO_LANDLOCK if AS_ROOT else {})
    assert (there["score"], points(there)) == (here["score"], points(here)), platform.stdout
    assert (there["score"] == 100) == (student == "alice")
    assert there["extra_data"]["confined"]


def test_a_competition_scores_as_it_does_here(upload, course):
    platform = upload(course, assignment="knn")
    # The borrowed virtualenv has numpy, which is all that the samples import.
    assert re.search("(?s)matplotlib.*pandas.*scipy", (platform.root / "source/requirements.txt").read_text())
    for student in ("alice", "bob", "carol"):
        here = course.grade(ROOT / "submissions" / student, assignment="knn").results
        there = platform.run(entry(student, "knn"), env=NO_LANDLOCK if AS_ROOT else {})
        assert (there["score"], points(there)) == (here["score"], points(here)), platform.stdout
        public = there["tests"][0]["extra_data"]["metrics"]["accuracy"]
        assert there["leaderboard"] == here["leaderboard"] == [{"name": "Accuracy", "value": public, "order": "desc"}]


def test_the_bundle_asks_for_all_that_the_grader_requires(homework):
    asked = (homework[1].root / "source/requirements.txt").read_text().lower()
    required = [re.match(r"[\w-]+", line)[0] for line in metadata.requires("autograder") if "extra ==" not in line]
    # rich draws progress bars on a terminal, which Gradescope has not. The others serve the marking app.
    left_out = [name.lower() for name in required if not re.search(rf"(?m)^{name.lower()}\b", asked)]
    assert left_out == ["flask", "pillow", "pypdfium2", "rich", "waitress"]


@pytest.mark.parametrize("wall", WALLS)
def test_the_wall_holds(sums, wall):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (sums.root / "harness.py").unlink(missing_ok=True)
        (sums.root / "harness.py").write_text("token = 'secret'")
        for path in (sums.root / "source", sums.root / "run_autograder"):
            path.chmod(0o755)
        work = f"""
        import os, socket
        root = {str(sums.root)!r}
        attempts = [(socket.create_connection, {listener.getsockname()!r}, 2)]
        attempts += [(os.listdir, f"{{root}}/{{name}}") for name in ("source", "results", "submission")]
        attempts += [
            (open, f"{{root}}/{{name}}")
            for name in ("source/course.seed", "source/assignments/sums/reference/solution.py",
                         "submission_metadata.json", "results/results.json", "results/stdout", "harness.py")
        ]
        attempts += [
            (open, f"{{root}}/{{name}}", "a")
            for name in ("results/results.json", "results/other", "run_autograder", "venv/pyvenv.cfg", "new")
        ]
        attempts.append((open, "/proc/{os.getpid()}/environ"))
        refused = 0
        for attempt, *arguments in attempts:
            try:
                attempt(*arguments)
                print("could", arguments)
            except PermissionError:
                refused += 1
        print("refused", refused, "of", len(attempts))
        def add(a, b):
            return a + b
        """
        results = sums.run(work, env=wall)
    assert "refused 16 of 16" in results["tests"][0]["output"], results
    assert results["score"] == 10


def test_nothing_hidden_shows_at_the_top(sums):
    work = "def add(a, b):\n    print(a, b)\n    assert a > 0, a\n    return 3"
    results = sums.run(work, submitted("2031-03-05T08:00:00-08:00"))
    assert [test["visibility"] for test in results["tests"]] == ["visible", "after_published"]
    assert "1234" not in json.dumps(results)
    assert "1234" in sums.stdout and results["stdout_visibility"] == "hidden"
    assert results["score"] == 3.6
    assert "1 day late" in results["output"] and "0.4" not in results["output"]


@pytest.mark.parametrize(
    ("own_due", "score", "due"),
    [
        ([None], 8, "2031-03-04T23:59:00-08:00"),
        (["2031-03-06T08:00:00.000000Z"], 9, "2031-03-06T00:00:00-08:00"),
        ([None, "2031-03-09T23:59:00.000000-07:00"], 10, "2031-03-09T23:59:00-07:00"),
        ([None, None, None], 10, "2031-03-20T23:59:00-07:00"),
    ],
    ids=["the assignment's", "the student's own", "a partner's", "an extension in course.yaml"],
)
def test_lateness_goes_by_the_submission_and_its_own_due_date(sums, own_due, score, due):
    results = sums.run(RIGHT, submitted("2031-03-06T09:00:00.000000-08:00", own_due=own_due))
    assert results["score"] == score
    assert results["extra_data"]["due_date"] == due
    assert results["extra_data"]["attempt"] == 7001
    assert results["extra_data"]["submitted_at"] == "2031-03-06T09:00:00-08:00"


@pytest.mark.parametrize(
    "facts", [b"", b"[]", b'{"created_at": "2031-04-01 10:00", "assignment": {"due_date": "2031-03-01T00:00:00Z"}}']
)
def test_no_penalty_comes_of_metadata_that_gives_no_sure_time(sums, facts):
    assert sums.run(RIGHT, facts)["score"] == 10


class Student:
    """Submits again and again. As on Gradescope, only the latest results come back, with nulls in them."""

    def __init__(self, platform):
        self.platform, self.history = platform, []

    def submit(self, work, at):
        number, at = 7001 + len(self.history), f"2031-03-{at}:00.000000-08:00"
        previous = [record | {"results": {}} for record in self.history[:-1]] + self.history[-1:]
        results = self.platform.run(work, submitted(at, number=number, previous=reversed(previous)))
        unset = dict.fromkeys(["score", "output", "output_format", "visibility", "leaderboard"])
        returned = unset | results | {"tests": [{"name_format": None} | test for test in results["tests"]]}
        record = {"id": number, "submission_time": at, "score": str(results["score"]), "autograder_error": False}
        self.history.append(record | {"results": returned})
        return results


def test_the_daily_limit_repeats_the_last_graded_results(sums):
    student = Student(sums)
    assert "You have 1 left" in student.submit("", "01T09:00")["output"]
    graded = student.submit(HALF, "01T12:00")
    for at in ("01T13:00", "02T08:00"):
        refused = student.submit(RIGHT, at)
        assert (refused["score"], refused["tests"]) == (4, graded["tests"])
        assert refused["output"].count("was not graded") == 1 and "2031-03-02 09:00" in refused["output"]
        assert refused["extra_data"]["attempt"] == 7002
    assert student.submit(RIGHT, "02T09:30")["score"] == 10  # those turned away did not count
    assert student.submit(HALF, "02T10:00")["extra_data"]["attempt"] == 7005


def test_the_daily_limit_counts_neither_errors_nor_later_submissions(sums):
    def earlier(hour, **more):
        return {"submission_time": f"2031-03-04T{hour}:00:00-08:00", "score": 4.0, "results": None, **more}

    errors = [earlier(11, autograder_error=True), earlier(12, results={"extra_data": {"grader_error": True}})]
    assert sums.run(RIGHT, submitted(previous=[earlier(10), *errors, earlier(23)]))["score"] == 10
    refused = sums.run(RIGHT, submitted(previous=[earlier(10), earlier("09"), *errors]))
    assert refused["score"] == 4
    assert [test["visibility"] for test in refused["tests"]] == ["after_published"]
    pending = sums.run(RIGHT, submitted(previous=[earlier(10, score=None), earlier(11, score=None)]))
    assert "activate it" in pending["output"] and "attempt" not in pending["extra_data"]


def test_class_agrees_with_what_students_saw(sums):
    late = sums.run(RIGHT, submitted("2031-03-06T09:00:00-08:00", number=6001, own_due=["2031-03-06T08:00:00Z"]))
    student = Student(sums)
    for work, at in (("", "04T09:00"), (HALF, "04T12:00"), (RIGHT, "05T08:00")):
        refused = student.submit(work, at)
    shown = {"late": (6001, "2031-03-06 17:00:00 Z", late), "refused": (7003, "2031-03-05 16:00:00 Z", refused)}
    entries = {
        f"submission_{number}": {
            ":submitters": [{":name": name, ":sid": name, ":email": f"{name}@example.edu"}],
            ":created_at": at,
            ":results": results,
        }
        for name, (number, at, results) in shown.items()
    }
    files = {f"{folder}/solution.py": RIGHT for folder in entries}
    download = sums.course.write(files | {"submission_metadata.yml": yaml.safe_dump(entries)}, "assignment_9_export")
    process = sums.course.run("class", download, "-a", "sums", "--seed", 1)
    assert process.returncode == 0, process.stderr
    for name, score in (("late", 9), ("refused", 4)):
        final = json.loads((sums.course.folder / "results" / name / "sums/results.json").read_bytes())
        assert final["score"] == shown[name][2]["score"] == score


def test_quick_tests_keep_their_points_behind_endless_ones(upload, course):
    def case(name, call):
        return f"- name: {name}\n  example: |\n    >>> {call}\n    3\n"

    tests = "".join(case(f"Endless {n}", "slow()") for n in range(6)) + case("Quick", "add(sum(range(10**5)) * 0, 3)")
    course.assignment(tests, {"reference/solution.py": RIGHT + "def slow(): return 3"}, top="limits: {time: 60}")
    results = upload(course).run(RIGHT + "def slow():\n    while True: pass", env={"TIMEOUT_SECONDS": "12"})
    assert results["score"] == 1
    assert all("Not reached" in test["output"] and test["status"] == "failed" for test in results["tests"][:6])


SUITE = """
import pytest
from solution import add

@pytest.mark.parametrize("a, b", [(1, 2), (-1, -2)])
def test_add(a, b):
    assert add(a, b) == a + b
"""


def test_a_pytest_suite_runs_there(upload, course):
    course.assignment(
        "- {name: A, points: 4, pytest: sums_test.py}", {"sums_test.py": SUITE, "reference/solution.py": RIGHT}
    )
    there = upload(course).run(HALF, env=NO_LANDLOCK if AS_ROOT else {})
    assert there["score"] == 2 and points(there) == points(course.grade(HALF).results)


FAULTY = """
import os, time
from autograder import Check, Verdict, hookimpl

class Faulty(Check):
    key = "faulty"
    def run(self, student, context):
        return student.run("fault")
    def score(self, observed, reference, context):
        if observed == "hang":
            time.sleep(120)
        if observed == "die":
            os.kill(os.getpid(), 9)
        return Verdict("passed", "é" * 200_000 if observed == "long" else {None: ""}[observed])

@hookimpl
def autograder_checks():
    return [Faulty]
"""


def test_valid_results_are_written_whatever_happens(upload, course):
    course.assignment("- {name: A, faulty: {}}", {"plugin.py": FAULTY, "reference/solution.py": "fault = None"})
    platform = upload(course)
    assert "characters cut]" in platform.run("fault = 'long'")["tests"][0]["output"]
    assert "solution.py is missing" in platform.run({"other.txt": ""})["output"]
    failures = [platform.run(f"fault = {fault!r}", env={"TIMEOUT_SECONDS": "4"}) for fault in ("raise", "die", "hang")]
    (platform.root / "source/assignments/sums/plugin.py").write_text("import not_there")
    failures.append(platform.run("fault = None"))
    (platform.root / "venv").unlink()
    failures.append(platform.run("fault = None"))
    for results in failures:
        assert "contact the course staff" in results["output"]
        assert results["extra_data"]["grader_error"] and "score" not in results


DRAWS = """
import sys
from autograder import hookimpl

@hookimpl
def autograder_generators():
    return {"pairs": lambda rng: [{"a": rng.randrange(99), "b": sys.version_info[1] * 1000 + EXTRA}]}
EXTRA = 0
"""
GENERATED = "- {name: A, cases: {generator: pairs, code: 'add(a, b)'}}"


def test_generated_data_is_frozen(upload, course):
    course.assignment(GENERATED, {"plugin.py": DRAWS, "reference/solution.py": RIGHT})
    platform = upload(course)
    (platform.root / "source/assignments/sums/plugin.py").write_text(DRAWS.replace("EXTRA = 0", "EXTRA = 1"))
    wrong = "def add(a, b): return 0"
    assert platform.run(wrong)["tests"][0]["output"] == course.grade(wrong).tests["A"]["output"]
    assert platform.run(RIGHT)["score"] == 1


def test_outside_files_and_installed_plugins_reach_the_bundle(room, homework, course, installed):
    site = course.write(
        {
            "draws/__init__.py": DRAWS,
            "draws-1.0.dist-info/METADATA": "Name: draws\nVersion: 1.0\n",
            "draws-1.0.dist-info/entry_points.txt": "[autograder]\ndraws = draws\n",
        },
        "site",
    )
    work = "from helper import add"
    course.write({"common/helper.py": RIGHT})
    course.assignment(GENERATED, {"reference/solution.py": work}, top="provided: [../../common/helper.py]")
    course.command = ["env", f"PYTHONPATH={site}", installed / "autograder"]  # and from a wheel, not a checkout
    bundle, _ = export(course, "gradescope", "sums")
    assert not [name for name in zipfile.ZipFile(bundle).namelist() if "hw9" in name]
    shutil.rmtree(course.folder / "common")
    platform = Gradescope(open_folder(room), bundle, homework[1].root / "venv")
    assert platform.run(work)["score"] == 1, platform.stdout


@pytest.mark.skipif(not AS_ROOT or not shutil.which("setpriv"), reason="needs root and setpriv")
def test_the_build_fails_where_the_wall_cannot_start(upload, course):
    course.assignment(SUMS, {"reference/solution.py": RIGHT})
    command = ["setpriv", "--bounding-set", "-setuid,-setgid,-sys_admin"]
    command += ["../venv/bin/python", "-m", "autograder.cli.gradescope", "rehearse"]
    source, env = upload(course).root / "source", os.environ | NO_LANDLOCK
    process = subprocess.run(command, cwd=source, env=env, capture_output=True, text=True)
    assert process.returncode == 1 and "cannot be confined" in process.stderr and "Traceback" not in process.stderr


def test_a_bundle_asks_for_a_packages_companions(course):
    course.assignment(SUMS, {"reference/solution.py": RIGHT}, top="packages: [pandas]")
    assert b"matplotlib" in zipfile.ZipFile(export(course, "gradescope", "sums")[0]).read("requirements.txt")


def test_a_bundle_asks_for_pytorchs_cpu_build(course):
    pytest.importorskip("torch")
    course.assignment(SUMS, {"reference/solution.py": RIGHT}, top="packages: [torch]")
    lines = zipfile.ZipFile(export(course, "gradescope", "sums")[0]).read("requirements.txt").decode().split()
    assert lines[0].endswith("/whl/cpu") and any(line.startswith("torch<=") for line in lines)


def test_the_build_fails_where_the_reference_does(upload, course):
    course.assignment(SUMS, {"reference/solution.py": RIGHT})
    source = upload(course).root / "source"
    (source / "assignments/sums/reference/solution.py").write_text("import tomllib\n" + RIGHT)  # new in 3.11
    command = ["../venv/bin/python", "-m", "autograder.cli.gradescope", "rehearse"]
    process = subprocess.run(command, cwd=source, capture_output=True, text=True)
    assert process.returncode == 1 and "tomllib" in process.stderr


@pytest.mark.parametrize(
    ("files", "top", "status", "message"),
    [
        ({"reference/solution.py": HALF}, "", 1, "q/Negative"),
        ({}, "provided: [{folder}/outside.txt]", 2, "a path that the platform will not have"),
        ({"plugin.py": "open(__file__[:-9] + '../../outside.txt')"}, "", 1, "not from a copy of the bundle"),
        ({}, "packages: [not_installed]", 2, "not_installed is allowed but not installed"),
        ({"plugin.py": "import private_library"}, "", 2, "private_library, which was not installed from a package"),
    ],
)
def test_what_would_not_work_there_is_refused(course, files, top, status, message):
    course.write({"outside.txt": "", "site/private_library.py": ""})
    course.assignment(SUMS, {"reference/solution.py": RIGHT} | files, top=top.format(folder=course.folder))
    process = course.run("export", "gradescope", "sums", "-o", "a.zip", env={"PYTHONPATH": str(course.folder / "site")})
    assert process.returncode == status and message in process.stderr, process.stderr
    assert "Traceback" not in process.stderr and not (course.folder / "a.zip").exists()


def test_advice_follows_the_limits_and_exports_do_not_nest(course):
    course.assignment(SUMS, {"reference/solution.py": RIGHT}, top="limits: {time: 400, memory: 1024}")
    for _ in range(2):
        advice = course.run("export", "gradescope", "sums", "-o", "assignments/sums/out.zip").stdout
    assert "1 CPU, 1536 MB" in advice and "20 minutes" in advice
    with zipfile.ZipFile(course.folder / "assignments/sums/out.zip") as bundle:
        assert not [name for name in bundle.namelist() if name.endswith(".zip")]
        assert bundle.read("course.seed") == (course.folder / "course.seed").read_bytes()


@needs("g++", "javac")
@pytest.mark.parametrize("wall", WALLS)
def test_built_languages_run_there(upload, course, wall):
    assignment(course, ["*"], own={"reference/sum.c": SUM["sum.c"]})
    platform = upload(course)
    for file in ("sum.cpp", "Sum.java"):
        assert platform.run({file: SUM[file]}, env=wall)["score"] == 1
    assert "at a.c, line 1" in platform.run({"a.c": "int main() { *(int *)0 = 1; }"}, env=wall)["tests"][0]["output"]
