"""One run of a student's program, in any language. It is sent inputs, and is told nothing of what is expected."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from msgspec import Struct

from ..errors import GraderError
from ..sandbox.inside import commands, streams, terminals
from ..values.text import cut
from . import prompts
from .failure import Failure, StudentError
from .python.inside import draws, program
from .python.language import Python
from .student import Student

END = b""  # typed in place of a line, it ends the input
LONGEST_LINE = 4000  # bytes that a terminal takes at once
_MOST_ENDS = 20  # times that a program is told again that its input has ended
_SHUFFLED = re.compile(rb"\bshuffle\([\w. ]{0,80}?(\w{1,80}) ?\)")
_LAST_TAKEN = re.compile(rb"\b(\w{1,80})(?:\.pop\((?:-1)?\)|\[-1\])")


class Invocation(NamedTuple):
    arguments: list[str]
    typed: bytes | Iterable[bytes]  # all the input, whole or in pieces
    most: int  # bytes of output, after which it is stopped
    lines: Sequence[bytes] | None = None  # in place of `typed`: one for each time that it waits
    prompts: bool = True  # whether prompts count as printed
    with_errors: bool = False  # whether standard error does
    deep_stack: bool = False
    files: Mapping[str, bytes | Iterable[bytes]] = {}  # to put in its folder
    wanted: Mapping[str, int] = {}  # files that it should write, with the most bytes to read of each
    draws: Sequence[tuple[float, str]] = ()


class Ran(Struct):
    """What a program did, as far as it got."""

    turns: list[Any]  # bytes: what it printed before each line that was typed, and after the last
    status: int | None = None  # None if it did not end by itself
    files: dict[str, bytes] = {}
    readings: list[bytes] = []  # where prompts do not count: what else its output may be without them


def run(student: Student, invocation: Invocation, ran: Ran) -> None:
    """Fill `ran` in. Raises StudentError for a crash or a limit."""
    if student.code.names[0].endswith(".ipynb"):
        raise GraderError("A notebook cannot be run as a `program`. Test its names, with `example` or `cases`")
    if isinstance(student.language, Python):
        _run_python(student, invocation, ran)
    elif invocation.draws:
        raise GraderError("`random` can be fixed only for a Python program")
    elif invocation.prompts or not _can_be_typed(invocation.typed):
        _run_command(student, invocation, ran)
    else:
        _run_without_prompts(student, invocation, ran)


def _run_python(student: Student, invocation: Invocation, ran: Ran) -> None:
    student.start_unprepared()
    file = student.code.names[0]
    student.install(streams)
    with student.preparing(file, "compiled"):
        student.call(program.load, file)
    if invocation.draws:
        student.call(draws.fix, list(invocation.draws), _deals_from_end(student.code.files[file]))
    typed = _input(student, invocation) if invocation.lines is None else None
    arguments = [file, *invocation.arguments], typed, invocation.prompts, _setting(student, invocation)
    try:
        _Session(student, invocation, ran).follow(student.call(program.run, *arguments))
    except StudentError as error:
        if error.failure.raised and isinstance(printed := student.call(streams.take), bytes):
            ran.turns[-1] += printed
        raise
    if not invocation.prompts and ran.status is not None:
        _add_readings(ran, _split_at_reads(student, ran.turns[0]))


def _split_at_reads(student: Student, printed: bytes) -> list[bytes]:
    reads = student.call(program.reads)
    if not isinstance(reads, list) or not all(type(at) is int and at >= 0 for at in reads):
        student.fail("garbled")
    edges = [0, *sorted(reads[: program.MOST_PROMPTS]), None]
    return [printed[start:end] for start, end in pairwise(edges)]


def _add_readings(ran: Ran, turns: list[bytes]) -> None:
    ran.readings = [text for text in dict.fromkeys(prompts.readings(turns)) if text != ran.turns[0]]


def _deals_from_end(source: bytes) -> bool:
    """Whether it takes the last items of a list that it shuffles."""
    shuffled = set(_SHUFFLED.findall(source))
    return bool(shuffled and shuffled.intersection(_LAST_TAKEN.findall(source)))


def _run_command(student: Student, invocation: Invocation, ran: Ran) -> None:
    student.start()
    student.install(streams, terminals)
    command = [*student.language.program(student), *invocation.arguments]
    setting = _setting(student, invocation)
    if invocation.lines is None:
        answer = student.call(commands.execute, command, _input(student, invocation), setting)
    else:
        answer = student.call(commands.converse, command, _terminal(student), setting)
    match answer:
        case ["unstarted", str(reason)]:
            raise GraderError(f"{command[0]} cannot be started behind the wall: {cut(reason, 200)}")
    _Session(student, invocation, ran).follow(answer)
    said = ran.turns[-1][-8000:] if invocation.with_errors else b""
    if ran.status is not None and (crash := student.language.crash(student, ran.status, said)):
        for mark in student.language.last_words if said else ():  # what follows is meant for the grader
            ran.turns[-1] = ran.turns[-1].partition(mark)[0]
        raise StudentError(crash)


def _can_be_typed(typed: object) -> bool:
    return isinstance(typed, bytes) and typed.count(b"\n") <= program.MOST_PROMPTS


def _run_without_prompts(student: Student, invocation: Invocation, ran: Ran) -> None:
    """A command's prompt is the line that it has left unfinished when it waits."""
    assert isinstance(invocation.typed, bytes)
    lines = invocation.typed.splitlines(keepends=True)
    pieces = [line[at : at + LONGEST_LINE] for line in lines for at in range(0, len(line), LONGEST_LINE)]
    try:
        _run_command(student, invocation._replace(lines=[*pieces, END]), ran)
    finally:
        turns, ran.turns = ran.turns, [prompts.without_unfinished(ran.turns)]
    _add_readings(ran, turns)
    if ran.status is None:
        raise StudentError(Failure("wrong", "Your program keeps asking for input, and there is no more."))


