"""`export codabench`, with each bundle's two programs run in Codabench's layout."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from helpers import ROOT, Course
from services import AS_ROOT, NO_LANDLOCK, Codabench, entry, export, open_folder, python310

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="Codabench is Linux"),
    pytest.mark.xdist_group("codabench"),
]
SEED = 271828182845904523536
# What Codabench's containers lack, so that changing user is impossible.
DROPPED = "-setuid,-setgid,-chown,-kill,-dac_override,-sys_chroot,-sys_admin"
CONTAINER = [shutil.which("setpriv"), "--bounding-set", DROPPED] if AS_ROOT and shutil.which("setpriv") else []

LINE = """
title: 'Lines: "slopes" & <b>'
files: [run.py]
provided: [../../common/tools.py]
limits: {time: 2}
datasets:
  points: {generator: line}
questions:
  - id: fit
    tests:
      - name: Public
        points: 0
        competition: &fit {data: points, part: public, metrics: {error: 0.5}}
      - {name: Private, points: 10, competition: {<<: *fit, part: private}}
"""
PLUGIN = """
from autograder import Metric, hookimpl

def line(rng):
    rows = [(x, 3 * x + 0.000123) for x in (rng.randrange(10**6, 10**7) for _ in range(40))]
    return rows[:20], rows[20:]

def error(truth, predicted):
    return max(abs(a - b) for a, b in zip(truth, predicted))

@hookimpl
def autograder_generators():
    return {"line": line}

@hookimpl
def autograder_metrics():
    return {"error": Metric("Worst error", error, takes="numbers", higher_is_better=False)}
"""
FIT = """
from tools import column
def run(train, labels, test, out):
    open(out, "w").write("".join(f"{3 * x}\\n" for x in column(test)))
