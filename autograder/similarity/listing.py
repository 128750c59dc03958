"""A submission's text as numbered lines, with its passages marked."""

import bisect
from collections.abc import Iterable
from typing import NamedTuple

from .code import Code

GIVEN = -1  # the mark of code that staff handed out
MAX_LINES, MAX_WIDTH = 3_000, 1_000  # that a page shows of one submission, and of one line

Span = tuple[int, int]


class Line(NamedTuple):
    file: str
    number: int
    parts: list[tuple[str, int]]  # each with its passage's number, GIVEN, or 0


class Listing:
    """`passages` are numbered from 1."""

    def __init__(self, code: Code, passages: Iterable[list[Span]]) -> None:
        marks = [(*span, number) for number, spans in enumerate(passages, 1) for span in spans]
        self._marks = sorted(marks + [(*span, GIVEN) for span in code.given])
        self._ends = [end for _, end, _ in self._marks]
        self._texts = code.texts

    def whole(self) -> list[Line]:
        return self.between(0, self._texts[-1].offset + len(self._texts[-1].text), MAX_LINES) if self._texts else []

    def between(self, start: int, end: int, most: int) -> list[Line]:
        """The lines that hold any of that stretch. If there are too many, the last has the number 0."""
        lines: list[Line] = []
        for name, text, offset, _ in self._texts:
            if start >= offset + len(text) or end <= offset:
                continue
            at = text.rfind("\n", 0, max(start - offset, 0)) + 1
            number = text.count("\n", 0, at)
            while at < min(len(text), end - offset):
                if len(lines) == most:
                    return [*lines, Line(name, 0, [])]
                stop = text.find("\n", at)
                stop = len(text) if stop < 0 else stop
                number += 1
                if start - offset - at > MAX_WIDTH // 2:  # far along a very long line
                    at = start - offset
                parts = self._parts(text[at : min(stop, at + MAX_WIDTH)], offset + at)
                lines.append(Line(name, number, parts + [("…", 0)] * (stop > at + MAX_WIDTH)))
                at = stop + 1
        return lines

    def _parts(self, line: str, start: int) -> list[tuple[str, int]]:
        parts, done = [], 0
        for at in range(bisect.bisect_right(self._ends, start), len(self._marks)):
            first, last, mark = self._marks[at]
            if first >= start + len(line):
                break
            first = max(first - start, done)
            parts += [(line[done:first], 0), (line[first : last - start], mark)]
            done = last - start
        return [part for part in (*parts, (line[done:], 0)) if part[0]]
