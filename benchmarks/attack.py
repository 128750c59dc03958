"""How long `check` takes with its attack and without: python benchmarks/attack.py"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LEAP = "def is_leap(year):\n    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)\n"
SUITE = "from leap import is_leap\n\ndef test_years():\n    assert is_leap(2024)\n    assert not is_leap(2023)\n"
CHECKS = {
    "leap_example": r'example: ">>> is_leap(2024)\nTrue\n>>> is_leap(2023)\nFalse"',
    "leap_suite": "pytest: leap_test.py",
}


def write(folder: Path, check: str) -> None:
    (folder / "reference").mkdir(parents=True)
    (folder / "reference/leap.py").write_text(LEAP)
    (folder / "leap_test.py").write_text(SUITE)
    question = f"{{id: leap, tests: [{{name: Years, {check}}}]}}"
    (folder / "spec.yaml").write_text(f"title: Leap years\nfiles: [leap.py]\nquestions: [{question}]\n")


def timed(course: str, *arguments: str) -> str:
    cpu, start = sum(os.times()[2:4]), time.monotonic()
    command = [sys.executable, "-m", "autograder", "check", *arguments]
    subprocess.run(command, cwd=course, check=True, capture_output=True)
    return f"{time.monotonic() - start:.1f} s, {sum(os.times()[2:4]) - cpu:.1f} s of CPU"


def main() -> None:
    with tempfile.TemporaryDirectory() as course:
        for name, check in CHECKS.items():
            write(Path(course, "assignments", name), check)
        for name in sys.argv[1:] or [*CHECKS, "hw9_perceptrons", "knn", "voted_perceptron"]:
            print(f"{name}: {timed(course, name)}; with --no-attack {timed(course, name, '--no-attack')}", flush=True)


if __name__ == "__main__":
    main()