"""
TOOLS = "def column(path):\n    return list(map(float, open(path)))\n"
WORST = {"worst_error": 9_999_999_999, "points": 0}


@pytest.fixture(scope="module")
def room():
    folder = open_folder()
    yield folder
    shutil.rmtree(folder)


def write_lines(course):
    course.write({"common/tools.py": TOOLS})
    course.write({"spec.yaml": LINE, "plugin.py": PLUGIN, "reference/run.py": FIT}, "assignments/lines")
    return course


@pytest.fixture(scope="module")
def lines(room, tmp_path_factory):
    """A regression with a metric of its own, in which lower is better."""
    bundle, _ = export(write_lines(Course(tmp_path_factory.mktemp("lines"))), "codabench", "lines")
    return Codabench(open_folder(room), bundle)


@pytest.fixture(scope="module", params=["knn", "voted_perceptron"])
def competition(request, room, tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"))
    bundle, _ = export(course, "codabench", request.param, "--seed", SEED)
    return request.param, course, Codabench(open_folder(room), bundle)


@pytest.mark.parametrize("student", ["alice", "bob", "carol"])
def test_entries_score_as_they_do_here(competition, student):
    name, course, platform = competition
    here = course.grade(ROOT / "submissions" / student, "--seed", SEED, assignment=name).results
    public = platform.submit(entry(student, name), 0, wrapper=CONTAINER)
    final = platform.submit(entry(student, name), 1, wrapper=CONTAINER, env=NO_LANDLOCK)
    ranks = {rank["name"].lower(): pytest.approx(rank["value"], abs=1e-10) for rank in here["leaderboard"]}
    assert public == ranks | {"points": 0}
    for metric, value in here["tests"][1]["extra_data"]["metrics"].items():
        assert final[metric] == pytest.approx(value, abs=1e-10)
    assert final["points"] == here["score"]
    assert [column["key"] for column in platform.competition["leaderboards"][0]["columns"]] == list(final)


def test_ingestion_holds_no_secret(competition):
    name, _, platform = competition
    folder = ROOT / "assignments" / name
    secrets = [str(SEED).encode(), (folder / "reference/run.py").read_bytes(), (folder / "plugin.py").read_bytes()]
    for phase in (0, 1):
        task = platform.task(phase)
        inputs = platform.bundle / task["input_data"]
        assert sorted(file.name for file in inputs.iterdir()) == ["Xtest.csv", "Xtrain.csv", "Ytrain.csv", "entry.json"]
        for part in (task["ingestion_program"], task["input_data"], "starting_kit", "public_data", "pages"):
            for file in filter(lambda path: path.is_file(), (platform.bundle / part).rglob("*")):
                assert "frozen" not in file.parts and not any(secret in file.read_bytes() for secret in secrets), file
    public, final = ((platform.bundle / platform.task(n)["input_data"] / "Xtest.csv").read_text() for n in (0, 1))
    assert not set(public.split()) & set(final.split())


def test_the_bundle_follows_the_format(competition):
    _, _, platform = competition
    data = platform.competition
    public, final = data["phases"]
    named = [data["image"], data["terms"], *(page["file"] for page in data["pages"])]
    named += [public["starting_kit"] + "/run.py", public["public_data"] + "/Ytrain.csv"]
    assert data["version"] == 2 and all((platform.bundle / name).is_file() for name in named)
    assert isinstance(public["start"], str) and public["start"] < public["end"] < final["start"] < final["end"]
    assert final["auto_migrate_to_this_phase"] and final["hide_output"] and public["max_submissions_per_day"] == 5
    assert "ingestion_only_during_scoring" not in json.dumps(data, default=str)


def test_an_image_with_only_python_is_enough(lines, room):
    image = open_folder(room)
    subprocess.run([python310(image) / "python3", "-m", "venv", image / "venv"], check=True)
    platform = Codabench(image, shutil.make_archive(image / "lines", "zip", lines.bundle), image / "venv/bin")
    scores = platform.submit({"run.py": FIT}, 1, wrapper=CONTAINER)
    assert scores == {"worst_error": pytest.approx(0.000123, abs=1e-8), "points": 10}
    offline = platform.ingest({"run.py": FIT}, env={"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(image)})
    assert offline.returncode == 1 and "not your fault" in offline.stdout


def test_the_wall_is_used_where_it_can_be_proved(lines):
    secret = lines.bundle / "reference_data/final/phase.json"
    work = {"run.py": f"open({str(secret)!r})\n{FIT}"}
    assert lines.submit(work, wrapper=CONTAINER) == WORST and "PermissionError" in lines.seen
    if CONTAINER or not AS_ROOT:
        assert lines.submit({"run.py": FIT}, wrapper=CONTAINER, env=NO_LANDLOCK)["worst_error"] < 1
        assert "cannot be built" in lines.seen


@pytest.mark.parametrize(
    ("work", "message"),
    [
        ({"other.txt": ""}, "run.py is missing"),
        ({"run.py": "def run(a, b, c, d):\n    print(open(c).read())\n    raise KeyError(open(c).read())"}, "KeyError"),
        ({"run.py": "def run(a, b, c, d):\n    while True: pass"}, "Timed out"),
        ({"run.py": "def run(a, b, c, d):\n    open(d, 'w').write('nan\\n' * 10)"}, "is NaN"),
    ],
)
def test_a_failed_entry_ranks_last_and_is_told_why(lines, work, message):
    assert lines.submit(work) == WORST
    assert message in lines.page.read_text()
    rows = (lines.bundle / "input_data/public/Xtest.csv").read_text().split()
    assert not any(row in lines.seen for row in rows)


def test_what_else_an_entry_brings_has_no_effect(lines, tmp_path):
    command = f"command: touch {tmp_path}/ran"
    extras = {"metadata": command, "metadata.yaml": command, "scores.json": "{}", "tools.py": "", "msgspec.py": "1 / 0"}
    wrapped = {f"wrapper/{name}": text for name, text in (extras | {"run.py": FIT}).items()}
    assert lines.submit(extras | {"run.py": FIT}) == lines.submit(wrapped) == lines.submit({"run.py": FIT}) != WORST
    assert not (tmp_path / "ran").exists()


def test_scoring_trusts_nothing_that_ingestion_left(lines, tmp_path, page):
    def score(name, make):
        (folder := tmp_path / str(len(list(tmp_path.iterdir())))).mkdir()
        make(folder / name)
        return lines.score(folder)

    tag = json.dumps({"kind": "wrong", "message": "<img src=x onerror='document.title = 1'>"})
    for name, make in [
        ("predictions.csv", lambda path: path.symlink_to("../ref/phase.json")),
        ("failure.json", lambda path: path.write_text('{"kind": "passed", "message": ""}')),
        ("failure.json", lambda path: path.write_text(tag)),
    ]:
        scoring = score(name, make)
        assert json.loads((scoring.output / "scores.json").read_bytes()) == WORST
    page.goto((scoring.output / "detailed_results.html").as_uri())
    assert page.title() == 'Lines: "slopes" & <b>' and "<img src=x" in page.inner_text("main")
    nothing = score("scores.json", lambda path: path.write_text('{"points": 10}'))
    assert nothing.returncode == 1 and "not your fault" in nothing.stdout and not list(nothing.output.iterdir())


def test_codabenchs_limits_are_kept(course, tmp_path):
    folder = write_lines(course).folder / "assignments/lines"
    course.write(
        {"spec.yaml": LINE.replace("time: 2", "time: 400"), "plugin.py": PLUGIN.replace("Worst", "Long " * 9)}, folder
    )
    data = Codabench(tmp_path, export(course, "codabench", "lines")[0]).competition
    assert [phase["execution_time_limit"] for phase in data["phases"]] == [600, 600]
    assert max(len(column[field]) for column in data["leaderboards"][0]["columns"] for field in ("title", "key")) == 36


def test_phases_follow_the_due_date_or_the_options(course, tmp_path):
    write_lines(course).write({"course.yaml": "time_zone: America/New_York\nassignments: {lines: {due: 2099-03-04}}"})

    def phase(*options):
        return Codabench(tmp_path, export(course, "codabench", "lines", *options)[0]).competition["phases"][0]

    assert phase()["end"] == "2099-03-05 04:59:59"
    given = phase("--opens", "1 July 2031 9am", "--closes", "2031-07-08 12:00 UTC", "--daily-limit", 2)
    assert (given["start"], given["end"]) == ("2031-07-01 13:00:00", "2031-07-08 12:00:00")
    assert given["max_submissions_per_day"] == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["hw9_perceptrons"], "has none with `part: public`"),
        (["knn", "--closes", "2001-01-01 10:00Z"], "before it opens"),
        (["knn", "--closes", "2099-01-01"], "could be in any time zone"),
        (["knn", "--closes", "01/02/2099"], "year first"),
        (["knn", "-o", "knn.py"], r"must end in \.zip"),
    ],
)
def test_wrong_usage_is_refused(course, arguments, message):
    process = course.run("export", "codabench", *arguments)
    assert process.returncode == 2 and re.search(message, process.stderr), process.stderr
