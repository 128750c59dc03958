"""The objects of numpy, pandas, scipy and PyTorch, and records, are compared by content."""

import collections
import dataclasses
import enum
import pathlib

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from autograder.values.base import BadValue, Incomparable
from autograder.values.codec import dumps, loads
from autograder.values.compare import Comparison, zeros_like
from autograder.values.text import show
from autograder.values.tolerance import Tolerance


def crossed(value):
    """As the coordinator gets it: by way of a worker."""
    return loads(dumps(loads(dumps(value, raw=True)), raw=True))


def differ(expected, actual, comparison=None):
    expected, actual = crossed(expected), crossed(actual)
    assert len(show(expected)) < 4000 and len(show(actual)) < 4000
    return (comparison or Comparison()).difference(expected, actual)


@dataclasses.dataclass(frozen=True)
class Point:
    x: float
    y: float
    note: str = dataclasses.field(default="", compare=False)


@dataclasses.dataclass
class Size:
    x: float
    y: float


Pair = collections.namedtuple("Point", "x y")
Colour = enum.Enum("Colour", "RED GREEN")
SQUARES = pd.DataFrame({"k": range(100), "square": [k * k for k in range(100)]})
MIXED = pd.DataFrame(
    {
        "text": ["a", None, "c"],
        "whole": pd.array([1, None, 3], "Int64"),
        "half": np.array([1, 2, 3], "float16"),
        "kind": pd.Categorical(["x", "y", None], ["y", "x"], ordered=True),
        "day": pd.to_datetime(["2031-03-04", None, "2031-03-05"]),
        "zoned": pd.date_range("2031-03-04", periods=3, tz="America/New_York"),
        "span": pd.to_timedelta([1, 2, None], "h"),
        "bins": pd.cut([1, 5, 9], 2),
        "month": pd.period_range("2031-01", periods=3, freq="M"),
        "things": [[1], {"a": 2}, pd.NA],
    }
)
PANDAS = [
    *(SQUARES, MIXED, MIXED.set_index(["text", "day"]), MIXED.set_index("zoned").T, MIXED.iloc[:0], pd.DataFrame()),
    *(SQUARES.groupby(SQUARES.k % 3).agg(["min", "mean"]), SQUARES[["k", "k"]], MIXED.bins.value_counts()),
    *(pd.Series([1.5, 2], pd.date_range("2031-01-01", periods=2), name="s"), MIXED.text, MIXED.columns),
]


@pytest.mark.parametrize("value", PANDAS, ids=range(len(PANDAS)))
def test_pandas_objects_are_built_again_as_they_were(value):
    assert differ(value, value.copy()) is None
    assertion = {pd.DataFrame: pd.testing.assert_frame_equal, pd.Series: pd.testing.assert_series_equal}
    assertion.get(type(value), pd.testing.assert_index_equal)(loads(dumps(value), build=True), value)


SAME = [
    (SQUARES, SQUARES.astype(float) + 1e-12),
    (pd.Series([1.0, np.nan], name="a"), pd.Series([1, None], dtype="Int64")),
    (pd.Series(["a", None], dtype=object), pd.Series(["a", None], dtype="category")),
    (MIXED.day, MIXED.day.astype("datetime64[ns]")),
    (MIXED.dtypes, MIXED.copy().dtypes),
    (SQUARES.columns, ["k", "square"]),
    (["a", "b"], pd.Series(["a", "b"]).unique()),
    (np.arange(3), pd.Series([0, 1, 2])),
    (np.eye(2), [[1, 0], (0, 1)]),
    (np.array([np.nan, np.inf]), np.array([np.nan, np.inf])),
    (np.float32([1 / 3, 0]), np.float32([0.33334, 1e-6])),
    ([1 / 3], np.float32([1 / 3])),
    (sparse.csr_matrix([[0, 1.0], [2, 0]]), sparse.coo_array(([0.5, 0.5, 2, 0], ([0, 0, 1, 1], [1, 1, 0, 1])))),
    (sparse.eye(10**6, format="csr"), sparse.eye(10**6, format="csc")),
    (Point(0.3, 1), Point(0.1 + 0.2, 1, "another")),
    (Point(1, 2), Pair(1, 2)),
    (Pair(0.3, 2), Point(0.1 + 0.2, 2)),
    (Pair(1, 2), (1, 2)),
    ({Colour.RED: {Point(1, 2)}}, {Colour.RED: {Point(1, 2)}}),
    ({0.3}, {0.1 + 0.2}),
    (collections.deque([0.3]), collections.deque([0.1 + 0.2])),
    ([pathlib.Path("a"), int, np.dtype("f4")], [pathlib.Path("a"), int, np.dtype("f4")]),
]
DIFFERENT = [
    (
        SQUARES,
        SQUARES.assign(square=SQUARES.square.mask(SQUARES.k.between(11, 89), 0)),
        "At column 'square', row 11: expected 121, got 0. 79 of 100 values differ.",
    ),
    (SQUARES, SQUARES[:99], "Expected the shape (100, 2), got (99, 2)."),
    (SQUARES, SQUARES[["square", "k"]], "The same columns are there, in another order."),
    (SQUARES[5:], SQUARES[5:].reset_index(drop=True), "Expected the label 5 for row 1 of 95, got 0."),
    ({"a": SQUARES.k}, {"a": SQUARES.k.replace(7, 8)}, "At ['a'], row 7: expected 7, got 8."),
    (SQUARES.k, SQUARES[["k"]], "Expected a Series, got a DataFrame."),
    (pd.Series([1 / 3]), pd.Series([0.333333]), "row 0"),
    (MIXED.day, MIXED.day + pd.Timedelta(1, "s"), "row 0"),
    (np.zeros(3), np.zeros((3, 1)), "Expected the shape (3,), got (3, 1)."),
    (np.zeros((0, 3)), np.zeros((0, 2)), "shape"),
    (np.eye(3), np.ones((3, 3)), "At [0, 1]: expected 0.0, got 1.0. 6 of 9 values differ."),
    (np.array([2**62]), np.array([2**62 + 1]), "At [0]"),
    (np.array([np.inf]), np.array([1e308]), "At [0]"),
    (np.array([1.0]), np.array(["1.0"]), "At [0]"),
    (np.float32([0.5]), np.float32([0.501]), "expected 0.5, got 0.501"),
    (np.array([1 / 3]), np.float16([1 / 3]), "At [0]"),
    (np.ma.array([1, 2], mask=[0, 1]), np.array([1, 2]), "At [1]"),
    (sparse.eye(10**6), sparse.eye(10**6, k=1), "At [0, 0]: expected 1.0, got 0.0."),
    (Point(1, 2), Point(1, 3), "At .y: expected 2, got 3."),
    (Pair(1, 2), Pair(1, 3), "At .y: expected 2, got 3."),
    (Point(1, 2), Size(1, 2), "Expected a Point, got a Size."),
    (Colour.RED, Colour.GREEN, "RED"),
    ({1, 2}, {1, 3}, "Expected the item 2."),
]


