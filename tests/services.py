"""Gradescope's and Codabench's folder layouts, built here so that bundles can run in them for real."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import jsonschema
import pytest
import yaml
from helpers import ROOT, Course, not_strict

SCHEMA = json.loads(Path(__file__).with_name("gradescope_results.schema.json").read_text())
# As in Docker on an old kernel. Only root can then build a wall, by changing user.
NO_LANDLOCK = {"AUTOGRADER_LANDLOCK": "0", "AUTOGRADER_NAMESPACES": "0"}
AS_ROOT = sys.platform == "linux" and os.geteuid() == 0


def open_folder(parent=None):
    """A temporary folder that other users can enter, which pytest's are not."""
    folder = Path(tempfile.mkdtemp(prefix="platform-", dir=parent))
    folder.chmod(0o755)
    return folder


def python310(room):
    """The `bin` folder of a real Python 3.10 that any user can read. One in a private home is copied into `room`."""
    ask = ["python3.10", "-c", "import sys; print(sys.base_prefix)"]
    found = None
    for folder in os.get_exec_path():
        if not found and shutil.which("python3.10", path=folder):
            env = {**os.environ, "PYENV_VERSION": "3.10"}
            found = subprocess.run([f"{folder}/{ask[0]}", *ask[1:]], env=env, capture_output=True, text=True).stdout
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs python3.10 on the PATH")
    prefix = Path(found.strip())
    if not all(folder.stat().st_mode & 1 for folder in (prefix, *prefix.parents)):
        unused = shutil.ignore_patterns("test", "site-packages", "config-*", "share", "include", "*.opt-?.pyc", "*.a")
        prefix = shutil.copytree(prefix, room / "python310", symlinks=True, ignore=unused)
    (room / "bin").mkdir()
    (room / "bin/python3").symlink_to(prefix / "bin/python3.10")
    return room / "bin"


def export(course, platform, assignment, *options):
    """The path of the zip, and what the command printed."""
    bundle = course.folder / f"{Path(assignment).name}-{platform}.zip"
    process = course.run("export", platform, assignment, "-o", bundle, "--seed", 1, *options)
    assert process.returncode == 0, process.stderr
    return bundle, process.stdout


def unpack(archive, folder):
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(folder)
    return folder


def put_work(work, folder):
    """As both platforms do it: a folder's files, a zip's contents, or a dict of files."""
    if isinstance(work, dict):
        folder.mkdir()
        Course(folder).write(work)
    elif work.is_dir():
        shutil.copytree(work, folder)
    else:
        unpack(work, folder)


class Gradescope:
    """A stand-in for /autograder, and for what Gradescope's harness does there."""

    def __init__(self, root, bundle, venv=None):
        self.root = root
        unpack(bundle, root / "source")
        shutil.copy(root / "source/run_autograder", root)
        (root / "run_autograder").chmod(0o755)
        if venv:
            (root / "venv").symlink_to(venv)

    def setup(self, python_bin):
        env = {**os.environ, "PATH": f"{python_bin}{os.pathsep}{os.environ['PATH']}"}
        env.pop("PYTHON", None)
        return subprocess.run(["bash", self.root / "source/setup.sh"], cwd="/", env=env, capture_output=True, text=True)

    def run(self, work, metadata=None, env=None):
        for name in ("submission", "results"):
            shutil.rmtree(self.root / name, ignore_errors=True)
        (self.root / "results").mkdir()
        put_work({"solution.py": work} if isinstance(work, str) else work, self.root / "submission")
        facts = self.root / "submission_metadata.json"
        facts.unlink(missing_ok=True)
        facts.write_bytes(metadata if isinstance(metadata, bytes) else json.dumps(metadata or submitted()).encode())
        env = {"PATH": os.defpath, "TIMEOUT_SECONDS": "600", **blas_settings(), **(env or {})}
        with open(self.root / "results/stdout", "w") as log:
            subprocess.run(["./run_autograder"], cwd=self.root, env=env, stdout=log, stderr=log, timeout=300)
        self.stdout = (self.root / "results/stdout").read_text()
        results = json.loads((self.root / "results/results.json").read_bytes(), parse_constant=not_strict)
        jsonschema.validate(results, SCHEMA)
        return results


