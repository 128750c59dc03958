"""Markers' comments on a criterion, a line or a test, and how a student is given them."""

from fractions import Fraction

import msgspec

from ..formats.text import number
from ..grading.result import Comment, MarkedPart


class Note(msgspec.Struct, kw_only=True, frozen=True, omit_defaults=True):
    """The value of a `note` cell. Its deduction is already in the part's mark."""

    text: str
    part: str = ""  # a criterion's title; or, for a test that its code settled, the name of its result
    deduction: str = "0"  # a share of the part's points, as a mark is
    file: str = ""
    line: int = 0
    quote: str = ""  # that line, which later work may no longer have

    @classmethod
    def of(cls, value: str) -> "Note":
        return msgspec.json.decode(value, type=cls)

    @property
    def value(self) -> str:
        return msgspec.json.encode(self).decode()

    @property
    def share(self) -> Fraction:
        return Fraction(self.deduction)


def left_by(notes: list[Note]) -> Fraction:
    """The share of a part's points that its comments leave."""
    return max(Fraction(), 1 - sum((note.share for note in notes), Fraction()))


def marked_part(title: str, share: Fraction | None, most: Fraction, notes: list[Note]) -> MarkedPart:
    """Deductions are given only where they explain the mark, which staff may have typed over."""
    explain = share == left_by(notes)
    comments = [
        Comment(note.text, note.share * most if explain else Fraction(), note.file, note.line, note.quote)
        for note in notes
    ]
    return MarkedPart(title, None if share is None else share * most, most, comments)


def in_words(parts: list[MarkedPart]) -> str:
    """What is added to a test's message, for outputs that have only text."""
    lines = []
    for part in parts:
        if part.title:
            mark = "" if part.earned is None else f": {number(part.earned)} of {number(part.points)}"
            lines.append(f"• {part.title}{mark}")
        else:
            lines.append("")
        for comment in part.comments:
            place = f"{comment.file}, line {comment.line}: " if comment.file else ""
            cost = f" (-{number(comment.deduction)})" if comment.deduction else ""
            lines.append(f"{'  ' if part.title else ''}{place}{comment.text}{cost}")
    return "".join(f"\n{line}" for line in lines)
