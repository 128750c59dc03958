"""Stops a solution after a count of lines, which is the same on every machine."""

import sys
from types import FrameType
from typing import Any

from ....sandbox.inside import child


class Endless(BaseException):
    pass


def allow(lines: int) -> None:
    def count(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal lines
        lines -= 1
        if lines < 0:
            raise Endless
        return count

    sys.settrace(lambda frame, *_: count if frame.f_code.co_filename.startswith(child.home) else None)
