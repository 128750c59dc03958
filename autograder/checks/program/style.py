"""When two outputs count as the same. Each is gone through piece by piece, so a large one needs no more memory."""

import math
import re
import string
from collections.abc import Iterator
from itertools import zip_longest
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

Mode = Literal["lines", "words", "exact", "tokens", "tokens_and_spaces"]
Gap = Annotated[float, Meta(ge=0)]

_NOT_WITHIN = r"(?<![\w.])(?<!(?<![\w.])[-+])"  # a word, a number, or a number with a sign
NUMBER = _NOT_WITHIN + r"[-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?!\.?[0-9])"
_NUMBERS = re.compile(f"({NUMBER})")
_WHOLE = re.compile(r"[-+]?[0-9]+")
_FLOAT = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_LINE = re.compile(r"^.*$", re.M)
_PIECES = {
    "lines": _LINE,
    "exact": _LINE,
    "words": re.compile(r"\S+"),
    "tokens": re.compile(r"\S+", re.A),
    "tokens_and_spaces": re.compile(r"\S+|\s+", re.A),
}


class Within(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Two numbers agree if they are within either."""

    relative: Annotated[Gap, Meta(description="A share of the expected number")] = 0
    absolute: Gap = 0


class Parting(NamedTuple):
    """Where two texts first differ: the place in each, and the piece there, or None at its end."""

    expected_at: int
    actual_at: int
    expected: str | None
    actual: str | None


class Style(NamedTuple):
    mode: Mode = "lines"
    ignore_case: bool = False
    within: Within | None = None

    @property
    def by_line(self) -> bool:
        return self.mode in ("lines", "exact")

    def parting(self, expected: str, actual: str) -> Parting | None:
        if expected == actual:
            return None
        for want, got in zip_longest(self._pieces(expected), self._pieces(actual)):
            if not want or not got or not self.same(want[0], got[0]):
                places = want.start() if want else len(expected), got.start() if got else len(actual)
                return Parting(*places, want[0] if want else None, got[0] if got else None)
        return None

    def same(self, want: str, got: str) -> bool:
        """For two pieces: lines, words or tokens."""
        if self.mode == "lines":
            want, got = want.rstrip(), got.rstrip()
        if want == got:
            return True
        if self.mode in ("tokens", "tokens_and_spaces"):
            return self._same_token(want, got)
        if self.ignore_case:
            want, got = want.casefold(), got.casefold()
        if not self.within:
            return want == got
        wanted = _NUMBERS.split(want)
        found = _NUMBERS.split(got, maxsplit=len(wanted))
        if wanted[::2] != found[::2]:
            return False
        return all(is_near(*pair, self.within) for pair in zip(wanted[1::2], found[1::2], strict=True))

    def lines(self, text: str) -> list[str]:
        """As they are shown, without what does not count."""
        if self.mode in ("exact", "tokens_and_spaces"):
            return text.split("\n")
        lines = text.rstrip().split("\n")
        if self.mode == "lines":
            return [line.rstrip() for line in lines]
        return [re.sub(r"\s+", " ", line, flags=self._spaces).strip(" ") for line in lines if line.strip()] or [""]

    @property
    def _spaces(self) -> int:
        return _PIECES[self.mode].flags

    def _pieces(self, text: str) -> Iterator[re.Match[str]]:
        return _PIECES[self.mode].finditer(text.rstrip() if self.mode == "lines" else text)

    def _same_token(self, want: str, got: str) -> bool:
        """By the rules of programming contests: a number is a whole token, and only A to Z have a case."""
        if self.within and _FLOAT.fullmatch(want) and math.isfinite(float(want)):
            return bool(_FLOAT.fullmatch(got)) and abs(float(want) - float(got)) <= _bound(float(want), self.within)
        return self.ignore_case and want.translate(_ASCII_LOWER) == got.translate(_ASCII_LOWER)


def _bound(expected: float, within: Within) -> float:
    return max(within.absolute, within.relative * abs(expected))


def is_near(want: str, got: str, within: Within, whole_too: bool = False) -> bool:
    """Two whole numbers, such as counts or years, were not rounded, and so must be equal."""
    if not whole_too and _WHOLE.fullmatch(want) and _WHOLE.fullmatch(got):
        return want == got
    expected = float(want)
    if not math.isfinite(expected):
        return want == got
    slack = 4 * math.ulp(expected)  # so that 20.04 is within 0.01 of 20.03
    return abs(expected - float(got)) <= _bound(expected, within) + slack
