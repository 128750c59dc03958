"""What the tests of `class` share. Every student here is invented."""

import csv
import io
import json
import tarfile
import time
import zipfile
from pathlib import Path

from hypothesis import settings

QUICK = settings(derandomize=True, database=None, deadline=None, max_examples=150)
RIGHT, HALF, WRONG = (f"def add(a, b):\n    return {body}\n" for body in ("a + b", "abs(a + b)", "None"))
SUMS = """
- {name: Small, points: 4, example: ">>> add(1, 2)\\n3"}
- {name: Negative, points: 6, example: ">>> add(-1, -2)\\n-3"}
"""
REPORT = "- {name: Report, points: 5, rubric: [{title: Clear, points: 5}]}\n"
LATE = "time_zone: America/New_York\nassignments:\n  sums:\n    due: 2031-03-04 23:59\n    penalty_per_day: 10%\n"


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(files, compression="gz"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


def hand_in(course, **students):
    return course.write({f"{name}/solution.py": code for name, code in students.items()}, "work")


def table(path, separator=","):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig")), delimiter=separator))


class Class:
    """One run of `grade.py class`."""

    def __init__(self, course, *arguments, status=0, assignment="sums", seed=1, output="results", **options):
        chosen = ["-a", assignment] if assignment else []
        process = course.run("class", *arguments, *chosen, "--seed", seed, "-o", output, **options)
        self.text, self.folder = process.stdout + process.stderr, course.folder / output
        assert process.returncode == status and "Traceback" not in self.text, self.text
        if status != 2 and (self.folder / "gradebook.csv").exists():
            self.rows = {row["student"]: row for row in table(self.folder / "gradebook.csv")}
            self.totals = {student: row["total"] for student, row in self.rows.items()}

    @property
    def ran(self):
        return int(self.text.partition("student code ran for ")[2].partition(".")[0])

    def read(self, student, name="report.html"):
        return (self.folder / student / "sums" / name).read_text(encoding="utf-8")

    def results(self, student):
        return json.loads(self.read(student, "results.json"))


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def descendants(pid):
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        try:
            children = list(map(int, listing.read_text().split()))
        except OSError:
            continue
        found += [*children, *(below for child in children for below in descendants(child))]
    return found


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False
