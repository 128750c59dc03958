"""How pandas' objects cross the wall. `frames` has what the judge holds of them."""

from importlib import import_module
from typing import Any

from . import columns
from .base import ValueType, require
from .frames import Frame, Index, Series


def _index_parts(index: Any) -> list[object]:
    if isinstance(index, Index):
        return [index.levels, index.names, index.step]
    levels = [columns.take(index.get_level_values(level)) for level in range(index.nlevels)]
    if type(index).__name__ == "RangeIndex":
        return [levels, list(index.names), range(index.start, index.stop, index.step)]
    return [levels, list(index.names), getattr(index, "freqstr", None)]


def _index(*parts: Any) -> object:
    pandas, held = import_module("pandas"), Index(*parts)
    if isinstance(held.step, range) and len(held.step) == held.size:
        return pandas.RangeIndex(held.step, name=held.names[0])
    levels = list(map(columns.build, held.levels))
    if len(levels) > 1:
        return pandas.MultiIndex.from_arrays(levels, names=held.names)
    index = levels[0].rename(held.names[0])
    if held.step and isinstance(index, pandas.DatetimeIndex | pandas.TimedeltaIndex):
        index.freq = held.step
    return index


def _series_parts(series: Any) -> list[object]:
    if isinstance(series, Series):
        return [series.index, series.column, series.name]
    return [series.index, columns.take(series), series.name]


def _series(index: object, column: columns.Column, name: object) -> object:
    values = columns.build(column)
    return import_module("pandas").Series(values, index=index, name=name, dtype=values.dtype)


def _frame_parts(frame: Any) -> list[object]:
    if isinstance(frame, Frame):
        return [frame.index, frame.labels, frame.data]
    return [frame.index, frame.columns, [columns.take(column) for _, column in frame.items()]]


def _frame(index: Any, labels: Any, data: list[columns.Column]) -> object:
    pandas = import_module("pandas")
    require(pandas.Index, index, labels)
    rows = pandas.RangeIndex(len(index))
    frame = pandas.DataFrame({at: _series(rows, column, None) for at, column in enumerate(data)}, index=rows)
    frame.index, frame.columns = index, labels
    return frame


def _timestamp(moment: Any, nanosecond: int, unit: str) -> object:
    stamp = import_module("pandas").Timestamp(moment).as_unit(unit)
    return stamp.replace(nanosecond=nanosecond) if nanosecond else stamp


def _timedelta(span: object, nanoseconds: int, unit: str) -> object:
    pandas = import_module("pandas")
    whole = pandas.Timedelta(span).as_unit(unit)
    return whole + pandas.Timedelta(nanoseconds) if nanoseconds else whole


def _standard(value: object, *_: object) -> object:
    """A time or a length of time, to the microsecond."""
    return value


def _missing(is_time: bool) -> object:
    pandas = import_module("pandas")
    return pandas.NaT if is_time else pandas.NA


PANDAS = [
    ValueType("index", ("pandas.Index", "autograder.Index"), _index_parts, _index, Index),
    ValueType("series", ("pandas.Series", "autograder.Series"), _series_parts, _series, Series),
    ValueType("frame", ("pandas.DataFrame", "autograder.Frame"), _frame_parts, _frame, Frame),
    ValueType(
        "pandas array",  # as `unique` gives for text
        ("pandas.ExtensionArray",),
        lambda array: [columns.take(import_module("pandas").Series(array))],
        lambda column: columns.build(column).array,
        columns.plain,
    ),
    ValueType(
        "timestamp",
        ("pandas.Timestamp",),
        lambda stamp: [stamp.to_pydatetime(warn=False), stamp.nanosecond, getattr(stamp, "unit", "ns")],
        _timestamp,
        _standard,
    ),
    ValueType(
        "pandas timedelta",
        ("pandas.Timedelta",),
        lambda span: [span.to_pytimedelta(), span.nanoseconds, getattr(span, "unit", "ns")],
        _timedelta,
        _standard,
    ),
    ValueType(
        "interval",
        ("pandas.Interval",),
        lambda interval: [interval.left, interval.right, interval.closed],
        lambda *parts: import_module("pandas").Interval(*parts),
        lambda left, right, closed: (left, right, closed),
    ),
    ValueType(
        "period",
        ("pandas.Period",),
        lambda period: [str(period), period.freqstr],
        lambda text, frequency: import_module("pandas").Period(text, frequency),
        lambda text, frequency: text,
    ),
    ValueType(
        "missing",
        ("pandas.NAType", "pandas.NaTType"),
        lambda mark: [type(mark).__name__ == "NaTType"],
        _missing,
        lambda is_time: float("nan"),
    ),
]
