"""CSV as people and spreadsheets save it. Every table that the grader reads comes through here."""

import csv
import re
from collections import Counter
from typing import NamedTuple

Cell = bool | int | float | str

_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\r?\n', re.I)  # Excel's way of naming it
_QUOTED = re.compile(r'(?<![^,;|\s])(?:"[^"]*"?)+')  # a cell in quotes, which may span lines
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+([eE][-+]?\d+)?")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|[-+]?(nan|inf)", re.I | re.A)


class Row(NamedTuple):
    line: int
    cells: list[str]


class Table(NamedTuple):
    rows: list[Row]  # cells are stripped, and empty rows are left out
    separator: str

    @property
    def width(self) -> int:
        """How many cells most rows have."""
        widths = Counter(len(row.cells) for row in self.rows)
        return max(widths, key=lambda width: (widths[width], width), default=0)


def read_table(text: str) -> Table:
    """Raises ValueError, with the line, where the text is not a table."""
    named = _SEPARATOR_LINE.match(text)
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)
    if named:
        lines[0] = "\n"
    separator = named[1] if named else _separator(lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        rows = [Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise ValueError(f"line {reader.line_num} is not valid CSV: {error}") from None
    return Table([row for row in rows if any(row.cells)], separator)


def _separator(lines: list[str]) -> str:
    """The one that splits the most lines into the same number of cells. A decimal comma loses a tie."""
    text = _QUOTED.sub("x", "".join(line[:100_000] for line in lines[:200]))
    sample = [line for line in re.split(r"[\r\n]+", text) if line.strip()][:50]

    def merit(separator: str) -> tuple[int, bool]:
        widths = Counter(line.count(separator) for line in sample if separator in line)
        return max(widths.values(), default=0), bool(widths) and separator != ","

    return max(_SEPARATORS, key=merit)


def cell_value(text: str) -> Cell:
    """A cell as the number or truth value that it spells, or else as it stands."""
    plain = text.replace("\u2212", "-")
    if _DECIMAL_COMMA.fullmatch(plain):
        plain = plain.replace(",", ".")
    if len(plain) < 400 and _NUMBER.fullmatch(plain):
        return int(plain) if plain.lstrip("+-").isdigit() else float(plain)
    return {"true": True, "false": False}.get(text.lower(), text)
