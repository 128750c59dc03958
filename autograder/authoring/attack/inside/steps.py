"""Stops a solution after a count of lines, which is the same on every machine; and tells when it draws at random."""

import random
import sys
from types import FrameType
from typing import Any

from ....sandbox.inside import child


class Endless(BaseException):
    pass


def chance() -> int:
    """A number that changes with each draw from Python's, numpy's or PyTorch's own generator."""
    states: list[object] = [random.getstate()]
    if generator := sys.modules.get("numpy.random"):
        _, keys, *rest = generator.get_state()
        states += [keys.tobytes(), *rest]
    if torch := sys.modules.get("torch"):
        states.append(bytes(torch.get_rng_state().tolist()))
    return hash(tuple(states))


def allow(lines: int) -> None:
    def count(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal lines
        lines -= 1
        if lines < 0:
            raise Endless
        return count

    sys.settrace(lambda frame, *_: count if frame.f_code.co_filename.startswith(child.home) else None)
