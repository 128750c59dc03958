"""Any value crosses as it is, and any bytes are a value or a refusal."""

import contextlib
import json

from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder.values import table
from autograder.values.base import BadValue, Incomparable
from autograder.values.codec import dumps, loads
from autograder.values.compare import Comparison
from autograder.values.text import show

quick = settings(max_examples=200, derandomize=True, database=None, deadline=None)

KEYS = st.none() | st.booleans() | st.integers() | st.text() | st.binary(max_size=2000) | st.fractions() | st.dates()
ARRAYS = arrays.arrays(
    arrays.scalar_dtypes() | arrays.unicode_string_dtypes(), arrays.array_shapes(min_dims=0, min_side=0)
)
VALUES = st.recursive(
    KEYS | st.floats() | st.complex_numbers() | st.timedeltas() | ARRAYS,
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(KEYS, inner) | st.frozensets(KEYS),
    max_leaves=12,
)
TAGS = st.sampled_from([*table.BY_NAME, "tuple", "set", "dict", "dicts", "columns", "bytes", "floats", "int"])
FORGED = st.recursive(
    st.none() | st.integers(-2, 9) | st.text("O<f8 a", max_size=3) | VALUES.map(lambda value: json.loads(dumps(value))),
    lambda inner: (
        st.lists(inner, max_size=5) | st.builds(lambda tag, *body: {tag: list(body)}, TAGS, inner, inner, inner)
    ),
    max_leaves=10,
)


@quick
@given(VALUES, st.booleans())
def test_a_value_that_has_crossed_equals_itself(value, raw):
    crossed = loads(dumps(value, raw))
    assert type(crossed) is type(value) and Comparison(strict=True).same(value, crossed)


@quick
@given(FORGED, VALUES)
def test_a_forged_value_is_refused_or_can_be_judged_and_shown(forged, expected):
    try:
        value = loads(json.dumps(forged).encode())
    except BadValue:
        return
    assert len(show(value)) < 4000
    with contextlib.suppress(Incomparable):
        assert isinstance(Comparison().difference(expected, value), str | None)
