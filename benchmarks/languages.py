"""Times a class in C, C++ and Java beside check50 and a shell loop: python benchmarks/languages.py [ROUNDS [VENVS]]

Every timed run starts with no results, and counts only if it gave every student the right score. "First run" also
starts without the precompiled headers and class archives, which later runs on that machine find.
"""

import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import work
from graders import ROOT, install

CLASS, TESTS, SAMPLE = 40, 10, 6  # check50 is timed on the sample, and its time scaled up to the class


class Exercise(NamedTuple):
    file: str
    source: str  # adds two numbers
    build: str
    run: str


EXERCISES = {
    "C": Exercise(
        "sum.c",
        '#include <stdio.h>\nint main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }\n',
        "gcc sum.c -o sum -lm",
        "./sum",
    ),
    "C++ with `<bits/stdc++.h>`": Exercise(
        "sum.cpp",
        "#include <bits/stdc++.h>\nusing namespace std;\n"
        'int main() { int a, b; cin >> a >> b; cout << a + b << "\\n"; }\n',
        "g++ sum.cpp -o sum",
        "./sum",
    ),
    "Java": Exercise(
        "Sum.java",
        "import java.util.*;\npublic class Sum { public static void main(String[] args) {\n"
        "Scanner in = new Scanner(System.in); int a = in.nextInt(), b = in.nextInt();\n"
        "System.out.println(a + b); } }\n",
        "javac Sum.java",
        "java Sum",
    ),
}
COMMANDS = {
    "ours": "autograder class class -a sums --seed 1 -j 2",
    "shell loop": "ls -d class/* | xargs -P2 -n1 sh loop.sh",
    "check50": "ls -d class/* | xargs -P2 -n1 sh check.sh",
}


def is_wrong(student: int) -> bool:
    """Such a student fails one test."""
    return student % 4 == 3


def course(exercise: Exercise, students: int) -> dict[str, str]:
    cases = [(f"{n} {3 * n + 1}", str(4 * n + 1)) for n in range(TESTS)]
    tests = [{"name": f"t{n}", "program": {"stdin": given, "stdout": sum_}} for n, (given, sum_) in enumerate(cases)]
    spec = {"title": "Sums", "files": [exercise.file], "questions": [{"id": "q", "tests": tests}]}
    checks = 'import check50\n@check50.check()\ndef built():\n    """built"""\n'
    checks += f'    check50.run("{exercise.build}").exit(0, 60)\n'
    files = {
        "assignments/sums/spec.yaml": json.dumps(spec),
        f"assignments/sums/reference/{exercise.file}": exercise.source,
    }
    for n, (given, sum_) in enumerate(cases):
        files |= {f"cases/{n}.in": f"{given}\n", f"cases/{n}.ans": f"{sum_}\n"}
        checks += f'@check50.check(built)\ndef t{n}():\n    """t{n}"""\n'
        checks += f'    check50.run("{exercise.run}").stdin("{given}", prompt=False)'
        checks += f'.stdout("{sum_}\\n", regex=False, timeout=30)\n'
    files |= {"checks/.cs50.yml": "check50: true\n", "checks/__init__.py": checks}
    files["check.sh"] = "cd $1 && check50 --dev ../../checks -o json --output-file out.json\nexit 0\n"
    files["loop.sh"] = (
        f"cd $1 && {exercise.build}\nfor case in ../../cases/*.in; do\n"
        f"    {exercise.run} <$case | cmp -s - ${{case%.in}}.ans && echo passed\ndone >out.txt\nexit 0\n"
    )
    for n in range(students):
        source = exercise.source.replace("a + b", "(a != 0 ? a + b : 0)") if is_wrong(n) else exercise.source
        files[f"class/s{n:04}/{exercise.file}"] = f"{source}// student {n}\n"
    return files


def score(grader: str, folder: Path, student: str) -> float:
    if grader == "ours":
        return float(json.loads((folder / f"results/{student}/sums/results.json").read_bytes())["score"])
    if grader == "check50":
        results = json.loads((folder / f"class/{student}/out.json").read_bytes())["results"]
        return sum(bool(test["passed"]) for test in results if test["name"] != "built")
    return (folder / f"class/{student}/out.txt").read_text().count("passed")


def measure(grader: str, exercise: Exercise, env: dict[str, str]) -> tuple[float, float]:
    """Seconds for the whole class: on the clock, and of the CPU."""
    students = SAMPLE if grader == "check50" else CLASS
    with tempfile.TemporaryDirectory() as place:
        work.write(Path(place), course(exercise, students))
        os.sync()
        start, before = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(COMMANDS[grader], shell=True, cwd=place, env=env, capture_output=True)
        wall, cpu = time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        for n in range(students):
            if (given := score(grader, Path(place), f"s{n:04}")) != TESTS - is_wrong(n):
                sys.exit(f"{grader} gave student {n} a score of {given}, so its time means nothing.")
    return wall * CLASS / students, cpu * CLASS / students


def compare(title: str, exercise: Exercise, rounds: int, env: dict[str, str]) -> None:
    """They take turns. Prints medians."""
    for made in Path(env["TMPDIR"]).glob("autograder.tools.*"):
        shutil.rmtree(made)
    first = measure("ours", exercise, env)[0]
    turns = [{grader: measure(grader, exercise, env) for grader in COMMANDS} for _ in range(rounds)]
    wall, cpu = ({name: statistics.median(turn[name][at] for turn in turns) for name in COMMANDS} for at in (0, 1))
    for peer in list(COMMANDS)[1:]:
        ratios = f"{wall[peer] / wall['ours']:.2f}× | {wall[peer] / first:.2f}× | {cpu[peer] / cpu['ours']:.2f}×"
        print(f"| {title} | {wall['ours']:.2f} | {first:.2f} | {peer} | {wall[peer]:.2f} | {ratios} |", flush=True)


def main() -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    rounds = int(sys.argv[1]) if sys.argv[1:] else 1
    home = Path(sys.argv[2]).resolve() if sys.argv[2:] else ROOT / "benchmarks/.venvs"
    path = os.pathsep.join([str(install("ours", home)), str(install("check50", home)), os.environ["PATH"]])
    print(f"{CLASS} submissions, {TESTS} tests, two cores\n")
    print("| Language | Ours, s | First run, s | Beside | Theirs, s | Our speed | On the first run | By CPU time |")
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as temporary:
        os.chmod(temporary, 0o755)
        for title, exercise in EXERCISES.items():
            compare(title, exercise, rounds, {**os.environ, "PATH": path, "TMPDIR": temporary})


if __name__ == "__main__":
    main()
