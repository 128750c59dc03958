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


def verbatim(sheet: Sheet) -> list[list[str]]:
    """Its header and rows with the spaces and line ends that their cells have in the file."""
    text = io.StringIO(sheet.path.read_bytes().decode("utf-8-sig"), newline="")
    reader = csv.reader(text, delimiter=sheet.separator)
    found = {}
    for cells in reader:
        found[reader.line_num] = cells
    header = next((cells for cells in found.values() if _alike(cells, sheet.header)), sheet.header)
    rows = [found[line] if _alike(found.get(line, []), cells) else cells for line, cells in sheet.rows]
    return [list(cells) for cells in (header, *rows)]


def _alike(cells: list[str], others: list[str]) -> bool:
    return [cell.split() for cell in cells] == [cell.split() for cell in others]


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


def csv_bytes(rows: Iterable[Sequence[str]], separator: str = ",") -> bytes:
    """The cells as they are. Without a byte order mark, Excel garbles names that are not ASCII."""
    lines = []
    for row in rows:
        line = io.StringIO()
        csv.writer(line, delimiter=separator).writerow(row)  # it quotes only the line ends that it would write itself
        lines.append(line.getvalue().removesuffix("\r\n") + "\n")
    text = "".join(lines)
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def csv_file(rows: Iterable[Sequence[str]]) -> bytes:
    return csv_bytes([as_text(cell) for cell in row] for row in rows)
