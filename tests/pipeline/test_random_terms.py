"""Random terms, played through the real command, end with the gradebook that a plain model of the rules gives.

Set TERMS to play more of them.
"""

import csv
import os
import random
import signal
import subprocess
import time
from fractions import Fraction

import pytest
import yaml
from classes import HALF, REPORT, RIGHT, SUMS, WRONG, table

STUDENTS = ["11", "12", "13", "14"]
CODE = {RIGHT: 10, HALF: 4, WRONG: 0}
MARK = "q/Report (out of 5)"
# Each assignment comes from the kind of source that it is named after.
COURSE = """
time_zone: UTC
roster: roster.csv
free_late_days: 1
assignments:
  gradescope: {due: 2031-03-04 23:59, penalty_per_day: 10%}
"""


class Model:
    def __init__(self):
        self.versions, self.marks, self.removed = {}, {}, set()

    def receive(self, assignment, attempts):
        for student, attempt in attempts.items():
            seen = self.versions.setdefault((assignment, student), [])
            if attempt not in seen:
                seen.append(attempt)

    def grade(self, assignment, student):
        kept = self.versions.get((assignment, student), [])
        kept = [attempt for attempt in kept if (assignment, student, attempt) not in self.removed]
        mark = self.marks.get((assignment, student))
        if mark is None or not kept:
            return mark
        number, code = kept[-1] if assignment == "folder" else max(kept)
        late = max(0, days_late(number) - 1) if assignment == "gradescope" else 0
        return (CODE[code] + mark) * (1 - Fraction(late, 10))


def days_late(number):
    return number // 12


class Term:
    def __init__(self, course, rng):
        self.course, self.rng, self.model = course, rng, Model()
        self.downloads, self.copies, self.given, self.attempts = [], [], set(), iter(range(1, 100))
        self.seconds = 0.4  # that the last run took
        for name in ("folder", "canvas", "gradescope"):
            course.assignment(SUMS + REPORT, name=name)
            for _ in range(3):
                self.prepare(name)
        roster = "id,canvas id,sid\n" + "".join(f"{one},{one}00,{one}\n" for one in STUDENTS)
        course.write({"course.yaml": COURSE, "roster.csv": roster})

    def prepare(self, assignment):
        source, files, entries = f"download{len(self.downloads)}", {}, {}
        attempts = {one: (next(self.attempts), self.rng.choice(list(CODE))) for one in self.rng.sample(STUDENTS, 3)}
        for student, (number, code) in attempts.items():
            name = {
                "folder": f"{student}/solution.py",
                "canvas": f"someone_{student}00_{9000 + number}_solution.py",
                "gradescope": f"submission_{number}/solution.py",
            }[assignment]
            files[name] = f"{code}# {number}"
            when = f"2031-03-{4 + days_late(number):02} 10:{number:02}:00 Z"
            entries[f"submission_{number}"] = {":submitters": [{":sid": student}], ":created_at": when}
        if assignment == "gradescope":
            files["submission_metadata.yml"] = yaml.dump(entries)
        self.course.write(files, source)
        self.downloads.append((source, assignment, attempts))

    def run(self, *arguments):
        """Some runs are killed, at any point, and typed again."""
        command = ["class", *arguments, "--seed", "1", "-j", "1"]
        while self.rng.random() < 0.3:
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            process = subprocess.Popen([*self.course.command, *command], cwd=self.course.folder, **quiet)
            time.sleep(self.rng.uniform(0.4, 1) * self.seconds)
            process.send_signal(signal.SIGKILL)
            process.wait()
        started = time.monotonic()
        process = self.course.run(*command)
        self.seconds = time.monotonic() - started
        assert process.returncode == 0, process.stderr

    def download(self):
        source, assignment, attempts = self.rng.choice(self.downloads)
        self.run(source, "-a", assignment)
        self.model.receive(assignment, attempts)
        self.given.add(assignment)

    def sheet(self):
        assignment = self.rng.choice(sorted(self.given))
        return assignment, self.course.folder / f"results/marks/{assignment}.csv"

    def mark(self):
        assignment, path = self.sheet()
        self.copies.append((assignment, path, path.read_bytes()))
        rows, own = table(path), self.rng.random() < 0.4
        for row in self.rng.sample(rows, 3):
            mark = self.model.marks[assignment, row["student"]] = self.rng.choice([None, *range(6)])
            row[MARK] = "" if mark is None else mark
        self.rng.shuffle(rows)
        with open(path.with_stem(f"{assignment}-{len(self.copies)}") if own else path, "w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        self.run("-a", assignment)

    def save_an_old_copy(self):
        if self.copies:
            assignment, path, data = self.rng.choice(self.copies)
            path.write_bytes(data)
            self.run("-a", assignment)

    def lose_a_sheet(self):
        assignment, path = self.sheet()
        path.unlink()
        self.run("-a", assignment)

    def remove_or_restore(self):
        assignment, student = self.rng.choice(sorted(self.model.versions))
        theirs = {(assignment, student, attempt) for attempt in self.model.versions[assignment, student]}
        restore = theirs & self.model.removed
        self.model.removed = self.model.removed - theirs if restore else self.model.removed | theirs
        self.run("-a", assignment, "--restore" if restore else "--remove", student)

    def harm_the_cache(self):
        cache = self.course.folder / "results/.cache.sqlite"
        if cache.exists() and self.rng.random() < 0.6:
            data, at = cache.read_bytes(), self.rng.randrange(cache.stat().st_size + 1)
            cache.write_bytes(data[:at] + self.rng.choice([b"", self.rng.randbytes(300) + data[at + 300 :]]))
        else:
            cache.unlink(missing_ok=True)

    def check(self):
        results = self.course.folder / "results"
        rows = table(results / "gradebook.csv")
        assert [row["student"] for row in rows] == STUDENTS
        for assignment in self.given:
            grades = {row["student"]: Fraction(cell) if (cell := row.get(assignment)) else None for row in rows}
            assert grades == {student: self.model.grade(assignment, student) for student in STUDENTS}, assignment
            sent = {path.stem for path in results.glob(f"outbox/{assignment}/*")}
            handed_in = {one for name, one in self.model.versions if name == assignment}
            assert {one for one in STUDENTS if grades[one] is not None} <= sent
            assert sent <= handed_in | {one for one in STUDENTS if grades[one] is not None}


@pytest.mark.parametrize("seed", range(int(os.environ.get("TERMS", 2))))
def test_a_random_term(course, seed):
    term = Term(course, random.Random(seed))
    steps = [term.download] * 4 + [term.mark] * 3 + [term.save_an_old_copy, term.lose_a_sheet, term.remove_or_restore]
    term.download()
    for _ in range(20):
        term.rng.choice([*steps, term.harm_the_cache, term.run])()
        term.check()
    term.run()
    term.check()
