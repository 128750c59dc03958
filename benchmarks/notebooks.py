"""Times a class of notebooks beside otter and nbgrader: python benchmarks/notebooks.py [VENVS [NOTEBOOK]...]

Each NOTEBOOK is a solved one of otter's, with its tests in its metadata and its data beside it. Every run is of whole
commands, two students at a time, and starts with no results. Every student's score is checked.
"""

import json
import os
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from graders import ROOT, install

CLASS, QUESTIONS, ROUNDS = 20, 10, 3  # the peers are run once
STUDENTS = [f"s{number:02}" for number in range(CLASS)]
LIBRARIES = ["matplotlib", "pandas", "plotly", "scipy", "seaborn"]


def cell(source: str, **nbgrader: object) -> dict:
    metadata = {"nbgrader": {"schema_version": 3, "grade": False, "solution": False, "locked": False} | nbgrader}
    fields = {"execution_count": None, "outputs": [], "metadata": metadata if nbgrader else {}}
    return {"cell_type": "code", "source": source, **fields}


def notebook(cells: list[dict], **metadata: object) -> dict:
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    return {"nbformat": 4, "nbformat_minor": 4, "metadata": kernel | metadata, "cells": cells}


def for_otter() -> dict:
    cells, tests = [cell("import otter\ngrader = otter.Notebook()")], {}
    for n in range(QUESTIONS):
        cells += [cell(f"def add{n}(x):\n    return x + {n}"), cell(f'grader.check("q{n}")')]
        case = {"code": f">>> add{n}(1) == {n + 1}\nTrue", "hidden": False}
        tests[f"q{n}"] = {"name": f"q{n}", "points": 1, "suites": [{"type": "doctest", "cases": [case]}]}
    return notebook(cells, otter={"OK_FORMAT": True, "tests": tests})


def for_nbgrader() -> dict:
    cells = []
    for n in range(QUESTIONS):
        solution = f"def add{n}(x):\n    ### BEGIN SOLUTION\n    return x + {n}\n    ### END SOLUTION"
        cells.append(cell(solution, grade_id=f"add{n}", solution=True))
        cells.append(cell(f"assert add{n}(1) == {n + 1}", grade_id=f"q{n}", grade=True, points=1))
    return notebook(cells)


def save(path: Path, content: dict) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


def signed(content: dict, student: str) -> dict:
    """No two are the same, so that nothing is found in a cache."""
    return content | {"cells": [*content["cells"], cell(f"name = {student!r}")]}


def timed(programs: Path, command: str, folder: Path) -> float:
    env = {**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    start = time.perf_counter()
    subprocess.run(command, shell=True, cwd=folder, env=env, capture_output=True, check=True)
    return time.perf_counter() - start


def ours(programs: Path, source: Path, folder: Path) -> tuple[float, set[float]]:
    for student in STUDENTS:
        save(folder / "class" / student / source.name, signed(json.loads(source.read_bytes()), student))
    timed(programs, f"autograder import '{source}' --name lab", folder)
    times = []
    for _ in range(ROUNDS):
        shutil.rmtree(folder / "results", ignore_errors=True)
        times.append(timed(programs, "autograder class class -a lab --seed 1 -j 2", folder))
    results = [json.loads(path.read_bytes()) for path in folder.glob("results/**/lab/results.json")]
    assert len(results) == CLASS
    return statistics.median(times), {round(sum(test.get("score", 0) for test in one["tests"]), 2) for one in results}


def otter(programs: Path, source: Path, folder: Path) -> tuple[float, set[float]]:
    content = json.loads(source.read_bytes())
    shutil.copytree(source.parent, folder / "source", ignore=shutil.ignore_patterns("*.ipynb", "*.zip"))
    data = " ".join(f"'{path.name}'" for path in (folder / "source").iterdir())
    (folder / "source/tests").mkdir()
    for name, test in content["metadata"]["otter"]["tests"].items():
        (folder / f"source/tests/{name}.py").write_text(f"OK_FORMAT = True\ntest = {test!r}")
    timed(programs, f"otter generate -o ../autograder.zip {data}", folder / "source")
    for student in STUDENTS:
        save(folder / "class" / student / source.name, signed(content, student))
    grade = f"otter run -a autograder.zip -o class/@ --no-logo 'class/@/{source.name}'"
    seconds = timed(programs, f"ls class | xargs -P2 -I@ {grade}", folder)
    results = [json.loads((folder / "class" / student / "results.json").read_bytes()) for student in STUDENTS]
    return seconds, {round(sum(test.get("score", 0) for test in one["tests"]), 2) for one in results}


def nbgrader(programs: Path, source: Path, folder: Path) -> tuple[float, set[float]]:
    save(folder / "source/lab" / source.name, content := json.loads(source.read_bytes()))
    timed(programs, "nbgrader generate_assignment lab", folder)
    for student in STUDENTS:
        save(folder / "submitted" / student / "lab" / source.name, signed(content, student))
    seconds = timed(programs, "printf 's0*\\ns1*' | xargs -P2 -I@ nbgrader autograde lab --student @", folder)
    with sqlite3.connect(folder / "gradebook.db") as book:
        return seconds, {score for (score,) in book.execute("select sum(auto_score) from grade group by notebook_id")}


def main() -> None:
    home = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "benchmarks/.venvs"
    programs = {ours: install("ours", home), otter: install("otter-grader", home), nbgrader: install("nbgrader", home)}
    labs = [Path(name).resolve() for name in sys.argv[2:]]
    for grader in (ours, otter) if labs else ():
        subprocess.run([programs[grader] / "pip", "install", "-q", *LIBRARIES], check=True, capture_output=True)
    print("| Work | Peer | Its seconds | Ours | Our speed | Its score, ours |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as temporary:
        save(first := Path(temporary, "otter/trivial.ipynb"), for_otter())
        save(second := Path(temporary, "nbgrader/trivial.ipynb"), for_nbgrader())
        for source, peer in [(first, otter), (second, nbgrader), *((lab, otter) for lab in labs)]:
            (theirs, their_scores), (own, scores) = (
                grader(programs[grader], source, Path(tempfile.mkdtemp(dir=temporary))) for grader in (peer, ours)
            )
            assert source in labs or their_scores == scores == {QUESTIONS}
            figures = f"{theirs:.1f} | {own:.2f} | {theirs / own:.1f}x | {their_scores}, {scores}"
            print(f"| {source.name} | {peer.__name__} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
