"""The format in which values cross the wall."""

import contextlib
import datetime
import random
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import numpy
import pytest

from autograder.values.base import MAX_DEPTH, MAX_ITEMS, BadValue, Incomparable, Opaque
from autograder.values.codec import dumps, loads
from autograder.values.compare import Comparison
from autograder.values.text import show

ATOMS = [
    *(None, True, False, 0, -1, 2**63, -(10**300), 0.1, -0.0, float("nan"), float("inf"), 1 - 2j),
    *("", "é\x00\ud800", b"\xff", Decimal("1.10"), Fraction(1, 3), range(1, 9, 2)),
    *(datetime.date(2031, 3, 4), datetime.time(1, 2, 3), datetime.timedelta(1, 2, 3)),
    datetime.datetime(2031, 11, 2, 1, 30, fold=1, tzinfo=ZoneInfo("America/New_York")),
    *(numpy.bool_(True), numpy.int8(3), numpy.float32(0.1), numpy.float64(0.1), numpy.str_("a")),
]
UNHASHABLE = [
    *(bytearray(b"a"), numpy.eye(3)[:, :2].T, numpy.zeros((0, 2)), numpy.array(5), numpy.array(["a", "bc"])),
    numpy.array([[1, "a"]], dtype=object),
    [((n, 0.5), {"x": n} if n % 3 else {}) for n in range(20)],
    [(1,) * (n % 3) for n in range(20)],
    [()] * 20,
    [0.1, -0.0, float("nan"), float("inf")] * 5,
]


def arbitrary(rng, depth=0, hashable=False):
    kind = rng.choice(
        ["atom"] * (2 + 2 * depth) + ["tuple", "frozenset"] + ["list", "set", "dict", "other"] * (not hashable)
    )
    if kind in ("atom", "other"):
        return rng.choice(ATOMS if kind == "atom" else UNHASHABLE)
    if kind == "dict":
        return {arbitrary(rng, depth + 1, True): arbitrary(rng, depth + 1) for _ in range(rng.randrange(2))}
    if kind in ("set", "frozenset"):
        return (set if kind == "set" else frozenset)([arbitrary(rng, depth + 1, True)])
    items = [arbitrary(rng, depth + 1, hashable) for _ in range(rng.randrange(5))]
    return tuple(items) if kind == "tuple" else items


def test_values_come_back_as_they_went():
    rng = random.Random(1)
    for value in [*ATOMS, *UNHASHABLE, *(arbitrary(rng) for _ in range(2000))]:
        assert repr(loads(dumps(value))) == repr(value)


def test_damaged_bytes_give_a_value_that_can_be_judged_or_else_a_refusal():
    rng, refused = random.Random(2), 0
    samples = [dumps([arbitrary(rng) for _ in range(3)]) for _ in range(300)]
    for _ in range(10_000):
        data, other = bytearray(rng.choice(samples)), rng.choice(samples)
        at, start = rng.randrange(len(data)), rng.randrange(len(other))
        data[at : at + rng.randrange(4)] = rng.choice([rng.randbytes(1), other[start : start + rng.randrange(12)]])
        try:
            value = loads(bytes(data))
        except BadValue:
            refused += 1
        else:
            assert len(show(value)) < 4000
            with contextlib.suppress(Incomparable):
                Comparison().difference(loads(other), value)
    assert 1000 < refused < 9900


@pytest.mark.parametrize(
    "data",
    [
        b"[" * (MAX_DEPTH + 1) + b"]" * (MAX_DEPTH + 1),
        b"[" * 1_000_000,
        b"[" + b"0," * MAX_ITEMS + b"0]",
        b"9" * 1_000_000,
        b'{"array":["<f8",{"tuple":[1000000000000,0]},{"bytes":""}]}',
        b'{"array":["|O",{"tuple":[1]},{"bytes":"AAAAAAAAAAA="}]}',
        b'{"set":%s}' % dumps([n * (2**61 - 1) for n in range(1000)]),
        b'{"fraction":%s}' % dumps([3**100_000, 2**100_000]),
        b'{"ref":1}',
    ],
    ids=range(9),
)
def test_costly_values_are_refused(data):
    with pytest.raises(BadValue):
        loads(data)


def test_other_objects_cross_as_their_repr():
    class Broken:
        def __repr__(self):
            raise RuntimeError

    handle, broken = loads(dumps([map(abs, []), Broken()]))
    assert type(handle) is Opaque and show(handle) == "<map object>" and broken.kind == "Broken"


def test_a_huge_value_is_shown_briefly():
    assert len(show([list(range(1000))] * 1000)) < 4000 and "bits" in show([10**10_000])
    assert Comparison().difference(list(range(10**5)), [*range(10**5 - 1), 0]) == "At [99999]: expected 99999, got 0."
