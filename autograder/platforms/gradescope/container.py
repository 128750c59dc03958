"""The container and the timeout that an assignment's limits need."""

import math
from typing import NamedTuple

from ..snapshot import Snapshot

_CPUS = {768: 0.5, 1536: 1, 3072: 2, 6144: 4}  # Gradescope's containers, by their MB
_MOST_MINUTES = 40
_JUDGE_MB, _JUDGE_PER_BYTE = 200, 6  # the judge's own processes, and their copies of the data
_JUDGE_SECONDS = 60


class Container(NamedTuple):
    memory: int  # MB that grading may need
    size: int  # MB of the smallest container with that much, or else of the largest
    cpus: float
    worst: float  # seconds there if every test uses its whole time limit
    minutes: int  # the timeout to choose
    reference: float  # seconds there for the reference solution


def container(snapshot: Snapshot) -> Container:
    # By results and not by the spec's tests, since each case of a suite has the limit to itself.
    tests = [snapshot.assignment.items[result.key].test for result in snapshot.reference.tests]
    limits = [test.limits for test in tests if test.check.runs_code]
    judge = _JUDGE_MB + (_JUDGE_PER_BYTE * sum(map(len, snapshot.files.values())) >> 20)
    memory = judge + max((limit.memory for limit in limits), default=0)
    size = min((size for size in _CPUS if size >= memory), default=max(_CPUS))
    share = min(1, _CPUS[size])  # tests run one at a time
    worst = sum(limit.time for limit in limits) / share + _JUDGE_SECONDS
    spent = sum(result.cpu or 0 for result in snapshot.reference.tests) / share
    return Container(memory, size, _CPUS[size], worst, min(_MOST_MINUTES, 10 * math.ceil(worst / 600)), spent)
