"""How each grader is installed and called, and where it leaves its scores."""

import json
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
# Each in a virtualenv of its own, so that none pays for another's packages.
PACKAGES = {
    "ours": [str(ROOT)],
    "gradescope-utils": ["gradescope-utils"],
    "pytest": ["pytest"],
    "check50": ["check50"],
    "otter-grader": ["otter-grader", "ipykernel"],
    "nbgrader": ["nbgrader", "ipykernel"],
}


class Grader(NamedTuple):
    one: str  # the shell command that grades the folder `{}`
    score: Callable[[Path], float]  # of that folder afterwards, where each test is one point or says what it is worth


def _total(path: Path) -> float:
    return float(sum(test.get("score") or 0 for test in json.loads(path.read_bytes())["tests"]))


def _passed(folder: Path) -> float:
    return float(re.findall(r"(\d+) passed", (folder / "out.txt").read_text())[-1])


GRADERS = {
    "ours": Grader(
        "autograder {} -a sums --seed 1 -j 2",
        lambda folder: _total(folder.parents[1] / "results" / folder.name / "sums/results.json"),
    ),
    "ours, on the pytest suite": Grader(
        "autograder {} -a suite --seed 1 -j 2",
        lambda folder: _total(folder.parents[1] / "results" / folder.name / "suite/results.json"),
    ),
    "gradescope-utils": Grader("python run_tests.py {}", lambda folder: _total(folder / "results.json")),
    "pytest": Grader("PYTHONPATH={} pytest -q -p no:cacheprovider plain > {}/out.txt", _passed),
    "check50": Grader(
        "cd {} && check50 --dev ../../checks -o json --output-file out.json",
        lambda folder: sum(test["passed"] for test in json.loads((folder / "out.json").read_bytes())["results"]),
    ),
    "otter-grader": Grader(
        "otter run -a otter/autograder.zip -o {} --no-logo {}/solution.py",
        lambda folder: _total(folder / "results.json"),
    ),
}


def install(name: str, home: Path) -> Path:
    """The `bin` folder of its virtualenv. Ours is installed anew each time; the peers are kept."""
    folder = home / name
    if name == "ours" or not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "-q", *PACKAGES[name]], check=True, capture_output=True)
        (folder / "ready").touch()
    return folder / "bin"


def version(name: str, programs: Path) -> str:
    code = f"from importlib.metadata import version; print(version({'autograder' if name == 'ours' else name!r}))"
    return subprocess.check_output([programs / "python", "-c", code], text=True).strip()