@pytest.mark.parametrize(("expected", "actual"), SAME, ids=range(len(SAME)))
def test_what_agrees(expected, actual):
    assert differ(expected, actual) is None


@pytest.mark.parametrize(("expected", "actual", "words"), DIFFERENT, ids=range(len(DIFFERENT)))
def test_a_difference_names_its_place(expected, actual, words):
    assert words in differ(expected, actual)


def test_tensors_are_compared_whatever_their_history():
    torch = pytest.importorskip("torch")
    weights = torch.nn.Parameter(torch.tensor([1.0, 2.0]))
    assert differ(torch.tensor([1 / 3, 2 / 3]), weights / 3) is None
    assert differ(torch.tensor([1.0, 2.0]), weights.detach().to_sparse()) is None
    assert differ(weights.bfloat16(), weights + 0.004) is None and differ(3.0, weights.sum()) is None
    assert differ(weights, weights + 0.004) == "At [0]: expected 1.0, got 1.004. 2 of 2 values differ."
    assert differ(torch.zeros(2000), torch.zeros(2000).index_fill(0, torch.tensor(900), 1)).startswith("At [900]")
    torch.testing.assert_close(loads(dumps(weights.bfloat16()), build=True), weights.bfloat16())
    assert Comparison().same(0.0, zeros_like(crossed(weights.sum())))
    third = (weights[0] / 3).item()
    assert differ(third, third + 1e-7, Comparison(Tolerance(from_tensors=True))) is None
    assert differ(third, third + 1e-7) is not None
    with_torch = Comparison(Tolerance(from_tensors=True))
    assert differ(0.8, torch.tensor(0.8).item(), with_torch) is None and differ(0.8, 0.801, with_torch) == ""
    assert differ(np.array([third]), np.array([third + 1e-7]), with_torch) is None
    assert differ([weights.double()], [weights.double() + 1e-7], with_torch) is not None


def test_a_gap_in_pandas_own_array_is_the_gap_in_its_list():
    words = pd.Series(["a", None], dtype="string")
    assert differ(words.unique(), words.tolist()) is None and differ(words.tolist(), words) is None


def test_a_unit_of_time_that_numpy_would_divide_by_zero_is_refused():
    sent = dumps(np.array([1], "M8[5s]"))
    assert loads(sent).dtype == "M8[5s]"
    with pytest.raises(BadValue):
        loads(sent.replace(b"[5s]", b"[0s]"))


def test_the_two_tolerances_can_be_set_apart():
    small = {"w": np.array([1e-5, -2e-5]), "b": [1e-5]}
    assert differ(small, zeros_like(small), Comparison(Tolerance(1e-4, 1e-4))) is None
    assert differ(small, zeros_like(small), Comparison(Tolerance(1e-4, 0))) is not None
    assert differ(np.float32([1]), np.float32([1.00001]), Comparison(Tolerance(1e-9, 1e-9))) is not None


def test_an_ordinary_class_is_neither_right_nor_wrong_where_a_record_is_expected():
    with pytest.raises(Incomparable):
        differ(Point(1, 2), type("Point", (), {})())
