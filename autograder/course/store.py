"""What the output folder remembers: each result's summary, and the scores as the last whole run left them."""

import contextlib
import os
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple, TypeVar

import msgspec

from ..formats.files import digest, write_atomic
from ..grading.cache import Cache
from ..submission.identify import UNIDENTIFIED
from .output import OUTBOX, Output, folder_name
from .summary import Summary

T = TypeVar("T")


class Column(msgspec.Struct):
    """One assignment in the gradebook."""

    sources: list[str]
    scores: dict[str, float | None] = {}


class Move(NamedTuple):
    student: str
    assignment: str
    before: float | None
    after: float | None
    gone: bool = False


class Store:
    def __init__(self, cache: Cache, output: Output) -> None:
        self.cache, self.output, self._top = cache, output, str(output.folder)
        self.book = self._load("book", dict[str, Column]) or {}

    def get(self, student: str, assignment: str) -> Summary | None:
        return self._load(f"summary {assignment}/{student}", Summary)

    def unchanged(self, student: str, assignment: str, stamp: str) -> Summary | None:
        """The summary of a result that has these inputs and whose files are as they were written."""
        summary = self.get(student, assignment)
        return summary if summary and summary.stamp == stamp and summary.state == self._state(summary) else None

    def save(self, summary: Summary, files: Mapping[str, str | bytes]) -> None:
        self.output.save(summary.student, summary.assignment, files)
        summary.files = list(files)
        if "report.html" in files:
            copy = self._copy(summary.student, summary.assignment)
            os.makedirs(os.path.dirname(copy), exist_ok=True)
            write_atomic(copy, files["report.html"])
        summary.state = self._state(summary)
        self.cache.put([(f"summary {summary.assignment}/{summary.student}", msgspec.json.encode(summary))])

    def kept(
        self, graded: Collection[Summary], sources: list[str], chosen: bool, only: Collection[str]
    ) -> list[Summary]:
        """The results of earlier runs that stay in the gradebook: other assignments, and with `only` other students."""
        names = {UNIDENTIFIED, *(summary.assignment for summary in graded)}
        wanted = [
            (student, name)
            for name, column in self.book.items()
            for student in column.scores
            if (only and student not in only) or (name not in names and (chosen or column.sources != sources))
        ]
        return [summary for pair in wanted if (summary := self.get(*pair))]

    def close(self, summaries: Iterable[Summary], graded: Collection[Summary], sources: list[str]) -> list[Move]:
        """Make these the gradebook's results, and clear away those that they replace. Returns what has moved."""
        names, students = {one.assignment for one in graded}, {one.student for one in graded}
        book: dict[str, Column] = {}
        for summary in summaries:
            name = summary.assignment
            column = book.setdefault(name, Column(sources if name in names else self.book[name].sources))
            column.scores[summary.student] = summary.score
        moves = []
        for name, column in self.book.items():
            scores = book[name].scores if name in book else {}
            for student, before in column.scores.items():
                if student not in scores and (student in students or column.sources == sources):
                    self._remove(student, name)
                if name != UNIDENTIFIED and (student not in scores or scores[student] != before):
                    moves.append(Move(student, name, before, scores.get(student), student not in scores))
        for name in {*book, *self.book}:
            copies = {f"{folder_name(student)}.html" for student in book[name].scores} if name in book else set()
            _sweep(f"{self._top}/{OUTBOX}/{name}", copies)
        self.cache.put([("book", msgspec.json.encode(book))])
        return sorted(moves, key=lambda move: move[:2])

    def _load(self, key: str, kind: type[T]) -> T | None:
        try:
            return msgspec.json.decode(self.cache.get(key) or b"", type=kind)
        except msgspec.DecodeError:  # there is none, or another version of the grader wrote it
            return None

    def _copy(self, student: str, assignment: str) -> str:
        return f"{self._top}/{OUTBOX}/{assignment}/{folder_name(student)}.html"

    def _state(self, summary: Summary) -> str:
        place = f"{self._top}/{folder_name(summary.student)}/{summary.assignment}"
        paths = [self._copy(summary.student, summary.assignment), *(f"{place}/{name}" for name in summary.files)]
        try:
            return digest([repr([(facts.st_size, facts.st_mtime_ns) for facts in map(os.stat, paths)])])[:16]
        except OSError:
            return "missing"

    def _remove(self, student: str, assignment: str) -> None:
        """Only the files that a run wrote, and their folders if that leaves them empty."""
        place, summary = self.output.place(student, assignment), self.get(student, assignment)
        for name in summary.files if summary else ():
            (place / name).unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            place.rmdir()
            place.parent.rmdir()


def _sweep(folder: str, copies: set[str]) -> None:
    """A report that no longer counts must not be sent."""
    with contextlib.suppress(OSError):
        for name in set(os.listdir(folder)) - copies:
            if name.endswith((".html", ".partial")):
                os.unlink(f"{folder}/{name}")
        os.rmdir(folder)
