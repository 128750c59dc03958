"""Times every command on an input and on one ten times its size: python benchmarks/scale.py

Each time is the median of three whole-process runs. A run counts only if it succeeds and prints what it should.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import work
from graders import ROOT, install

Files = dict[str, str]
GRADE = "sam -a big --seed 1"
ENTRY = """def run(features, labels, queries, out):
    with open(out, "w") as file:
        file.writelines(f"{int(line.split(',')[0]) % 5}\\n" for line in open(queries))
"""


def assignment(tests: list[object], source: str, files: Files | None = None, **keys: object) -> Files:
    spec = {"title": "Big", "files": ["solution.py"], **keys, "questions": [{"id": "q", "tests": tests}]}
    own = {"spec.yaml": json.dumps(spec), "reference/solution.py": source, "starter/solution.py": "", **(files or {})}
    return {f"assignments/big/{name}": text for name, text in own.items()} | {"sam/solution.py": f"{source}\n# Sam"}


def examples(size: int) -> Files:
    return assignment([{"name": f"t{n}", "example": f">>> f(-{n})\n{n}"} for n in range(size)], "f = abs")


def numbers(size: int) -> Files:
    test = {"name": "t", "cases": {"code": "f(n)", "inputs": [{"n": size}]}}
    return assignment([test], "def f(n): return [i / 3 for i in range(n)]")


def predictions(size: int) -> Files:
    test = {"name": "t", "competition": {"data": "d", "part": "all", "metrics": {"accuracy": 0.9, "macro_f1": 0.9}}}
    rows = "".join(f"{n},{n / 7:.4f},{n % 5}\n" for n in range(size))
    train = "".join(f"{n},{n + 0.5},{n}\n" for n in range(5))
    data = {"d": {"train": "train.csv", "test": "test.csv"}}
    return assignment([test], ENTRY, {"train.csv": train, "test.csv": rows}, datasets=data)


def contest(size: int) -> Files:
    files = predictions(size)
    spec = json.loads(files["assignments/big/spec.yaml"])
    (test,) = spec["questions"][0]["tests"]
    parts = [{"name": part, "competition": test["competition"] | {"part": part}} for part in ("public", "private")]
    spec["questions"][0]["tests"] = [parts[0], parts[1] | {"visibility": "after_published"}]
    return files | {"assignments/big/spec.yaml": json.dumps(spec)}


def suite(size: int) -> Files:
    tests = "from solution import f\n" + "".join(f"def test_{n}(): assert f(-{n}) == {n}\n" for n in range(size))
    return assignment([{"name": "t", "pytest": "big_test.py"}], "def f(n): return abs(n)", {"big_test.py": tests})


def students(size: int) -> Files:
    return work.exercise(4) | work.students(size)


CLASS = "class class -a sums --seed 1"
# What is timed, the smaller size, its files, the command, words that it must print, and whether results are kept.
ROWS: list[tuple[str, int, Callable[[int], Files], str, str, bool]] = [
    ("Grade: tests", 50, examples, GRADE, "Score: {size}/{size}", False),
    ("Grade: tests of a pytest suite", 50, suite, GRADE, "Score: 1/1", False),
    ("Grade: predictions", 10_000, predictions, GRADE, "Score: 1/1", False),
    ("Grade: numbers in a returned list", 100_000, numbers, GRADE, "Score: 1/1", False),
    ("`class`: submissions", 200, students, CLASS, "{size:,} grades, mean 19 ", False),
    ("`class` again, with its page and gradebook", 200, students, CLASS, "ran for 0.", True),
    ("`check`: tests", 50, examples, "check big", "passes the check", False),
    ("`list`: tests", 50, examples, "list", "{size}", False),
    ("`new`, beside tests", 50, examples, "new fresh", "fresh", False),
    ("`export handout`: tests", 50, examples, "export handout big -o out.zip", "out.zip", False),
    ("`export gradescope`: tests", 50, examples, "export gradescope big --seed 1 -o out.zip", "out.zip", False),
    ("`export codabench`: test rows", 10_000, contest, "export codabench big --seed 1 -o out.zip", "out.zip", False),
]


def timed(program: Path, files: Files, command: str, words: str, keep: bool) -> float:
    with tempfile.TemporaryDirectory() as place:
        folder, times = Path(place), []
        work.write(folder, files)
        for _ in range(3 + keep):
            start = time.perf_counter()
            run = subprocess.run([program, *command.split()], cwd=folder, capture_output=True, text=True)
            times.append(time.perf_counter() - start)
            for made in () if keep else ("results", "assignments/fresh"):
                shutil.rmtree(folder / made, ignore_errors=True)
            if run.returncode or (words not in run.stdout + run.stderr and len(times) > keep):
                sys.exit(f"`{command}` went wrong:\n{run.stdout}{run.stderr}")
        return statistics.median(times[-3:])


def main() -> None:
    program = install("ours", ROOT / "benchmarks/.venvs") / "autograder"
    print("| Work | Size | Seconds | Ten times the size, s |\n|---|---|---|---|")
    for title, small, files, command, words, keep in ROWS:
        times = [timed(program, files(size), command, words.format(size=size), keep) for size in (small, 10 * small)]
        print(f"| {title} | {small:,} | {times[0]:.2f} | {times[1]:.2f} |", flush=True)


if __name__ == "__main__":
    main()
