"""Times `similar` beside compare50 on a generated class with disguised copies in it, pages included.

python benchmarks/similarity.py [--files 1000] [--runs 2] [--peers DIR]
"""

import argparse
import csv
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LINES, COPIES = 150, 10
NAMES = ["total", "count", "items", "best", "row", "key", "value", "left", "right", "seen", "result", "size"]
EXPRESSIONS = ["E + E", "E * E", "E - E", "N[E]", "len(N)", "max(E, E)", "N.get(E, K)", "[E for N in N]", "(E) % K"]
SIMPLE = ["N = E", "N += E", "N.append(E)", "N[N] = E", "N, N = E, E", "print(E)"]
HEADS = ["if E > E:", "for N in range(E):", "for N in N:", "while N < E:", "if N not in N:"]


def fill(form: str, rng: random.Random, depth: int = 0) -> str:
    """N is a name, K a number and E an expression."""

    def part(found: re.Match[str]) -> str:
        if found[0] == "N":
            return rng.choice(NAMES)
        if found[0] == "K":
            return str(rng.randrange(10))
        return fill(rng.choice(EXPRESSIONS if rng.random() < 0.6 - 0.3 * depth else "NNK"), rng, depth + 1)

    return re.sub("[NKE]", part, form)


def function(name: str, rng: random.Random) -> str:
    """Fifteen lines."""
    lines = [f"def {name}({', '.join(rng.sample(NAMES, 3))}):"]
    for _ in range(4):
        lines += ["    " + fill(rng.choice(forms), rng) for forms in (SIMPLE, HEADS)]
        lines.append("        " + fill(rng.choice(SIMPLE), rng))
    return "\n".join([*lines, fill("    return E", rng), "", ""])


def generate(folder: Path, files: int) -> set[frozenset[str]]:
    """A third of each file's functions come from a few common ways to write them. Returns the planted pairs."""
    rng, steps = random.Random(1), range(LINES // 15)
    common = [[function(f"step_{step}", rng) for _ in range(20)] for step in steps]
    work = {}
    for number in range(files - COPIES):
        work[f"s{number}"] = [function(f"step_{at}", rng) if at % 3 != 1 else rng.choice(common[at]) for at in steps]
    planted = set()
    for number, original in enumerate(rng.sample(sorted(work), COPIES)):
        renamed = [re.sub(rf"\b({'|'.join(NAMES)})\b", r"my_\1", text) for text in work[original]]
        work[f"copy{number}"] = rng.sample(renamed, len(renamed))
        planted.add(frozenset([original, f"copy{number}"]))
    for student, functions in work.items():
        (folder / student).mkdir(parents=True)
        (folder / student / "solution.py").write_text("".join(functions))
    return planted


def measure(command: list[str | Path], folder: Path) -> tuple[float, float, float]:
    """Seconds by the clock, seconds of CPU, and the MB of its largest process."""
    shutil.rmtree(folder / "out", ignore_errors=True)
    start = time.perf_counter()
    environment = {**os.environ, "PYTHONHASHSEED": "50"}  # as compare50's own launcher sets it
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, cwd=folder, env=environment, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[:3]} failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def compare50(peers: Path) -> Path:
    python = peers / "compare50/bin/python"
    if not (peers / "compare50/bin/compare50").exists():
        subprocess.run([sys.executable, "-m", "venv", peers / "compare50"], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "compare50"], check=True)
    return python


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=2)
    parser.add_argument("--peers", type=Path, help="A folder in which to keep compare50's virtualenv")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        planted = generate(folder / "class", options.files)
        entries = sorted(f"class/{path.name}" for path in (folder / "class").iterdir())
        peer = compare50((options.peers or folder).absolute())
        commands = {
            "compare50, 50 pages": [peer, "-m", "compare50", *entries, "-o", "out"],
            "similar, 100 pages": [sys.executable, ROOT / "grade.py", "similar", "class", "-o", "out"],
        }
        print(f"{options.files:,} files of {LINES} lines; the fastest of {options.runs} runs")
        for title, command in commands.items():
            wall, cpu, memory = min(measure(command, folder) for _ in range(options.runs))
            print(f"{title:20} {wall:6.1f} s {cpu:6.1f} s of CPU {memory:5.0f} MB", flush=True)
        with (folder / "out/pairs.csv").open() as file:
            first = {frozenset([row["a"], row["b"]]) for row in list(csv.DictReader(file))[:COPIES]}
        print(f"{len(first & planted)} of similar's first {COPIES} pairs are the planted ones")


if __name__ == "__main__":
    main()
