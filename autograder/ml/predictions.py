"""Reading a prediction file.

A message names the row and the cause, but never quotes the file, in which an entry could copy held-out rows.
"""

import functools
import math
from collections.abc import Collection, Mapping
from typing import Annotated, Any

from msgspec import Meta

from ..checks.verdict import Verdict
from ..formats.tables import Row, cell_value, read_table
from ..formats.text import count
from ..values.text import cut

ReadAs = Annotated[dict[str, str], Meta(description="Other spellings of labels, as {-1: 0}")]


class BadPredictions(Exception):
    def __init__(self, message: str, row: Row | None = None) -> None:
        detail = f"Row {row.line} is: {cut(','.join(row.cells), 200)}" if row else ""
        self.verdict = Verdict("wrong", message, detail=detail)


def read_predictions(data: bytes, wanted: int, labels: Collection[Any] | None, read_as: Mapping[str, str]) -> list[Any]:
    """So many predictions, each one of `labels`; with no labels, a finite number. Raises BadPredictions.

    It is not given the true labels, so they can neither steer the reading nor show through its messages.
    """
    try:
        rows = read_table(data.decode("utf-8-sig", "replace")).rows
    except ValueError as error:
        raise BadPredictions(f"The prediction file cannot be read: {error}.") from None
    known = {label: label for label in labels or ()}
    known = {cell_value(a): known[cell_value(b)] for a, b in read_as.items() if cell_value(b) in known} | known
    value = functools.cache(cell_value)

    def meaning(text: str) -> Any:
        cell = value(text)
        if labels is not None:
            return known.get(cell, known.get(text))
        return cell if not isinstance(cell, str) and abs(cell) < 1e300 else None

    rows = _without_index([Row(row.line, [cell for cell in row.cells if cell]) for row in rows])
    said = [meaning(row.cells[0]) if len(row.cells) == 1 else None for row in rows]
    first = int(bool(rows) and _has_header(rows, said, wanted))
    for row, answer in zip(rows[first:], said[first:], strict=True):
        if answer is None:
            doubt = " If it is a header, a prediction is missing." if row is rows[0] and _words(row) else ""
            raise BadPredictions(f"Row {row.line} of the prediction file {_fault(row, labels)}{doubt}", row)
    if len(rows) - first != wanted:
        raise BadPredictions(_miscount(rows, first, wanted))
    return said[first:]


def _without_index(rows: list[Row]) -> list[Row]:
    """Less a first column that only counts the rows, as pandas writes one."""
    for body in (rows, rows[1:]):
        for start in (0, 1):
            if len(body) > 1 and all(r.cells[0] == str(at) and len(r.cells) == 2 for at, r in enumerate(body, start)):
                return [Row(row.line, row.cells[-1:]) for row in rows]
    return rows


def _words(row: Row) -> bool:
    """Whether each cell starts with a word, as in a header."""
    return all(isinstance(cell_value(cell.split()[0]), str) for cell in row.cells)


def _has_header(rows: list[Row], said: list[Any], wanted: int) -> bool:
    if said[0] is None and _words(rows[0]):
        return len(rows) != wanted
    return rows[0].cells == ["0"] and len(rows) == wanted + 1  # pandas names an unnamed column 0


def _fault(row: Row, labels: Collection[Any] | None) -> str:
    cell = cell_value(row.cells[0])
    if len(row.cells) > 1 or (" " in row.cells[0] and not _words(row)):
        return "holds several values. Write one prediction on each line."
    if isinstance(cell, float) and not math.isfinite(cell):
        return f"is {'NaN' if math.isnan(cell) else 'infinite'}. Look for a division by zero or a missing value."
    if labels is None:
        return "is not a number of ordinary size."
    names = list(map(str, sorted(labels, key=lambda label: (isinstance(label, str), label))))
    listed = ", ".join(names[:20]) + (", …" if len(names) > 20 else "")
    return f"holds an unknown label. Write each as it stands in the training labels: {listed}."


def _miscount(rows: list[Row], first: int, wanted: int) -> str:
    found = len(rows) - first
    if not rows:
        return f"The prediction file is empty. It needs {count(wanted, 'row')}, one for each test row."
    sizes = f"it has {count(found, 'prediction')} for {count(wanted, 'test row')}"
    if found > wanted:
        return f"The prediction file is too long: {sizes}, so row {rows[first + wanted].line} is extra."
    if rows[-1].line - first <= wanted and (gap := next((at for at, r in enumerate(rows, 1) if r.line != at), 0)):
        return f"Row {gap} of the prediction file is blank, which is how pandas writes NaN: {sizes}."
    return f"The prediction file is too short: {sizes}, so row {rows[-1].line + 1} is missing."
