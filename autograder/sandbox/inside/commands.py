"""Executes a program, for languages whose code does not run in this interpreter."""

import io
import os
import signal
import subprocess
from typing import IO, Any

from . import streams, terminals

_SOONEST, _LATEST = 0.0005, 0.05  # seconds between looks at a silent program. They decide nothing


def execute(command: list[str], typed: bytes | str, setting: dict[str, Any]) -> list[object]:
    """Run it on an input that is all there from the start."""
    streams.set_out(setting)
    room = setting["most"] + 1
    streams.sink = io.BytesIO() if room <= streams.PIECE else streams.nameless()
    with streams.source(typed) as source:
        program = _start(command, source, subprocess.PIPE, setting)
    if isinstance(program, str):
        return ["unstarted", program]
    assert program.stdout
    with program:
        while room and (piece := program.stdout.read(min(room, 1 << 16))):
            streams.sink.write(piece)
            room -= len(piece)
        if not room:
            program.kill()
    return streams.ended(program.returncode, setting["wanted"])


def converse(command: list[str], kind: str, setting: dict[str, Any]) -> list[object]:
    """Run it, and have the judge type whenever it waits. `kind` is as for `terminals.Terminal`."""
    streams.set_out(setting)
    terminal = terminals.Terminal(kind)
    program = _start(command, terminal.input, terminal.output, setting)
    if isinstance(program, str):
        return ["unstarted", program]
    pause = _SOONEST
    while program.poll() is None:
        if printed := terminal.read(pause):
            pause = _SOONEST
            goes_on = streams.ask("prints", printed)
        elif terminal.is_unread() or not streams.ask("silent", terminal.inode):
            pause = min(2 * pause, _LATEST)
            continue
        else:
            pause = _SOONEST
            line = streams.ask("waits", terminal.read(0))
            if goes_on := line is not None:
                terminal.type(line)
        if not goes_on:
            program.kill()
            program.wait()
            return ["stopped", b""]
    streams.sink = io.BytesIO(terminal.read(0))
    return streams.ended(program.returncode, setting["wanted"])


def _start(
    command: list[str], source: IO[bytes] | int, sink: int, setting: dict[str, Any]
) -> "subprocess.Popen[bytes] | str":
    """The running program, or why it did not start."""
    errors = subprocess.STDOUT if setting["with_errors"] else None
    try:
        program = subprocess.Popen(command, bufsize=0, stdin=source, stdout=sink, stderr=errors)
    except OSError as error:
        return str(error.strerror)

    def pass_on(number: int, _: object) -> None:
        """The judge wants to know where the program is."""
        try:
            os.kill(program.pid, number)
            os.waitpid(program.pid, 0)
        finally:
            os._exit(1)

    if os.name == "posix":
        signal.signal(signal.SIGXCPU, pass_on)
    return program
