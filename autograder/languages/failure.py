"""Why student code gave no value, in words that a student can act on."""

import signal
from typing import Literal

from msgspec import Struct

from ..sandbox.limits import Limits
from ..sandbox.process import Cause
from ..values.text import cut

Kind = Literal["exception", "timeout", "memory", "crash", "limit", "missing", "wrong", "not run"]


class Failure(Struct, frozen=True, array_like=True):
    kind: Kind
    message: str  # the judge's own words: safe to show even where inputs are held out
    detail: str = ""  # the code's own words, which could carry its inputs
    raised: tuple[str, ...] = ()  # an exception's class and its bases
    text: str = ""  # and its message
    lasting: bool = True  # False if it might not happen again, so that it is never cached
    unusable: str = ""  # such as `solution.py could not be imported`, if no test could even start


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
    if name in ("SIGSEGV", "SIGBUS"):
        meaning = "it used memory that is not its own. Look for a bad pointer or index, or recursion without end"
        return Failure("crash", f"Your code crashed with a segmentation fault: {meaning}.")
    if name == "SIGKILL":
        return Failure(
            "crash", f"Your code crashed: it was ended by {name}, or it closed the grader's channel.", lasting=False
        )
    return Failure("crash", f"Your code crashed: it was ended by {name}.")


def too_large(reason: str) -> Failure:
    """The child would not send a value, for this reason of its own."""
    message = "Your answer is too large or too deeply nested to be checked."
    return Failure("limit", message, cut(reason.capitalize(), 200) + ".")
