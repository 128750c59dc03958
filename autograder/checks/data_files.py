"""A data file as plain lines of CSV: without its title, its header or pandas' index, and with `.` for decimals."""

import functools
import io
import re
from itertools import islice
from pathlib import Path

from ..errors import GraderError, UsageError
from ..formats.files import read_text
from ..formats.tables import Cell, Row, Table, cell_value, read_table

MAX_BYTES = 512 << 20
_TOP_LINES = 6  # among which a header is looked for
INNER = "\x1f"  # stands for a comma inside a cell

_ONLY_NUMBERS = str.maketrans("", "", "0123456789.,eE+-\n")
_NUMBERS_AND_TRUTH = re.compile(r"(?:[-\d.,]+,(?:True|False)\n)+", re.A)
_ONE_GROUP = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")  # 1,200 and 1.200 can each be read in two ways
_FORMATTED = re.compile(r"[-+]?\d{1,3}([.,'’\s]\d{3})+([.,]\d+)?|\d[\d.,]*-|\(\d[\d.,]*\)")


def read_lines(path: Path) -> list[str]:
    return read_columns(path)[1]


def read_columns(path: Path, label: str | None = None) -> tuple[list[str], list[str]]:
    """The names in its header, if it has one, and its lines. A header is known by `label` even above words."""
    try:
        text = read_text(path, MAX_BYTES)
        lines = _plain(text) or _body(read_table(text))
        columns = _header(text, lines[0].split(","), label) if lines else []
        if columns and [cell.replace(INNER, ",") for cell in lines[0].split(",")] == columns:
            del lines[0]
        return columns, lines
    except UsageError as error:
        raise GraderError(str(error)) from None
    except ValueError as error:
        raise GraderError(f"{path}: {error}") from None


def _header(text: str, first: list[str], label: str | None) -> list[str]:
    """`first` is the first line that was kept, which is the header itself where all the cells are words."""
    if label and label.casefold() in map(str.casefold, first):
        return [cell.replace(INNER, ",") for cell in first]
    try:
        rows = read_table("".join(islice(io.StringIO(text[: 1 << 22]), _TOP_LINES))).rows
    except ValueError:  # the cut fell inside quotes
        return []
    header: list[str] = []
    for row in rows:
        cells = [cell for cell in row.cells if cell]
        if cells[-1:] == first[-1:] or not all(isinstance(cell_value(cell), str) for cell in cells):
            break
        header = cells
    return header if len(header) == len(first) else []


def _plain(text: str) -> list[str]:
    """The lines, if they are plain numbers, or those and a truth value, under any header. This is the quick way."""
    first = text[: text.find("\n") + 1]
    cells = first.strip().split(",")
    second = text[len(first) : text.find("\n", len(first))].split(",")
    header = _column_numbers(cells, second) or all(isinstance(cell_value(cell), str) for cell in cells)
    body = text[len(first) :] if header else text
    if body.translate(_ONLY_NUMBERS) and not _NUMBERS_AND_TRUTH.fullmatch(body):
        return []
    lines, gaps = body.split(), [gap for gap in (",,", "-,", ",.,") if gap[-2] in body]
    odd = (line.count(",") != len(cells) - 1 or any(map(f",{line},".__contains__, gaps)) for line in lines)
    return [] if any(odd) else lines


def _numbered(cells: list[str]) -> bool:
    """Whether they count up from 0, as pandas names rows and columns."""
    return len(cells) > 2 and all(cell == str(at) for at, cell in enumerate(cells))


def _column_numbers(first: list[str], second: list[str]) -> bool:
    """Whether the first row is pandas' header. A short 0, 1, 2 above other whole numbers may well be data."""
    return _numbered(first) and (len(first) >= 8 or all("." in cell for cell in second[:-1]))


def _body(table: Table) -> list[str]:
    rows, width, value = table.rows, table.width, functools.cache(cell_value)
    if rows and not rows[0].cells[0] and _numbered([row.cells[0] for row in rows[1:]]):
        rows, width = [Row(row.line, row.cells[1:]) for row in rows[1:]], width - 1
    elif len(rows) > 1 and _column_numbers(rows[0].cells, rows[1].cells):
        rows = rows[1:]
    typed: list[list[Cell]] = [list(map(value, row.cells)) for row in rows]
    columns = [[cells[at] for cells in typed if at < len(cells)] for at in range(width)]
    used = [at for at, column in enumerate(columns) if len(column) - column.count("") > len(column) / 10]
    numeric = [at for at in used if list(map(type, columns[at])).count(str) < len(columns[at]) / 2]
    doubtful = _doubtful({cell for row in rows for cell in row.cells}, table.separator)
    lines: list[str] = []
    for row, cells in zip(rows, typed, strict=True):
        cells = cells + [""] * (width - len(cells))
        words = [at for at in numeric if isinstance(cells[at], str)]
        if not lines and (len(row.cells) < len(used) or (numeric and words == numeric)):
            continue
        if any(cell != "" for cell in cells[width:]) or any(cells[at] == "" for at in used):
            gap = next((f": column {at + 1} is empty" for at in used if cells[at] == ""), "")
            raise ValueError(f"line {row.line} does not have the {len(used)} values that the other rows have{gap}")
        if words:
            raise ValueError(f"line {row.line} has '{cells[words[0]]}' where the other rows have a number")
        if odd := doubtful.intersection(row.cells):
            raise ValueError(f"line {row.line} has '{min(odd)}'. Write numbers plainly, as in -1200.5")
        lines.append(",".join(str(cells[at]).replace(",", INNER) for at in used))
    return lines


def _doubtful(cells: set[str], separator: str) -> set[str]:
    """Numbers with thousands separators or an accountant's minus, which would pass for text or for other numbers."""
    decimals = [cell for cell in cells if isinstance(cell_value(cell), float) and not _ONE_GROUP.fullmatch(cell)]
    marks = {mark for mark in ".," for cell in decimals if mark in cell} or {"."}
    if separator == ";" and not decimals:
        marks.add(",")
    grouped = {cell for cell in cells if (match := _ONE_GROUP.fullmatch(cell)) and match[1] not in marks}
    return grouped | {cell for cell in cells if isinstance(cell_value(cell), str) and _FORMATTED.fullmatch(cell)}
