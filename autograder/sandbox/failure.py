"""Why student code gave no value, in words that a student can act on."""

import builtins
import re
import signal
import sys
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from .inside.values import cut
from .limits import Limits
from .process import Cause

Kind = Literal["exception", "timeout", "memory", "crash", "limit", "missing", "wrong", "not run"]

_GUARD = 'Put code that should not run on import under `if __name__ == "__main__":`.'
_PYTHON_2_SYNTAX = re.compile(rb"^\s*(print\s+[\w\"'\[]|except\s+\w+\s*,\s*\w+\s*:)|\blambda\s*\(", re.M)
_PYTHON_2_NAMES = {"xrange", "raw_input", "unicode", "basestring", "iteritems", "itervalues", "iterkeys"}
_PYTHON_2_NAMES |= {"has_key", "maxint", "cPickle", "izip"}


class Failure(Struct, frozen=True, array_like=True):
    kind: Kind
    message: str  # the judge's own words: safe to show even where inputs are held out
    detail: str = ""  # the code's own words, which could carry its inputs
    raised: tuple[str, ...] = ()  # an exception's class and its bases
    text: str = ""  # and its message
    lasting: bool = True  # False if it might not happen again, so that it is never cached


class StudentError(Exception):
    """Student code did not give a value."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class Raised(Struct, array_like=True):
    """An exception as the child describes it. Any of it may be forged."""

    classes: tuple[str, ...]
    text: str
    name: str
    frames: list[tuple[str, int, str]]


def stopped(cause: Cause, code: int, limits: Limits, printed: int) -> Failure:
    match cause:
        case "cpu":
            advice = (
                "It printed without end." if printed > 1 << 20 else "Look for a loop that never ends, or slow code."
            )
            return Failure("timeout", f"Timed out: your code used over {limits.time:g} s of CPU time. {advice}")
        case "waiting":
            message = f"Timed out: your code was still running or waiting well past the {limits.time:g} s limit."
            return Failure("timeout", f"{message} Look for an endless loop, a sleep or a lock.", lasting=False)
        case "deadline":
            return Failure("not run", "Not reached: the time for grading this submission ran out.", lasting=False)
        case "memory":
            return Failure("memory", f"Out of memory: your code needed more than {limits.memory} MiB.")
        case "processes":
            return Failure("limit", f"Your code started more than {limits.processes} processes and threads.")
        case "disk":
            return Failure("limit", f"Your code wrote more than {limits.disk} MiB of files.")
        case "output":
            return Failure("limit", f"Too much output: your code printed more than {limits.output} MiB.")
        case "garbled":
            return Failure("crash", "Your code wrote to the grader's channel, so its answer could not be read.")
    if code >= 0:
        return Failure("crash", "Your code exited before it gave an answer.", f"Its exit status was {code}.")
    name = next((known.name for known in signal.Signals if known == -code), "a signal")
    meaning = {"SIGSEGV": " (a segmentation fault)", "SIGKILL": ", or it closed the grader's channel"}.get(name, "")
    return Failure("crash", f"Your code crashed: it was ended by {name}{meaning}.", lasting=name != "SIGKILL")


def too_large(reason: str) -> Failure:
    """The child would not send a value, for this reason of its own."""
    message = "Your answer is too large or too deeply nested to be checked."
    return Failure("limit", message, cut(reason.capitalize(), 200) + ".")


def raised(
    error: Raised, files: Mapping[str, bytes], packages: tuple[str, ...], limits: Limits, innocent: bool
) -> Failure:
    """`innocent` says that the child has seen no input yet, so its own words can give nothing away."""
    lines = {file: files[file].splitlines() for file in {frame[0] for frame in error.frames[:10]} & set(files)}
    frames = [frame for frame in error.frames[:10] if 0 < frame[1] <= len(lines.get(frame[0], ()))]
    known = (name for name in error.classes if isinstance(getattr(builtins, name, None), type))
    kind = next((name for name in known if issubclass(getattr(builtins, name), BaseException)), "Exception")
    if kind == "MemoryError":
        return stopped("memory", 0, limits, 0)
    if kind == "OSError" and error.text.startswith("[Errno 27]"):
        return stopped("disk", 0, limits, 0)

    text = cut(error.text, 2000)
    last = cut(error.classes[0], 100) + (f": {text}" if text else "") if error.classes else kind
    trace = [
        f'  File "{file}", line {line}, in {cut(function, 100)}\n'
        f"    {cut(lines[file][line - 1].decode(errors='replace').strip(), 200)}"
        for file, line, function in frames
    ]
    detail = "\n".join(["Traceback (most recent call last):", *trace, last] if trace else [last])
    place = f" at {frames[-1][0]}, line {frames[-1][1]}" if frames else ""
    message = f"Your code raised {kind}{place}."
    if innocent:
        message = f"Your code could not be imported{place}: {cut(last, 300).rstrip('.')}."

    source = files[frames[-1][0]] if frames else b""
    package = error.name.partition(".")[0]
    written = package.isidentifier() and package.encode() in source  # so naming it gives nothing away
    syntax = "SyntaxError" in error.classes
    if (syntax and _PYTHON_2_SYNTAX.search(source)) or (written and package in _PYTHON_2_NAMES):
        message += " This looks like Python 2; the grader runs Python 3."
    elif kind == "ModuleNotFoundError" and written and package not in {*sys.stdlib_module_names, *packages}:
        allowed = "".join(f", {name}" for name in packages)
        message += (
            f" `{package}` is neither allowed nor in your submission:"
            f" use only the standard library{allowed} and your own modules."
        )
    elif kind in ("SystemExit", "EOFError"):
        action = "It exits the program." if kind == "SystemExit" else "It asks for input, and there is none."
        message += f" {action} {_GUARD if innocent else ''}".rstrip()
    elif innocent and frames and not syntax and "ImportError" not in error.classes:
        message += f" Line {frames[0][1]} of {frames[0][0]} runs on import. {_GUARD}"
    return Failure("exception", message, detail, error.classes[:20], text)
