"""What the judge holds of pandas' DataFrames, Series and indexes, and how two of them differ.

Labels, their order and values count. The names of a Series or an index do not, nor do dtypes or the way in which a
missing value is marked, since these vary with the way that a result was reached and with pandas' version.
"""

from typing import Any

from . import arrays, columns
from .base import Content, require, sentence
from .columns import Column
from .text import cut, show

_SHOWN_ROWS, _SHOWN_COLUMNS = 6, 8


class Index(Content):
    kind = "Index"
    is_plain = True

    def __init__(self, levels: list[Column], names: list[object], step: object) -> None:
        require(list, levels, names)
        self.levels, self.names, self.step = levels, names, step  # the last, as a range or a frequency
        self.size = len(levels[0][1])
        for level in levels:
            columns.check(level, self.size)

    def __repr__(self) -> str:
        return f"Index({show(self.first(101))})"

    def first(self, count: int) -> list[object]:
        return [self.label(at) for at in range(min(self.size, count))]

    def label(self, at: int) -> object:
        labels = tuple(arrays.scalar(array[at]) for _, array in self.levels[:20])
        return labels if len(labels) > 1 else labels[0]

    def difference(self, actual: "Index", comparison: Any, path: str, noun: str = "item") -> str | None:
        if self.size != actual.size:
            return sentence(path, f"{self.size:,} {noun}s, got {actual.size:,}")
        if len(self.levels) != len(actual.levels):
            return sentence(path, f"{noun} labels of {len(self.levels)} levels, got {len(actual.levels)}")
        pairs = zip(map(columns.comparable, self.levels), map(columns.comparable, actual.levels), strict=True)
        firsts = [int(found[0]) for pair in pairs if len(found := arrays.unlike(*pair, comparison))]
        if not firsts:
            return None
        at = min(firsts)
        want, got = (cut(show(index.label(at)), 200) for index in (self, actual))
        found = sentence(path, f"the label {want} for {noun} {at + 1:,} of {self.size:,}, got {got}")
        if self.size <= 10_000 and self._texts() == actual._texts():
            found += f" The same {noun}s are there, in another order."
        return found

    def plain(self) -> object:
        if len(self.levels) == 1:
            return columns.plain(self.levels[0])
        return list(zip(*(arrays.items(array) for _, array in self.levels), strict=True))

    def inner(self) -> list[object]:
        return [array for _, array in self.levels]

    def _texts(self) -> list[str]:
        return sorted(map(show, self.first(self.size)))


class Series(Content):
    kind = "Series"

    def __init__(self, index: Index, column: Column, name: object) -> None:
        require(Index, index)
        columns.check(column, index.size)
        self.index, self.column, self.name = index, column, name

    def __repr__(self) -> str:
        return _table(self.index, [], [self.column], f"Series of {self.index.size:,}")

    def difference(self, actual: "Series", comparison: Any, path: str) -> str | None:
        return self.index.difference(actual.index, comparison, path, "row") or _cells(
            self.column, actual.column, self.index, comparison, _within(path, "")
        )

    def plain(self) -> object:
        return columns.plain(self.column)

    def inner(self) -> list[object]:
        return [self.column[1]]

    def with_inner(self, values: list[Any]) -> Content:
        return Series(self.index, (None, values[0]), self.name)


class Frame(Content):
    kind = "DataFrame"

    def __init__(self, index: Index, labels: Index, data: list[Column]) -> None:
        require(Index, index, labels)
        require(list, data)
        for column in data:
            columns.check(column, index.size)
        if len(data) != labels.size:
            raise TypeError
        self.index, self.labels, self.data = index, labels, data
        self.shape = index.size, labels.size

    def __repr__(self) -> str:
        titles = self.labels.first(_SHOWN_COLUMNS)
        return _table(self.index, titles, self.data, f"{self.shape[0]:,} rows, {self.shape[1]:,} columns")

    def difference(self, actual: "Frame", comparison: Any, path: str) -> str | None:
        if self.shape != actual.shape:
            found = sentence(path, f"the shape {self.shape}, got {actual.shape}")
            if self.labels.size != actual.labels.size:
                found += f" The columns should be {cut(show(self.labels.first(50)), 300)}."
            return found
        if found_in_labels := self.labels.difference(actual.labels, comparison, path, "column"):
            return found_in_labels
        if found_in_rows := self.index.difference(actual.index, comparison, path, "row"):
            return found_in_rows
        for at, (want, got) in enumerate(zip(self.data, actual.data, strict=True)):
            where = _within(path, f"column {cut(show(self.labels.label(at)), 100)}, ")
            if found_in_cells := _cells(want, got, self.index, comparison, where):
                return found_in_cells
        return None

    def plain(self) -> object:
        import numpy

        kinds = {array.dtype.kind for _, array in self.data}
        if len(self.data) != 1 and (not kinds or not kinds <= set("biuf")):
            return self
        return numpy.column_stack(self.inner())

    def inner(self) -> list[Any]:
        return [array for _, array in self.data]

    def with_inner(self, values: list[Any]) -> Content:
        return Frame(self.index, self.labels, [(None, array) for array in values])


def _within(path: str, place: str) -> str:
    return f"{path}, {place}" if path else place


def _cells(expected: Column, actual: Column, index: Index, comparison: Any, where: str) -> str | None:
    def place(at: int) -> str:
        return f"{where}row {cut(show(index.label(at)), 100)}"

    return arrays.difference(columns.comparable(expected), columns.comparable(actual), comparison, place)


def _table(index: Index, titles: list[object], data: list[Column], size: str) -> str:
    rows: list[list[object]] = [["", *titles]] if titles else []
    for at in range(min(index.size, _SHOWN_ROWS)):
        rows.append([index.label(at), *(arrays.scalar(array[at]) for _, array in data[:_SHOWN_COLUMNS])])
    cells = [[_cell_text(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join([*("  ".join(map(str.rjust, row, widths)) for row in cells), f"[{size}]"])


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    text = value if isinstance(value, str) else str(value) if hasattr(value, "isoformat") else show(value)
    return text if len(text) <= 20 else f"{text[:19]}…"
