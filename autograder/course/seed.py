"""The course seed, from which all held-out data is drawn."""

import contextlib
import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

import yaml

from ..errors import UsageError
from ..formats.files import read_text, write_atomic
from ..formats.typed_yaml import MAX_BYTES, compose
from ..grading.result import fingerprint
from .settings import FILE as COURSE_FILE
from .settings import Course

FILE = "course.seed"


def course_seed(course: Course, notify: Callable[[str], None]) -> int:
    """Read the seed, or on the first run make one. Two staff must never grade on different data unawares."""
    path, shared, expected = (
        course.folder / FILE,
        course.folder / COURSE_FILE,
        course.settings.seed_fingerprint,
    )
    if not path.exists():
        if expected:
            raise UsageError(f"{path} is missing. Copy it from whoever first graded this course, or pass --seed.")
        with tempfile.NamedTemporaryFile("w", dir=course.folder, prefix=".seed") as draft:
            print(int.from_bytes(os.urandom(16), "big"), file=draft, flush=True)
            with contextlib.suppress(FileExistsError):  # of two first runs, one wins
                os.link(draft.name, path)
        notify(f"Made a course seed in {path}. Keep it private; staff share it with {COURSE_FILE}.")
    if not re.fullmatch(r"\d{1,100}", text := read_text(path, 1 << 20).strip()):
        raise UsageError(f"{path} should hold one whole number.")
    seed = int(text)
    if not expected:
        _record(shared, f'seed_fingerprint: "{fingerprint(seed)}"')
    elif expected != fingerprint(seed):
        raise UsageError(f"{path} is not the seed that {shared} was made with. Copy the right one from your staff.")
    return seed


def _record(path: Path, entry: str) -> None:
    """Make it the first key, so that the rest stays as staff wrote it, whatever its layout."""
    if not path.exists():
        return write_atomic(path, f"{entry}\n")
    lines, root = read_text(path, MAX_BYTES).split("\n"), compose(path)
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    if blank := [(key, value) for key, value in pairs if key.value == "seed_fingerprint"]:
        start, end = blank[0][0].start_mark, blank[0][1].end_mark
    elif pairs:
        start = end = pairs[0][0].start_mark
        entry += ", " if getattr(root, "flow_style", False) else "\n" + " " * start.column
    else:
        return write_atomic(path.resolve(), "\n".join([entry, *(line for line in lines if line.startswith("#")), ""]))
    lines[start.line : end.line + 1] = [lines[start.line][: start.column] + entry + lines[end.line][end.column :]]
    write_atomic(path.resolve(), "\n".join(lines))
