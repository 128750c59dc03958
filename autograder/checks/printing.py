"""Comparing what code printed. None stands for more than is kept."""

from itertools import zip_longest

from ..values.compare import text_difference

TOO_MUCH = "Your code printed far more than it should."


def lines(text: str) -> list[str]:
    """Without the spaces at their ends, or empty ones at the end."""
    return [line.rstrip() for line in text.rstrip().splitlines()]


def printing_difference(expected: str, actual: str | None) -> str | None:
    if actual is None:
        return TOO_MUCH
    for number, (want, got) in enumerate(zip_longest(lines(expected), lines(actual)), 1):
        if got is None:
            return (
                "Your code printed nothing." if number == 1 else f"The printing should go on after line {number - 1}."
            )
        if want is None:
            return (
                "Expected nothing to be printed."
                if number == 1
                else f"The printing should end after line {number - 1}."
            )
        if want != got:
            return f"Line {number} of what is printed. {text_difference(want, got)}"
    return None
