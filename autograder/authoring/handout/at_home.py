"""Grades a student's own work on their own computer, and so without the wall."""

import argparse
import sys
from pathlib import Path

import msgspec

from ...assignment.assignment import Assignment, load
from ...course.settings import Course, CourseFile
from ...errors import GraderError, UsageError
from ...formats.files import write_atomic
from ...formats.text import printable
from ...grading.grader import Grader
from ...grading.result import Result
from ...reports.pages import has_colour, student_page, terminal
from ...reports.view import Report
from ...submission.collect import Unpacked, collect
from ...submission.identify import Identifier
from . import FOLDER, PUBLIC_SEED, Manifest


def main(home: Path) -> int:
    """`home` is the handout's FOLDER. As for the grader, the exit status is 0 whatever the score."""
    parser = argparse.ArgumentParser(description="Run the visible tests on your work.")
    parser.add_argument("work", nargs="?", type=Path, default=home.parent, help="by default, this script's folder")
    parser.add_argument("-q", "--question", help="only this question's tests")
    arguments = parser.parse_args()
    work, question = arguments.work, arguments.question
    if not work.exists():
        parser.error(f"{work} does not exist")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    manifest, status = msgspec.json.decode((home / "manifest.json").read_bytes(), type=Manifest), 0
    if question and question not in manifest.questions:
        known = ", ".join(manifest.questions) or "none"
        print(printable(f"{question} has no tests that can run at home. Those that have some: {known}."))
        return 0
    if manifest.tests:
        try:
            assignment = load(home / "tests" / manifest.assignment, PUBLIC_SEED).only(question)
            report = Report(_grade(assignment, manifest, work, question), Course(home, CourseFile()))
            print(terminal(report, colour=has_colour()))
            write_atomic(home / "report.html", student_page(report))
        except (GraderError, UsageError, OSError) as error:
            sys.exit(printable(f"The self-check failed, which says nothing of your work. Unzip it afresh.\n{error}"))
        print(f"\nReport: {home / 'report.html'}\nThis is practice, not your grade.")
        status = int(bool(report.result.errors))
    if manifest.absent and not question:
        print(printable("\n  ".join(["\nThese cannot run at home:", *manifest.absent])))
    return status


def _grade(assignment: Assignment, manifest: Manifest, work: Path, question: str | None) -> Result:
    def read() -> Unpacked:
        files, skipped = collect(work)
        ours = {"selfcheck.py", "SELFCHECK.txt", *manifest.data}
        return Unpacked({n: data for n, data in files.items() if n not in ours and FOLDER not in n.split("/")}, skipped)

    found = Identifier({}, assignment.folder).identify("self-check", work.name, read)
    with Grader(confined=False, whole_notebooks=not question) as grader:
        return grader.grade(assignment, found.submissions[assignment.folder])
