"""scipy's sparse matrices. They are compared cell by cell, whatever their format, and never made dense."""

from importlib import import_module
from typing import Any

from .arrays import difference, require_array
from .base import Content, ValueType, check_count, require, sentence

_FORMATS = ("bsr", "coo", "csc", "csr", "dia", "dok", "lil")
_CLASSES = tuple(f"{form}_{kind}" for form in _FORMATS for kind in ("array", "matrix"))


class Sparse(Content):
    kind = "sparse matrix"

    def __init__(self, class_name: str, shape: tuple[int, int], rows: Any, columns: Any, data: Any) -> None:
        height, width = shape
        require(int, height, width)
        require_array(data, 1, "biufc")
        for places, size in ((rows, height), (columns, width)):
            require_array(places, 1, "i")
            if len(places) != len(data) or (len(places) and not 0 <= places.min() <= places.max() < size):
                raise TypeError
        if class_name not in _CLASSES or min(shape) < 0 or height * width >= 1 << 63:
            raise TypeError
        self.class_name, self.shape = class_name, (height, width)
        self.rows, self.columns, self.data = rows, columns, data

    def __repr__(self) -> str:
        return f"<sparse matrix of shape {self.shape}, with {len(self.data):,} values stored>"

    def difference(self, actual: "Sparse", comparison: Any, path: str) -> str | None:
        import numpy

        if self.shape != actual.shape:
            return sentence(path, f"the shape {self.shape}, got {actual.shape}")
        cells = numpy.union1d(self._cells(), actual._cells())

        def place(at: int) -> str:
            row, column = divmod(int(cells[at]), self.shape[1])
            return f"{path}[{row}, {column}]"

        return difference(self._values_at(cells), actual._values_at(cells), comparison, place)

    def inner(self) -> list[object]:
        return [self.data]

    def with_inner(self, values: list[Any]) -> Content:
        return Sparse(self.class_name, self.shape, self.rows, self.columns, values[0])

    def _cells(self) -> Any:
        return self.rows.astype("int64") * self.shape[1] + self.columns

    def _values_at(self, cells: Any) -> Any:
        import numpy

        values = numpy.zeros(len(cells), self.data.dtype)
        numpy.add.at(values, numpy.searchsorted(cells, self._cells()), self.data)
        return values


def _parts(matrix: Any) -> list[object]:
    if isinstance(matrix, Sparse):
        return [matrix.class_name, matrix.shape, matrix.rows, matrix.columns, matrix.data]
    if matrix.ndim != 2:
        raise TypeError
    cells = matrix.tocoo()
    return [type(matrix).__name__, tuple(map(int, matrix.shape)), cells.row, cells.col, cells.data]


def _build(*parts: Any) -> object:
    sparse, held = import_module("scipy.sparse"), Sparse(*parts)
    check_count(max(held.shape) // 10)  # most formats keep something for each row
    cells = sparse.coo_array((held.data, (held.rows, held.columns)), shape=held.shape)
    return getattr(sparse, held.class_name)(cells)


SPARSE = ValueType("sparse", (*(f"scipy.{name}" for name in _CLASSES), "autograder.Sparse"), _parts, _build, Sparse)
