"""Where a program was when it failed, in the student's own lines. The program may have forged any of it."""

import posixpath
import re
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from ..values.text import cut
from .connection import Code
from .failure import Failure

_MOST_SOURCE = 1 << 20  # bytes of a file that are looked at
_MOST_LINES = 500
_MOST_FRAMES = 8
_FOLDER = re.compile(r"[^\s(]{0,300}?autograder-\w+[/\\]work[/\\](\./|cc\w{6}\.o: ?)?")


class Frame(NamedTuple):
    file: str
    line: int
    function: str


def own_file(path: str, code: Code) -> str:
    """The submitted or provided file that a tool means by this path, or by this bare name; else ""."""
    path = posixpath.normpath(path.replace("\\", "/"))
    if inside := re.search(r"autograder-\w+/work/(.*)", path):
        ends = [name for name in code.files if f"/{inside[1]}".endswith(f"/{name}")]
        return max(ends, key=len, default="")
    if path in code.files:
        return path
    return next((name for name in (*code.names, *code.files) if name.endswith(f"/{path}")), "")


def without_folder(text: str) -> str:
    """Less the working folder's path, which means nothing to a student and differs from run to run."""
    return _FOLDER.sub("", text)


def placed(failure: Failure, claimed: list[Frame], code: Code) -> Failure:
    """The failure with its line, and the calls that led there. The innermost frame comes first."""
    frames = own_frames(claimed, code)
    where = place(frames, code)
    message = f"{failure.message} It was{where}." if where else failure.message
    return replace(failure, message=message, detail="\n".join([failure.detail, *shown(frames, code)]).strip("\n"))


def own_frames(claimed: list[Frame], code: Code) -> list[Frame]:
    frames = (frame._replace(file=own_file(frame.file, code)) for frame in claimed[:200])
    return [frame for frame, _ in groupby(frames) if frame.file and _statement(frame, code)][:_MOST_FRAMES]


def shown(frames: list[Frame], code: Code) -> list[str]:
    lines = []
    for frame in frames:
        inside = f", in {cut(frame.function, 100)}" if frame.function else ""
        lines += [f"  {frame.file}, line {frame.line}{inside}", f"    {cut(_statement(frame, code), 200)}"]
    return lines


def place(frames: list[Frame], code: Code) -> str:
    """For a message that is shown where inputs are held out, and so must have little room to carry one.

    It is a line of code, near enough to the top of a file that the spec asks for.
    """
    for frame in frames:
        if frame.file in code.names and frame.line <= _MOST_LINES:
            statement = _statement(frame, code)
            is_comment = statement.startswith("#") and frame.file.endswith((".py", ".ipynb"))
            if statement and not is_comment:
                return f" at {frame.file}, line {frame.line}"
    return ""


def _statement(frame: Frame, code: Code) -> str:
    lines = code.files.get(frame.file, b"")[:_MOST_SOURCE].splitlines()
    return lines[frame.line - 1].decode(errors="replace").strip() if 0 < frame.line <= len(lines) else ""
