"""The output folder: `DIR/<student>/<assignment>/`, with the store and the cache beside them."""

import functools
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path

from ..errors import UsageError
from ..formats.files import OUTPUT_MARK, digest, write_atomic
from ..grading.result import fingerprint

# What `class` and `similar` write beside the students' folders.
STORE, GRADEBOOK, PAGE, MARKS, OUTBOX, ANSWERS, UPLOAD, SIMILAR, PAIRS = OURS = (
    "store.sqlite",
    "gradebook.csv",
    "class.html",
    "marks",
    "outbox",
    "answers.csv",
    "upload",
    "similar",
    "pairs.csv",
)
_LEFT_OVER = re.compile(r"submitted-.*|\..*\.partial")


@functools.cache
def folder_name(student: str) -> str:
    """A student's id as the name of a folder. Ids that differ never share one."""
    safe = re.sub(r'^\.|[\\/:*?"<>|\x00-\x1f\x7f\ud800-\udfff]|[. ]$', "_", student)[:60]
    safe = safe.encode(encoding := sys.getfilesystemencoding(), "replace")[:200].decode(encoding, "ignore")
    safe = safe.replace("?", "_")
    return safe if safe == student and student.lower() not in ("", *OURS) else f"{safe}-{digest([student])[:8]}"


def similar_page(assignment: str) -> str:
    """Its path in the output folder."""
    return f"{SIMILAR}/{assignment}/index.html"


class Output:
    def __init__(self, folder: Path, seed: int) -> None:
        self.folder, self.cache = folder, folder / ".cache.sqlite"
        mark = folder / OUTPUT_MARK
        try:
            folder.mkdir(0o770, parents=True, exist_ok=True)  # it holds answers, so it is not for all users
            if not mark.exists():
                write_atomic(mark, fingerprint(seed))
            elif mark.read_text().strip() != fingerprint(seed):
                raise UsageError(f"{folder} was graded with another seed. Use that seed, or another folder with -o.")
        except OSError as error:
            raise UsageError(f"Results cannot be written to {folder}: {error.strerror}.") from None

    def place(self, student: str, assignment: str) -> Path:
        return self.folder / folder_name(student) / assignment

    def save(self, student: str, assignment: str, files: Mapping[str, str | bytes]) -> None:
        place = os.path.join(self.folder, folder_name(student), assignment)
        try:
            try:
                os.makedirs(place)
            except FileExistsError:
                for name in os.listdir(place):  # an earlier attempt's files, and those of a run that was killed
                    if name not in files and _LEFT_OVER.fullmatch(name):
                        os.unlink(os.path.join(place, name))
            for name in sorted(files, key=lambda name: name == "results.json"):  # once it is there, so is the rest
                write_atomic(os.path.join(place, name), files[name])
        except OSError as error:
            raise UsageError(f"Results cannot be written to {place}: {error.strerror}.") from None
