"""Staff's spreadsheets: a table under a header, read as it was saved and written so that text stays text."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from ..errors import UsageError
from .files import read_text
from .tables import Row, cell_value, read_table
from .text import printable

MAX_BYTES = 64 << 20
_FORMULA = re.compile(r"\s*(?![-+]?\d[\d.,]*$)[-+=@].", re.S)


class Sheet(NamedTuple):
    path: Path
    header: list[str]
    rows: list[Row]  # each at least as long as the header
    separator: str
    above: list[list[str]]  # a title, say


def heading(text: str) -> str:
    """A column's name without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", text.casefold())


def read_sheet(path: Path, is_header: Callable[[list[str]], bool], needs: str) -> Sheet:
    """The header is the first row that `is_header` accepts. If none is, the message says what the sheet `needs`."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise UsageError(f"{path}: save this sheet as CSV (UTF-8), and give that file.")
    try:
        rows, separator = read_table(read_text(path, MAX_BYTES))
    except ValueError as error:
        raise UsageError(f"{path}: {error}") from None
    for position, row in enumerate(rows[:20]):
        if is_header(row.cells):
            body = [Row(line, cells + [""] * (len(row.cells) - len(cells))) for line, cells in rows[position + 1 :]]
            return Sheet(path, row.cells, body, separator, [row.cells for row in rows[:position]])
    raise UsageError(f"{path}: no header was found. It needs {needs}.")


def amount(cell: str) -> Fraction | None:
    """The number in a cell, exactly."""
    value = cell_value(re.sub(r"^[-+−–] ?", lambda sign: "+" if "+" in sign[0] else "-", cell.removeprefix("'")))
    return Fraction(str(value)) if type(value) in (int, float) and abs(float(value)) < 1e15 else None


def as_text(cell: str) -> str:
    """What a spreadsheet would take for a formula gets the apostrophe that makes it text."""
    cell = printable(cell)
    return f"'{cell}" if _FORMULA.match(cell) else cell


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell[1:]) else cell


def csv_lines(rows: Iterable[Sequence[str]], separator: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def csv_file(rows: Iterable[Sequence[str]], separator: str = ",") -> bytes:
    """Without a byte order mark, Excel garbles names that are not ASCII."""
    text = csv_lines(([as_text(cell) for cell in row] for row in rows), separator)
    return text.encode("ascii" if text.isascii() else "utf-8-sig")
