"""Times autograder beside its peers, on the same work in one run: python benchmarks/run.py [ROUNDS]

Every timed run starts with no results, and counts only if it gave every student the right score.
"""

import json
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import work
from graders import GRADERS, PACKAGES, ROOT, install, version

CLASS, SAMPLE = 200, 10  # check50 is timed on the sample, and its time scaled up to the class


class Bench:
    def __init__(self, rounds: int) -> None:
        self.rounds = rounds
        self.programs = {name: install(name, ROOT / "benchmarks/.venvs") for name in PACKAGES if name != "nbgrader"}

    def time(self, name: str, command: str, folder: Path) -> float:
        os.sync()
        env = {**os.environ, "PATH": f"{self.programs[name.partition(',')[0]]}{os.pathsep}{os.environ['PATH']}"}
        start = time.perf_counter()
        subprocess.run(command, shell=True, cwd=folder, env=env, capture_output=True)
        return time.perf_counter() - start

    def grade(self, name: str, tests: int, students: int, top: str) -> float:
        with tempfile.TemporaryDirectory() as place:
            folder, grader = Path(place), GRADERS[name]
            work.write(folder, work.exercise(tests) | work.students(students, top))
            if name == "otter-grader":
                self.time(name, "cd otter && otter generate -o autograder.zip", folder)
            if students == 1:
                command = grader.one.replace("{}", "class/s0000")
            elif name == "ours":
                command = "autograder class class -a sums --seed 1 -j 2"
            else:
                shell = f"sh -c '{grader.one}'" if "&&" in grader.one else grader.one
                command = f"ls -d class/* | xargs -P2 -I{{}} {shell}"
            seconds = self.time(name, command, folder)
            for n in range(students):
                if (score := grader.score(folder / f"class/s{n:04}")) != work.expected_score(n):
                    sys.exit(f"{name} gave student {n} a score of {score}, so its time means nothing.")
            return seconds

    def compare(self, title: str, tests: int, students: dict[str, int], top: str = "") -> None:
        """The first grader is ours. They take turns, after one round to warm the machine. Prints medians."""
        rounds = range(self.rounds + 1)
        turns = [{name: self.grade(name, tests, students[name], top) for name in students} for _ in rounds]
        ours, *peers = students
        scale = {name: students[ours] / size for name, size in students.items()}
        seconds = {name: statistics.median(turn[name] for turn in turns[1:]) * scale[name] for name in students}
        for name in peers:
            ratio = seconds[name] / seconds[ours]
            print(f"| {title} | {seconds[ours]:.2f} | {name} | {seconds[name]:.2f} | {ratio:.2f}× |", flush=True)

    def homework(self) -> None:
        """With the reference cached, beside half the CPU time of the student's own processes."""
        with tempfile.TemporaryDirectory() as place:
            folder, pairs = Path(place), []
            for n in range(self.rounds + 1):
                shutil.rmtree(folder / "results/alice", ignore_errors=True)
                source = (ROOT / "submissions/alice/perceptrons.py").read_text()
                work.write(folder, {"alice/perceptrons.py": f"{source}# round {n}\n"})
                seconds = self.time("ours", "autograder alice --seed 1 -j 2", folder)
                results = json.loads((folder / "results/alice/hw9_perceptrons/results.json").read_bytes())
                if results["score"] != 100:
                    sys.exit("alice did not get full marks, so the time means nothing.")
                pairs.append((seconds, results["execution_time"] / 2))
        whole, own = map(statistics.median, zip(*pairs[1:], strict=True))
        print(f"| Homework 9 | {whole:.2f} | the student's own code | {own:.2f} | {whole - own:+.2f} s |")


def main() -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    bench = Bench(int(sys.argv[1]) if sys.argv[1:] else 5)
    versions = ", ".join(f"{name} {version(name, programs)}" for name, programs in bench.programs.items())
    print(f"Python {platform.python_version()} on {platform.machine()}, two cores; {versions}\n")
    print("| Work | Ours, s | Beside | Theirs, s | Our speed |\n|---|---|---|---|---|")
    pair = {"ours": CLASS, "gradescope-utils": CLASS}
    bench.compare(f"{CLASS} submissions, 4 tests", 4, pair)
    bench.compare(f"{CLASS} submissions, 20 tests", 20, {**pair, "check50": SAMPLE})
    bench.compare("40 that work for 0.1 s at import, 20 tests", 20, dict.fromkeys(pair, 40), work.SLOW_IMPORT)
    bench.compare("One submission, 20 tests", 20, dict.fromkeys(bench.programs, 1))
    bench.compare("The same as a pytest suite", 20, {"ours, on the pytest suite": 1, "pytest": 1})
    bench.homework()


if __name__ == "__main__":
    main()
