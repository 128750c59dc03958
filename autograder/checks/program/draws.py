"""How a spec says what `random` gives."""

import re

_AMONG_NUMBERS = re.compile(r"(-?\d+) +of +(-?\d+) *\.\. *(-?\d+)")
_AMONG_WORDS = re.compile(r"(.+?) +of +(.+\|.+)")
_FRACTION = re.compile(r"0?\.\d+")


def parse(text: str) -> tuple[float, str]:
    """The place between 0 and 1, and the item that is meant if it is a word. Raises ValueError."""
    text = text.strip()
    if _FRACTION.fullmatch(text) and float(text) < 1:
        return float(text), ""
    if found := _AMONG_NUMBERS.fullmatch(text):
        value, low, high = map(int, found.groups())
        if not low <= value <= high:
            raise ValueError(f"in `random`, {value} is not one of {low}..{high}")
        return (value - low + 0.5) / (high - low + 1), ""
    if found := _AMONG_WORDS.fullmatch(text):
        word, words = found[1].casefold(), [word.strip().casefold() for word in found[2].split("|")]
        if word not in words:
            raise ValueError(f"in `random`, {found[1]} is not one of {found[2]}")
        return (words.index(word) + 0.5) / len(words), word
    raise ValueError(f"write a draw as `4 of 1..10`, `heads of heads|tails` or `0.25`, not `{text}`")
