"""One column of pandas' values, as an array and a description of its dtype."""

from importlib import import_module
from typing import Any

from . import arrays
from .base import require

Column = tuple[object, Any]


def take(values: Any) -> Column:
    """Of a Series or an Index. Whatever marks a missing value in one of pandas' own dtypes becomes None."""
    dtype = values.dtype
    if type(dtype).__module__.startswith("numpy"):
        return None, values.to_numpy()
    array = values.astype(object).to_numpy(copy=True)
    array[import_module("pandas").isna(array)] = None
    if dtype.name == "category":
        return (take(dtype.categories), bool(dtype.ordered)), array
    return str(dtype), array


def check(column: Column, length: int) -> None:
    require(tuple, column)
    _, array = column
    arrays.require_array(array, 1)
    if len(array) != length:
        raise TypeError


def build(column: Column) -> Any:
    """As an Index, which keeps any dtype."""
    pandas = import_module("pandas")
    dtype, array = column
    if isinstance(dtype, tuple):
        categories, ordered = dtype
        dtype = pandas.CategoricalDtype(build(categories), ordered)
    elif dtype is None and array.dtype.name == "float16":  # which an Index cannot have
        return array
    return pandas.Index(array, dtype=dtype or array.dtype, tupleize_cols=False)


def comparable(column: Column) -> Any:
    """The array, with one mark for a missing value."""
    import numpy

    array = column[1]
    if array.dtype.kind not in "OmM":
        return array
    items = (float("nan") if item is None else item for item in arrays.items(array))
    return numpy.fromiter(items, dtype=object, count=len(array))


def plain(column: Column) -> Any:
    """The array, with its missing values as `tolist` would give them."""
    return column[1] if column[0] is None else comparable(column)
