"""A sheet's columns: which cell each is, and its values as staff type them and as the store keeps them."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime
from fractions import Fraction
from typing import NamedTuple

from ...assignment.assignment import Assignment
from ...formats.sheets import amount, from_text
from ...formats.text import number, printable
from ...formats.times import read_time
from ..marks import WHOLE, Cell, criteria
from ..settings import Policy

OUT_OF = re.compile(r" *\(out of ([^()]*)\)$", re.I)


def plain(title: str) -> str:
    return " ".join(OUT_OF.sub("", unicodedata.normalize("NFKC", from_text(title))).casefold().split())


class Column(NamedTuple):
    cell: Cell
    name: str
    most: Fraction = Fraction()  # for points and the adjustment

    @property
    def title(self) -> str:
        return f"{self.name} (out of {number(self.most)})" if self.cell.kind == "points" else self.name

    def read(self, typed: str, policy: Policy) -> str:
        """Raises ValueError."""
        kind, given, most = self.cell.kind, amount(typed), number(self.most)
        if not typed or kind in ("comment", "reason"):
            return from_text(typed).replace("\r\n", "\n")
        if kind == "submitted":
            return policy.placed(read_time(typed)).isoformat()
        if kind == "adjustment":
            if given is None or abs(given) > self.most:
                raise ValueError(f"the adjustment must be a number from -{most} to {most}, not '{typed}'")
            return str(given)
        if given is None or not 0 <= given <= max(self.most, Fraction(most)):
            raise ValueError(f"the mark for {self.name} must be a number from 0 to {most}, not '{typed}'")
        return "1" if number(given) == most else str(given / self.most)

    def show(self, value: str, policy: Policy) -> str:
        """Two values are the same if they are shown alike."""
        kind = self.cell.kind
        if not value or kind in ("comment", "reason"):
            return printable(value).strip()
        if kind == "submitted":
            time = policy.placed(datetime.fromisoformat(value))
            return time.isoformat(timespec="auto" if time.second or time.microsecond else "minutes")
        return number(Fraction(value) * (self.most if kind == "points" else 1))


def columns_for(assignment: Assignment, tests: Iterable[str]) -> list[Column]:
    found = []
    for key in tests:
        item = assignment.items[key]
        found.append(Column(Cell("points", key), key, item.context.points))
        found += [Column(Cell("points", key, title), f"{key}: {title}", most) for title, most in criteria(item).items()]
        found.append(Column(Cell("comment", key), f"{key} comment"))
    return [*found, *(Column(cell, cell.kind, assignment.points) for cell in WHOLE)]
