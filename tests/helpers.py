import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

from autograder.course.output import folder_name

ROOT = Path(__file__).resolve().parents[1]
GRADE = [sys.executable, str(ROOT / "grade.py")]


class Graded:
    """What one run of `grade.py SUBMISSION` printed and wrote."""

    def __init__(self, process, folder):
        self.status, self.text, self.folder = process.returncode, process.stdout + process.stderr, folder
        assert (folder / "results.json").exists(), self.text
        self.results = json.loads(self.read("results.json"), parse_constant=not_strict)
        self.score = self.results.get("score")
        self.tests = {test["name"].partition(": ")[2]: test for test in self.results["tests"]}
        self.outcomes = {name: test["extra_data"]["outcome"] for name, test in self.tests.items()}

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")


def not_strict(constant):
    raise AssertionError(f"{constant} is not JSON")


class Course:
    """A folder to write assignments and submissions in, and to run commands from."""

    def __init__(self, folder, command=GRADE):
        self.folder, self.command = folder, command

    def write(self, files, under=""):
        for name, content in files.items():
            path = self.folder / under / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        return self.folder / under

    def assignment(self, tests, files=None, top="", name="sums"):
        """An assignment of `solution.py` with one question. `tests` and `top` are YAML."""
        spec = (
            f"title: Sums\nfiles: [solution.py]\n{textwrap.dedent(top)}\nquestions:\n  - id: q\n    tests:\n"
            + textwrap.indent(textwrap.dedent(tests), " " * 6)
        )
        return self.write({"spec.yaml": spec, **(files or {})}, f"assignments/{name}")

    def run(self, *arguments, env=None, **options):
        return subprocess.run(
            [*self.command, *map(str, arguments)],
            cwd=self.folder,
            env={**os.environ, **(env or {})},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=300,
            **options,
        )

    def grade(self, work, *arguments, assignment="sums", student="sam", **options):
        """Grade the text of `solution.py`, a dict of files, or a path."""
        if not isinstance(work, Path):
            work = self.write(work if isinstance(work, dict) else {"solution.py": work}, f"work/{student}")
        process = self.run(work, "-a", assignment, "--seed", 1, *arguments, **options)
        return Graded(
            process, self.folder / "results" / folder_name(work.name.removesuffix(".zip")) / Path(assignment).name
        )


def notebook(*cells, **metadata):
    """A notebook's bytes. A cell is its code, or a dict of its fields."""
    plain = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    full = [plain | (cell if isinstance(cell, dict) else {"source": cell}) for cell in cells]
    full = [cell | {"source": textwrap.dedent(cell["source"]).strip("\n")} for cell in full]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": full}).encode()
