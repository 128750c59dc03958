"""A child's end of its conversation with the judge: messages, each after its length."""

import io
import os
import sys
from typing import Any

MOST_PRINTED = 4 << 20  # bytes of a test's standard output that can be compared


class Channel:
    def __init__(self, incoming: int, outgoing: int) -> None:
        self.incoming, self.outgoing = incoming, outgoing
        self.owner = os.getpid()

    def receive(self) -> bytes:
        return self._read(int.from_bytes(self._read(4), "big"))

    def send(self, message: bytes) -> None:
        flush()
        if os.getpid() != self.owner:  # a copy that the student forked, and let return
            os._exit(0)
        rest = memoryview(len(message).to_bytes(4, "big") + message)
        while rest:
            rest = rest[os.write(self.outgoing, rest) :]

    def _read(self, size: int) -> bytes:
        parts = []
        while size:
            part = os.read(self.incoming, min(size, 1 << 20))
            if not part:  # the judge is gone
                os._exit(0)
            parts.append(part)
            size -= len(part)
        return b"".join(parts)


def flush() -> None:
    for stream in (sys.stdout, sys.__stdout__, sys.__stderr__):
        try:
            stream.flush()  # type: ignore[union-attr]
        except Exception:  # the student may have closed or replaced it
            continue


class Recorder(io.FileIO):
    """Standard output, where the judge gets that mixed with the errors."""

    def __init__(self) -> None:
        super().__init__(1, "w", closefd=False)
        self.kept = bytearray()

    def write(self, data: Any) -> int:
        size = super().write(data)
        if len(self.kept) <= MOST_PRINTED:
            self.kept += data[:size]
        return size
