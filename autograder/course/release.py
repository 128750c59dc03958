"""Takes in an output folder that has no store: one of release 0.1.0, or one whose store was lost.

That release kept a summary of each result in its cache, and no student's files. Where the cache lacks a summary, it is
made from `results.json`, or else from the gradebook.
"""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from ..errors import UsageError
from ..formats.sheets import amount, from_text, read_sheet
from ..formats.text import number
from ..submission.upload import KINDS, Id
from .enrolment import Enrolled
from .output import GRADEBOOK, OUTBOX, Output
from .store import Store
from .summary import Summary

Results = dict[tuple[str, str], Summary]  # by assignment and student


def migrate(store: Store, output: Output) -> None:
    with store.transaction():
        if store.fact("opened", bool, False):
            return
        cached, sources = _from_cache(output.cache)
        listed = _from_gradebook(output.folder / GRADEBOOK)
        results = listed | cached
        for summary in _from_files(output.folder, results):
            pair = summary.assignment, summary.student
            if pair not in cached or number(cached[pair].so_far) != number(summary.so_far):
                results[pair] = replace(summary, name=results[pair].name if pair in results else "")
        students, told = {}, dict[str, dict[str, float | None]]()
        for (assignment, student), summary in sorted(results.items()):
            store.save(replace(summary, basis="", stamp="", lacks_files=True))
            told.setdefault(assignment, {})[student] = summary.score
            name = listed.get((assignment, student), summary).name or summary.name
            if name or student not in students:
                students[student] = Enrolled(student, name, [_id(student)], stranger=True)
        for assignment, scores in told.items():
            store.set_fact(f"told {assignment}", scores)
        store.set_students(list(students.values()), {})
        store.set_fact("sources of 0.1.0", sources)
        store.set_fact("unread uploads", bool(results))
        store.set_fact("opened", True)


def _id(student: str) -> Id:
    """Where two students had one id, the second got its kind in front."""
    prefix, _, rest = student.partition("-")
    return next(((kind, rest) for kind in KINDS if kind == prefix and rest.isdigit()), ("any", student))


def _from_cache(path: Path) -> tuple[Results, dict[str, list[str]]]:
    """The summaries that can be read, and each assignment's sources."""
    results: Results = {}
    sources = {}
    if not path.exists():
        return {}, {}
    with contextlib.suppress(sqlite3.Error, msgspec.DecodeError), contextlib.closing(sqlite3.connect(path)) as cache:

        def get(key: str) -> bytes:
            row = cache.execute("select value from stored where key = ?", [key]).fetchone()
            return row[0] if row else b""

        for assignment, column in msgspec.json.decode(get("book")).items():
            sources[assignment] = column["sources"]
            for student in column["scores"]:
                results[assignment, student] = msgspec.json.decode(get(f"summary {assignment}/{student}"), type=Summary)
    return results, sources


def _from_gradebook(path: Path) -> Results:
    try:
        sheet = read_sheet(path, lambda cells: cells[:2] == ["student", "name"], "")
    except UsageError:
        return {}
    results = {}
    for _, (student, name, *cells) in sheet.rows:
        for assignment, cell in zip(sheet.header[2:-2], cells, strict=False):
            if (score := amount(cell)) is not None:
                summary = Summary(
                    student=from_text(student), name=from_text(name), assignment=assignment, title=assignment
                )
                results[assignment, summary.student] = replace(summary, score=float(score), so_far=float(score))
    return results


def _from_files(folder: Path, known: Results) -> Iterator[Summary]:
    """Those that `class` wrote, which alone have a copy in the outbox."""
    for path in folder.glob("*/*/results.json"):
        with contextlib.suppress(OSError, msgspec.DecodeError, LookupError, TypeError):
            summary = _summarised(msgspec.json.decode(path.read_bytes()))
            copy = folder / OUTBOX / path.parent.name / f"{path.parent.parent.name}.html"
            if copy.exists() or (summary.assignment, summary.student) in known:
                yield replace(summary, files=sorted(file.name for file in path.parent.iterdir() if file.is_file()))


def _summarised(data: dict[str, Any]) -> Summary:
    extra, tests = data["extra_data"], data["tests"]
    outcomes = {"passed": "+", "failed": "-"}
    return Summary(
        student=extra["student"],
        assignment=extra["assignment"],
        title=extra["assignment"],
        score=data.get("score") if tests and not extra["awaiting_staff"] else None,
        points=extra["max_score"],
        so_far=data.get("score", 0),
        awaiting=extra["awaiting_staff"],
        errors=extra["errors"],
        flags=extra["flags"],
        days_late=extra.get("days_late", 0),
        timed="submitted_at" in extra,
        tests="\n".join(" ".join(test["name"].split()) for test in tests),
        outcomes="".join(outcomes.get(test.get("status"), "?") for test in tests),
        written={test["name"]: test["extra_data"]["written"] for test in tests if "written" in test["extra_data"]},
    )
