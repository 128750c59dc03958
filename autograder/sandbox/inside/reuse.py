"""Readies a child that has only started programs, so that it can start the next test's."""

import io
import os
import sys

from . import streams

if sys.platform == "linux":
    import resource

    _STACK = resource.getrlimit(resource.RLIMIT_STACK)


def settle(shm: str) -> tuple[float, int] | None:
    """The CPU seconds and the peak KiB of this process and its programs so far. None if they left files in `shm`."""
    if shm and os.listdir(shm):
        return None
    streams.sink.close()
    streams.sink, streams._taken = io.BytesIO(), 0
    resource.setrlimit(resource.RLIMIT_STACK, _STACK)
    usages = [resource.getrusage(whose) for whose in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return sum(usage.ru_utime + usage.ru_stime for usage in usages), max(usage.ru_maxrss for usage in usages)
