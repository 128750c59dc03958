"""What a program in a dialogue reads from and prints to.

On a pipe, C keeps a prompt in its buffer. On a pseudo-terminal it prints as it does for the student.
"""

import _socket
import os
import select
import struct

from ...values import codec
from . import child, streams

_END = b"\x04"  # Ctrl-D, which passes on what is typed so far. After nothing, that is the end of the input
_DESCRIPTORS = struct.Struct("ii")


def open_pair() -> tuple[int, int]:
    """Our end of a new pseudo-terminal, and the program's. It echoes nothing, and changes no character."""
    import termios

    ours, theirs = os.openpty()
    settings = termios.tcgetattr(theirs)
    special = [b"\0"] * len(settings[6])
    special[termios.VEOF] = _END
    termios.tcsetattr(theirs, termios.TCSANOW, [0, 0, settings[2], termios.ICANON, settings[4], settings[5], special])
    return ours, theirs


def _borrowed_pair() -> tuple[int, int]:
    """None can be opened behind the wall."""
    child.channel.send(codec.dumps(["value", ["borrows"]]))
    judge = _socket.socket(fileno=os.dup(child.channel.incoming))
    attached = judge.recvmsg(1, _socket.CMSG_SPACE(_DESCRIPTORS.size))[1]
    judge.close()
    child.channel.receive()
    return _DESCRIPTORS.unpack(attached[0][2])


class Terminal:
    """`kind` is `pipes`, or for a pseudo-terminal `own` or `borrowed`. The program gets `input` and `output`."""

    def __init__(self, kind: str) -> None:
        self.is_piped, self.is_closed = kind == "pipes", False
        if self.is_piped:
            self.input, self._keyboard = os.pipe()
            self._screen, self.output = os.pipe()
        else:
            self._keyboard, self.input = open_pair() if kind == "own" else _borrowed_pair()
            self._screen, self.output = self._keyboard, self.input
        self.inode = os.fstat(self.input).st_ino

    def read(self, patience: float) -> bytes:
        """All that has been printed, as far as one piece."""
        printed = bytearray()
        while len(printed) < streams.PIECE and _is_ready(self._screen, 0 if printed else patience):
            printed += os.read(self._screen, 1 << 16)
        return bytes(printed)

    def is_unread(self) -> bool:
        """Whether the program has yet to take what was typed. Once it has, its waiting is for more."""
        return _is_ready(self.input, 0)

    def type(self, line: bytes) -> None:
        """An empty one ends the input."""
        if not self.is_piped:
            os.write(self._keyboard, line if line.endswith(b"\n") else line + _END)
        elif line:
            os.write(self._keyboard, line)
        elif not self.is_closed:
            os.close(self._keyboard)
            self.is_closed = True


def _is_ready(descriptor: int, patience: float) -> bool:
    return bool(select.select([descriptor], [], [], patience)[0])
