"""Compare a library's own tests under plain pytest and behind the wall, test by test.

    python benchmarks/suites.py UNPACKED_SOURCE MODULE TESTS [-v] [--same-process]

MODULE is the library's file or package and TESTS its test file or folder, both relative to UNPACKED_SOURCE.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

GRADE = Path(__file__).resolve().parents[1] / "grade.py"
RECORDER = """
import json
verdicts = {}
def pytest_runtest_logreport(report):
    if (report.when == "call" or not report.passed) and verdicts.get(report.nodeid) != "failed":
        verdicts[report.nodeid] = report.outcome
def pytest_sessionfinish():
    json.dump(verdicts, open("../plain.json", "w"))
"""


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, target, ignore=shutil.ignore_patterns("tests", "__pycache__"))
    else:
        shutil.copy(source, target)


def compare(module: Path, tests: Path, work: Path) -> None:
    assignment = work / "assignments/library"
    for folder in (assignment / "reference", work / "student", work / "plain"):
        copy(module, folder / module.name)
    for folder in (assignment, work / "plain"):
        copy(tests, folder / tests.name)
    file = f"{module.name}/__init__.py" if module.is_dir() else module.name
    entry = {"path": tests.name, "same_process": "--same-process" in sys.argv}
    question = {"id": "q", "tests": [{"name": "Suite", "pytest": entry}]}
    (assignment / "spec.yaml").write_text(json.dumps({"title": "Library", "files": [file], "questions": [question]}))

    (work / "recorder.py").write_text(RECORDER)
    plain = [sys.executable, "-m", "pytest", "-p", "recorder", "--rootdir=.", "--continue-on-collection-errors"]
    environment = {**os.environ, "PYTHONPATH": str(work), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    subprocess.run([*plain, tests.name], cwd=work / "plain", env=environment, capture_output=True)
    theirs = {name: said for name, said in json.loads((work / "plain.json").read_text()).items() if said != "skipped"}

    command = [sys.executable, str(GRADE), "student", "-a", "library", "--seed", "1"]
    graded = subprocess.run(command, cwd=work, capture_output=True, text=True)
    if "-v" in sys.argv:
        print(graded.stdout, graded.stderr)
    results = json.loads((work / "results/student/library/results.json").read_text())["tests"]
    ours = {test["name"].partition(": ")[2]: test for test in results}
    same = 0
    for name, said in theirs.items():
        test = ours.get(name) or ours.get(name.partition("::")[2], {})
        agrees = bool(test) and (test.get("status") == "passed") == (said == "passed")
        same += agrees
        if not agrees:
            print(f"differs: {name}")
    print(f"{module.name}: {same} of {len(theirs)} verdicts are the same ({same / len(theirs):.1%})")


if __name__ == "__main__":
    source = Path(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        compare(source / sys.argv[2], source / sys.argv[3], Path(folder))
