"""An assignment as the zip that Gradescope takes."""

from typing import Any

import msgspec

from ...authoring.bundle import grader_files, run_from_copy
from ...course.seed import FILE as SEED_FILE
from ...course.settings import FILE as COURSE_FILE
from ...course.settings import Course
from ...formats.files import Files, read_folder, under
from ...languages.python.packages import companions
from ...reports.render import environment, render
from ..needs import imported, pip_options, plugin_files, requirements
from ..snapshot import Snapshot
from .run import SETTINGS, UNGRADED, BundleFile

# Gradescope's image may have no time zones of its own.
GRADER_NEEDS: tuple[str, ...] = (
    "click",
    "jinja2",
    "msgspec",
    "numpy",
    "packaging",
    "pluggy",
    "pytest",
    "tzdata",
    "yaml",
)
GRADER_NEEDS += ("IPython", "markdown_it", "nbformat", "pygments")  # a notebook may be handed in for any Python file


def pack(snapshot: Snapshot, course: Course, daily_limit: int | None) -> Files:
    assignment, plugins = snapshot.assignment, plugin_files()
    packages = tuple(assignment.spec.packages)
    needs = requirements({*GRADER_NEEDS, *packages, *companions(packages), *imported(snapshot.files | plugins)})
    lines = [*pip_options(needs.values()), *sorted(set(needs.values()))]
    words: Any = environment(course.folder).get_template("feedback.txt").module
    fallback = {
        "output": words.grader_error().strip(),
        "stdout_visibility": "hidden",
        "tests": [UNGRADED],
        "extra_data": {"grader_error": True, "errors": ["The grader died or hung. Its output says more."]},
    }
    files = plugins | grader_files() | snapshot.files | under("templates", read_folder(course.folder / "templates"))
    policies = course.folder / COURSE_FILE
    files[COURSE_FILE] = policies.read_bytes() if policies.exists() else b"assignments: {}\n"
    names = {"settings": SETTINGS, "fallback": fallback, "tools": assignment.tools}
    names["packages"] = assignment.spec.system_packages
    for script in ("setup.sh", "run_autograder"):
        files[script] = render(course.folder, f"gradescope/{script}", **names).encode()
    return files | {
        SEED_FILE: f"{assignment.seed}\n".encode(),
        SETTINGS: msgspec.json.encode(BundleFile(snapshot.place, daily_limit)),
        "requirements.txt": "".join(f"{line}\n" for line in lines).encode(),
    }


def grade_from_copy(files: Files) -> None:
    """Grade the reference from a copy of the bundle, which shows whether anything was left behind."""
    run_from_copy(files, "-m", "autograder.cli.gradescope", "rehearse", "--own-code")