def _terminal(student: Student) -> str:
    from ..sandbox.waiting import require_sight

    require_sight()
    if not student.language.terminal:
        return "pipes"
    return "borrowed" if student.wall.confined else "own"


def _input(student: Student, invocation: Invocation) -> bytes | str:
    if isinstance(invocation.typed, bytes):
        return invocation.typed
    return _write(student, "input", invocation.typed)


def _setting(student: Student, invocation: Invocation) -> dict[str, object]:
    files = enumerate(invocation.files.items())
    return {
        "given": {name: _write(student, f"file-{number}", data) for number, (name, data) in files},
        "wanted": dict(invocation.wanted),
        "deep_stack": invocation.deep_stack,
        "most": invocation.most,
        "with_errors": invocation.with_errors,
    }


def _write(student: Student, label: str, data: bytes | Iterable[bytes]) -> str:
    """Under a name that the student cannot have taken."""
    name = f".autograder-{label}-{os.urandom(8).hex()}"
    student.running.scratch.write(name, data)
    return name


class _Session:
    """The judge's part while the program runs. Any message may be forged."""

    def __init__(self, student: Student, invocation: Invocation, ran: Ran) -> None:
        self.student, self.invocation, self.ran = student, invocation, ran
        self.lines = list(invocation.lines or ())[::-1]
        self.ends = _MOST_ENDS if END in self.lines else 0  # below 0 once it has been told to stop
        self.room = invocation.most
        self.has_lent = False

    def follow(self, message: Any) -> None:
        while not self._is_last(message):
            answer = self.student.exchange(self._reply(message))
            match answer:
                case ["value", message]:
                    pass
                case _:
                    self.student.refuse(answer)
        if self.room < 0:
            most = f"{self.invocation.most / (1 << 20):.3g} MiB"
            self.ran.turns[-1] = self.ran.turns[-1][:200]
            raise StudentError(
                Failure("limit", f"Too much output: your program printed over {most}. Look for an endless loop.")
            )

    def _is_last(self, message: Any) -> bool:
        match message:
            case ["ended", bytes(printed), int(status), dict(files)]:
                self._add_all(printed)
                self.ran.status = status
                self.ran.files = {
                    name: files[name] for name in self.invocation.wanted if type(files.get(name)) is bytes
                }
            case ["floods", bytes(printed)]:
                self._add(printed)
                self.room = -1
            case ["stopped", _] if self.room < 0 or self.ends < 0:
                pass
            case _:
                return False
        return True

    def _reply(self, message: Any) -> object:
        match message if self.invocation.lines is not None else None:
            case ["prints", bytes(printed)] if self.room >= 0:
                self._add(printed)
                return self.room >= 0
            case ["waits", bytes(printed)] if self.room >= 0:
                self._add(printed)
                return self._next_line() if self.room >= 0 else None
            case ["silent", int(inode)]:
                from ..sandbox.waiting import is_waiting

                process = self.student.running
                return is_waiting(process.offspring(), inode, process.scratch.owner)
            case ["borrows"] if self.student.wall.confined and not self.has_lent:
                self._lend_terminal()
                return None
        self.student.fail("garbled")

    def _next_line(self) -> bytes | None:
        if self.lines:
            self.ran.turns.append(bytearray())
            return self.lines.pop()
        self.ends -= 1
        return END if self.ends >= 0 else None

    def _lend_terminal(self) -> None:
        self.has_lent = True
        pair = terminals.open_pair()
        try:
            self.student.running.lend(list(pair))
        finally:
            for descriptor in pair:
                os.close(descriptor)

    def _add(self, printed: bytes) -> None:
        self.ran.turns[-1] += printed
        self.room -= len(printed)

    def _add_all(self, first: bytes) -> None:
        pieces = [first]
        while len(pieces[-1]) == streams.PIECE and len(pieces) * streams.PIECE <= self.room:
            piece = self.student.call(streams.take)
            pieces.append(piece if isinstance(piece, bytes) else b"")
        self._add(b"".join(pieces))
