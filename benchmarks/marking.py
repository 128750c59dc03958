"""Times the marking app in Chromium on a large class that is half marked: from a key press to the next student.

python benchmarks/marking.py [--students 1000] [--presses 30] [--keep DIR]
"""

import argparse
import csv
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]
GRADE = [sys.executable, str(ROOT / "grade.py")]
SPEC = """\
title: Sums
files: [solution.py]
questions:
  - id: q
    tests:
      - {name: Negative, points: 5, example: ">>> add(-1, -2)\\n-3"}
      - name: Style
        points: 6
        rubric: [{title: Names, points: 2}, {title: Layout, points: 2}, {title: Comments, points: 2}]
"""
HELPER = 'def helper{0}(rows):\n    """Adds them up."""\n    total = {1}  # so far\n    return total + sum(rows)\n\n'
# Resolves once the frame after the one that holds the new student has begun.
PRESS = """key => new Promise(resolve => {
  const start = performance.now();
  new MutationObserver((_, watch) => {
    watch.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  }).observe(document.body, {childList: true});
  document.dispatchEvent(new KeyboardEvent("keydown", {key}));
})"""


def make(folder: Path, students: int) -> None:
    """Each student has 150 lines of their own."""
    (folder / "assignments/sums").mkdir(parents=True)
    (folder / "assignments/sums/spec.yaml").write_text(SPEC)
    for number in range(students):
        (place := folder / f"work/s{number:04}").mkdir(parents=True)
        add = f"def add(a, b):\n    return {'a + b' if number % 3 else 'abs(a + b)'}\n"
        (place / "solution.py").write_text("".join(HELPER.format(at, number) for at in range(30)) + add)
    (folder / "results/marks").mkdir(parents=True)
    with open(folder / "results/marks/sums.csv", "w", newline="") as sheet:
        rows = [[f"s{number:04}", 2, 1, 1.5, "Well done."] for number in range(0, students, 2)]
        header = ["student", "q/Style: Names", "q/Style: Layout", "q/Style: Comments", "q/Style comment"]
        csv.writer(sheet).writerows([header, *rows])
    subprocess.run([*GRADE, "class", "work", "-a", "sums", "--seed", "1"], cwd=folder, check=True, capture_output=True)


def cpu(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) * 1000 / os.sysconf("SC_CLK_TCK")


def measure(link: str, pid: int, presses: int) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{link}a/sums/next")
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def both() -> tuple[float, float]:
            metrics = {one["name"]: one["value"] for one in tools.send("Performance.getMetrics")["metrics"]}
            return cpu(pid), 1000 * metrics["TaskDuration"]

        for key in ("ArrowRight", "Enter"):
            times, server, browser = [], 0.0, 0.0
            for _ in range(presses):
                time.sleep(0.6)  # a marker reads meanwhile
                before = both()
                times.append(page.evaluate(PRESS, key))
                after = both()
                server, browser = server + after[0] - before[0], browser + after[1] - before[1]
            print(f"{key:12} median {statistics.median(times):.0f} ms, slowest {max(times):.0f};", end=" ")
            print(f"mean CPU {server / presses:.0f} in the server, {browser / presses:.0f} in the page")
    for path in ("", "groups", "markers", "history"):
        before, start = cpu(pid), time.perf_counter()
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{link}a/sums/{path}").read()
        took = 1000 * (time.perf_counter() - start)
        print(f"/{path:11} first load {took:.0f} ms; server CPU {cpu(pid) - before:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--presses", type=int, default=20)
    parser.add_argument("--keep", type=Path, help="A folder in which the class is kept for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        if not (folder / "results").exists():
            make(folder, options.students)
        command = [*GRADE, "mark", "--port", "0", "--no-browser"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                measure(server.stdout.readline().split()[-1].decode(), server.pid, options.presses)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
