"""The faults that are not a student's. Each carries a message for the person at the terminal."""

from collections.abc import Iterable


class UsageError(Exception):
    """Wrong usage or an invalid input file. Exit status 2."""


class GraderError(Exception):
    """A fault of the grader or the assignment. It never becomes a zero. Exit status 1."""


class WallError(Exception):
    """Student code cannot be confined here, so nothing is graded. Exit status 1."""


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or else all of them."""
    import difflib

    choices = sorted(known)
    if close := difflib.get_close_matches(word.lower(), choices, n=1):
        return f"Did you mean '{close[0]}'?"
    return f"Choose from: {', '.join(choices)}." if choices else "There are none to choose from."


def describe(error: BaseException) -> str:
    """One line for staff on what went wrong, and where if it was not foreseen."""
    import traceback
    from pathlib import Path

    if isinstance(error, GraderError | UsageError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    places = [f" ({Path(frame.filename).name}, line {frame.lineno})" for frame in frames[-1:]]
    return f"{type(error).__name__}: {error}{''.join(places)}"