class Codabench:
    """What Codabench's compute worker does with a bundle. Each step gets a folder with its container's mounts."""

    def __init__(self, folder, bundle, python_bin=Path(sys.executable).parent):
        self.folder, self.bundle, self.python_bin = folder, unpack(bundle, folder / "bundle"), python_bin
        self.competition = yaml.safe_load((self.bundle / "competition.yaml").read_bytes())

    def task(self, phase):
        (index,) = self.competition["phases"][phase]["tasks"]
        return next(task for task in self.competition["tasks"] if task["index"] == index)

    def ingest(self, work, phase=0, **options):
        app, task = open_folder(self.folder), self.task(phase)
        shutil.copytree(self.bundle / task["input_data"], app / "input_data")
        put_work(work, app / "ingested_program")
        return self._step(app, task["ingestion_program"], "input_data", **options)

    def score(self, predictions, phase=0, **options):
        app, task = open_folder(self.folder), self.task(phase)
        shutil.copytree(self.bundle / task["reference_data"], app / "input/ref")
        shutil.copytree(predictions, app / "input/res", symlinks=True)
        return self._step(app, task["scoring_program"], "input", **options)

    def submit(self, work, phase=0, **options):
        """The scores. `self.seen` is then all that a participant can see or download."""
        ingestion = self.ingest(work, phase, **options)
        assert ingestion.returncode == 0, ingestion.stdout
        scoring = self.score(ingestion.output, phase, **options)
        assert scoring.returncode == 0, scoring.stdout
        self.page = scoring.output / "detailed_results.html"
        self.seen = ingestion.stdout + scoring.stdout
        self.seen += "".join(file.read_text() for step in (ingestion, scoring) for file in step.output.iterdir())
        return json.loads((scoring.output / "scores.json").read_bytes(), parse_constant=not_strict)

    def _step(self, app, program, inputs, env=None, wrapper=()):
        (app / "program").symlink_to(self.bundle / program)
        (app / "output").mkdir()
        command = yaml.safe_load((app / "program/metadata.yaml").read_bytes())["command"]
        places = {"input": inputs, "output": "output", "program": "program", "submission_program": "ingested_program"}
        for name, place in places.items():
            command = command.replace(f"${name}", str(app / place))
        env = {**os.environ, "PATH": f"{self.python_bin}{os.pathsep}{os.defpath}", **(env or {})}
        process = subprocess.run(
            [*wrapper, *command.split()],
            cwd=app / "program",
            env=env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        process.output = app / "output"
        return process


def entry(student, assignment):
    """A sample's entry for a competition: a folder or a zip."""
    (found,) = (ROOT / "submissions" / student).glob(f"{assignment}*")
    return found


def blas_settings():
    """Some processors need these for numpy to compute rightly."""
    return {name: value for name, value in os.environ.items() if name.startswith("OPENBLAS_")}


def submitted(at="2031-03-04T21:15:09.123456-08:00", *, number=7001, own_due=(None,), previous=()):
    """A `submission_metadata.json`, with one user for each of `own_due`."""
    dates = {"release_date": "2031-02-01T00:00:00.000000-08:00", "due_date": "2031-03-04T23:59:00.000000-08:00"}
    users = [
        {"id": 50 + n, "name": f"Student {n}", "email": f"student{n}@example.edu", "sid": f"0041{n}"}
        | ({"assignment": {**dates, "due_date": due, "late_due_date": None}} if due else {})
        for n, due in enumerate(own_due)
    ]
    return {
        "id": number,
        "created_at": at,
        "assignment_id": None,
        "submission_method": "upload",
        "assignment": {**dates, "id": 9, "title": "Sums", "late_due_date": None, "total_points": "10.0"},
        "users": users,
        "previous_submissions": list(previous),
    }


def points(results):
    """Each test's result, to compare between two places of grading."""
    fields = ("number", "name", "score", "max_score", "status", "visibility", "tags")
    return [[*map(test.get, fields), test["extra_data"].get("mistake")] for test in results["tests"]]
