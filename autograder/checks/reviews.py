"""What `check` says of any test that compares values."""

from collections.abc import Iterator, Sequence

from ..values.base import Incomparable
from ..values.compare import Comparison, zeros_like
from ..values.tolerance import Tolerance
from .base import Remark

_ROUNDING = Comparison(Tolerance(0, 1e-12))  # a true value within this of 0 is meant to be 0


def review_zeros(expected: Sequence[object], comparison: Comparison) -> Iterator[Remark]:
    zeros = zeros_like(expected)
    try:
        if comparison.same(expected, zeros) and not _ROUNDING.same(expected, zeros):
            advice = "Set `tolerance: {relative: 1e-4, absolute: 0}`, or use larger inputs"
            yield Remark("warn", f"its numbers are so small that an answer of all zeros would pass. {advice}")
    except Incomparable:  # which grading the reference reports
        return
