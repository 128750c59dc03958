"""Whatever pytest's process sends, the worker gets a message that it can score, or a refusal."""

import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.checks.suite import messages
from autograder.checks.suite.parts import parts
from autograder.checks.suite.results import Ran
from autograder.checks.verdict import Observation

QUICK = settings(derandomize=True, database=None, deadline=None, max_examples=200)
SAMPLES = [
    ["collected", [["t.py::test 1", "t.py::test[a]", "hidden", "Title", "3/2", "1.2", ["Speed", "asc"], ""]]],
    ["uncollected", "t.py", ["import", "No module", "import x", ""], "solution"],
    ["start", "t.py::test 1"],
    ["note", "A note."],
    ["done", ["passed", "", "", ""], "printed", "1/2", 2.5, {"Vec": True}],
    ["end", "finished", ""],
]
scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
scalars |= st.sampled_from(["1e999999999", "1/0", "9" * 5000, "-1", "1\n", "٣", "\ud800", "passed", "visible"])
values = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=6)


@st.composite
def altered(draw, value):
    """With one part, at any depth, replaced."""
    if not isinstance(value, list) or not draw(st.integers(0, 9)):
        return draw(values)
    at = draw(st.integers(0, len(value) - 1))
    return [*value[:at], draw(altered(value[at])), *value[at + 1 :]]


def decoded(data):
    try:
        return messages.decode(data)
    except messages.Garbled:
        return None


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_well_formed_message_is_read_whole(sample):
    assert json.loads(msgspec.json.encode(messages.decode(json.dumps(sample).encode()))) == sample


@QUICK
@given(st.binary() | st.sampled_from(SAMPLES).flatmap(altered).map(lambda message: json.dumps(message).encode()))
def test_anything_is_read_or_refused(data):
    if message := decoded(data):
        assert messages.decode(msgspec.json.encode(message)) == message


@QUICK
@given(scalars | st.fractions().map(str), scalars)
def test_any_score_that_is_read_gives_a_credit_from_0_to_1(score, rank):
    if done := decoded(json.dumps(["done", ["passed"], "", score, rank, {}]).encode()):
        cases = messages.decode(json.dumps(SAMPLES[0]).encode()).cases

        def run(ran):
            return msgspec.to_builtins([cases, {cases[0].key: ran}, {}])

        (part,) = parts("t.py", Observation(run(Ran("passed", score=done.score, rank=done.rank))), run(Ran("passed")))
        assert part.verdict.credit is None or 0 <= part.verdict.credit <= 1


@pytest.mark.parametrize("data", [b"[" * 10**6, b'["note","' + b"a" * (17 << 20) + b'"]', b'["start","a",1]'], ids=len)
def test_what_is_too_deep_or_too_long_is_refused(data):
    assert decoded(data) is None
