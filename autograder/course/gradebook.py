"""The class as a table: a row for each student, and a column for each assignment."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ..formats.sheets import csv_file
from ..formats.text import count, number
from ..submission.identify import UNIDENTIFIED
from .roster import Person
from .summary import Summary


class Line(NamedTuple):
    student: str
    name: str
    results: dict[str, Summary]  # by assignment

    @property
    def total(self) -> float | None:
        """Of what was handed in, once all of that has its grade."""
        scores = [summary.score for summary in self.results.values() if summary.score is not None]
        return sum(scores) if scores and len(scores) == len(self.results) else None

    @property
    def strays(self) -> list[str]:
        return sorted({name for summary in self.results.values() for name in summary.strays})


class Gradebook:
    def __init__(self, people: list[Person], summaries: Iterable[Summary]) -> None:
        lines = {person.id: Line(person.id, person.name, {}) for person in people}
        self.columns: dict[str, list[Summary]] = {}
        for summary in sorted(summaries, key=lambda summary: (summary.assignment, summary.student)):
            line = lines.setdefault(summary.student, Line(summary.student, summary.name, {}))
            line.results[summary.assignment] = summary
            self.columns.setdefault(summary.assignment, []).append(summary)
        self.summaries = [summary for column in self.columns.values() for summary in column]
        self.columns.pop(UNIDENTIFIED, None)
        self.lines = [lines[student] for student in sorted(lines)]

    def notes(self, line: Line, show: Callable[[float], str] = number) -> str:
        """Why a cell is blank, and what else whoever enters the grades should know."""
        notes = []
        for name in [*self.columns, *(line.results.keys() & {UNIDENTIFIED})]:
            if summary := line.results.get(name):
                words = " ".join(_remarks(summary, show))
            else:
                words = "" if UNIDENTIFIED in line.results else "No submission."
            if (not summary or summary.missing) and line.strays:
                words += f" Look at {', '.join(line.strays)}, which fits no assignment."
            if words:
                notes.append(f"{name}: {words}" if len(self.columns) > 1 else words)
        return " ".join(notes)

    def grades_csv(self) -> bytes:
        rows = [["student", "name", *self.columns, "total", "notes"]]
        for line in self.lines:
            scores = [summary.score if (summary := line.results.get(name)) else None for name in self.columns]
            cells = ["" if score is None else number(score) for score in (*scores, line.total)]
            rows.append([line.student, line.name, *cells, " ".join(self.notes(line).split())])
        return csv_file(rows)

    def answers_csv(self) -> bytes | None:
        """Each question's answers together, so that they can be read one after another."""
        rows = [
            [summary.assignment, question, summary.student, summary.name, answer]
            for summary in self.summaries
            for question, answer in summary.written.items()
        ]
        rows.sort(key=lambda row: row[:2])
        return csv_file([["assignment", "question", "student", "name", "answer"], *rows]) if rows else None


def _remarks(summary: Summary, show: Callable[[float], str]) -> Iterator[str]:
    if summary.missing:
        yield "No submission."
    if summary.errors:
        yield f"Grader error: {summary.errors[0]}"
    elif summary.awaiting:
        yield f"{show(summary.so_far)} so far, and {show(summary.awaiting)} more awaiting staff."
    if summary.days_late:
        yield f"{count(summary.days_late, 'day')} late."
    yield from summary.remarks
    if flags := len(summary.flags) - len(summary.remarks):
        yield f"{count(flags, 'flag')} for staff."
