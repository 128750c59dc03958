"""Forking a prepared process for each test.

The copy is made a child of the server, not of the process that it copies. That one is the student's, and so
cannot be trusted to say what a test used.
"""

import _socket
import ctypes
import struct
from os import close, dup, dup2, getpid, uname, write
from signal import SIGCHLD

from . import kernel
from .channel import Channel

DESCRIPTORS = struct.Struct("iii")  # of a new child's channel, output and errors
ROOM = _socket.CMSG_SPACE(DESCRIPTORS.size)

_CLONE = {"x86_64": 56, "aarch64": 220}.get(uname().machine, 0)
_SAME_PARENT, _CLEAR_THREAD_ID, _SET_THREAD_ID = 0x8000, 0x200000, 0x1000000
_FLAGS = _SAME_PARENT | _CLEAR_THREAD_ID | _SET_THREAD_ID | SIGCHLD
_GET_THREAD_ID_ADDRESS = 40
_syscall = ctypes.PyDLL(None).syscall


def _thread_id_address() -> int:
    """Where the C library keeps this thread's id, which a copy must have its own in; 0 if there is no telling."""
    address = ctypes.c_size_t()
    try:
        kernel.prctl(_GET_THREAD_ID_ADDRESS, ctypes.addressof(address))
    except OSError:
        return 0
    if address.value and ctypes.c_int.from_address(address.value).value == getpid():
        return address.value
    return 0


_ADDRESS = _thread_id_address()
# The address is the fourth argument on one machine and the fifth on the other.
_ARGUMENTS = tuple(map(ctypes.c_long, (_CLONE, _FLAGS, 0, 0, _ADDRESS, _ADDRESS)))
POSSIBLE = bool(_CLONE and _ADDRESS)


def hold(channel: Channel) -> None:
    """Fork whenever the judge sends descriptors. Returns in each copy, and here once the judge sends none."""
    judge = _socket.socket(fileno=dup(channel.incoming))
    while attached := judge.recvmsg(1, ROOM)[1]:
        messages, output, errors = DESCRIPTORS.unpack(attached[0][2])
        pid = _syscall(*_ARGUMENTS)
        if not pid:
            dup2(messages, channel.incoming, inheritable=False)
            dup2(output, 1)
            dup2(errors, 2)
            channel.owner = getpid()
        close(messages)
        close(output)
        close(errors)
        if not pid:
            break
        write(channel.outgoing, max(pid, 0).to_bytes(4, "big"))
    judge.close()
