"""Expected text with `...`, `{{patterns}}` and `{{numbers +- gaps}}` in it.

The stretches between the `...` are looked for one after another, each at its first place. One expression for the
whole would take a time that grows as a power of the output's length.
"""

import contextlib
import functools
import re
import signal
import sys
import threading
from collections.abc import Iterator
from typing import NamedTuple

from ...values.base import Incomparable
from .style import NUMBER, Style, Within, is_near

_BRACES = re.compile(r"\{\{(.+?)\}\}(?!\})")
_SPECIAL = re.compile(rf"{_BRACES.pattern}|\.\.\.")
_NEAR = re.compile(rf"\s*({NUMBER})\s*(?:\+-|\+/-|±)\s*([0-9.]+(?:[eE]-?[0-9]+)?)\s*(%?)\s*")
_PATIENCE = 2  # CPU seconds


class Wanted(NamedTuple):
    number: str
    within: Within
    whole_too: bool


class Stretch(NamedTuple):
    expression: re.Pattern[str]
    numbers: list[Wanted]  # for its groups n0, n1, …

    def fits(self, found: re.Match[str]) -> bool:
        return all(
            is_near(wanted.number, found[f"n{at}"], wanted.within, wanted.whole_too)
            for at, wanted in enumerate(self.numbers)
        )


def has_patterns(template: str) -> bool:
    return bool(_SPECIAL.search(template))


def matches(template: str, text: str, style: Style) -> bool:
    """Raises Incomparable if the spec's pattern takes too long over this text."""
    text, at = _plain(text, style), 0
    with _limited():
        for stretch in stretches(template, style):
            found = stretch.expression.search(text, at)
            while found and not stretch.fits(found):
                found = stretch.expression.search(text, found.start() + 1)
            if not found:
                return False
            at = found.end()
    return True


@functools.cache
def stretches(template: str, style: Style) -> list[Stretch]:
    """Raises ValueError for a pattern that is not valid."""
    template = _plain(template, style)
    gaps = [found for found in _SPECIAL.finditer(template) if not found[1]]
    starts = [0, *(gap.end() for gap in gaps)]
    ends = [*(gap.start() for gap in gaps), len(template)]
    parts = [template[start:end] for start, end in zip(starts, ends, strict=True)]
    return [_stretch(part, at == 0, at == len(gaps), style) for at, part in enumerate(parts)]


def _plain(text: str, style: Style) -> str:
    return "\n".join(style.lines(text)) if style.by_line else " ".join(text.split())


def _stretch(part: str, is_first: bool, is_last: bool, style: Style) -> Stretch:
    """Spaces beside a `...` count for nothing, and a line break there is the start or the end of a line."""
    core = part if is_first else part.lstrip()
    before = part[: len(part) - len(core)]
    after = "" if is_last else core[len(core.rstrip()) :]
    core = core[: len(core) - len(after)]
    if not core:
        return Stretch(re.compile(""), [])
    numbers: list[Wanted] = []
    pieces = _BRACES.split(core)
    body = "".join(_braced(p, numbers) if at % 2 else _literal(p, numbers, style) for at, p in enumerate(pieces))
    if is_first:
        start = r"\A"
    elif "\n" in before:
        start = "^" + re.escape(before.rpartition("\n")[2])
    else:
        start = _not_after(core[0])
    end = r"\Z" if is_last else "$" if "\n" in after else _not_before(core[-1])
    try:
        return Stretch(re.compile(start + body + end, re.M | (re.I if style.ignore_case else 0)), numbers)
    except re.error as error:
        raise ValueError(f"the pattern in `{core.strip()}` is not valid: {error.msg}") from None


def _not_after(first: str) -> str:
    """A `...` takes no part of a word or a number, so that `...VALID` is not met by `INVALID`, nor `...5` by `-5`."""
    if first.isdigit():
        return r"(?<!\w)(?<![0-9][.,])(?<!(?<!\w)[-.])"
    return r"(?<!\w)" if first.isalpha() else r"(?!(?<=[0-9])[0-9])"


def _not_before(last: str) -> str:
    if last.isdigit():
        return r"(?![.,]?[0-9])"
    return r"(?!\w)" if last.isalpha() else r"(?!(?<=[0-9])[0-9])"


def _literal(text: str, numbers: list[Wanted], style: Style) -> str:
    if not style.within:
        return re.escape(text)
    pieces = enumerate(re.split(f"({NUMBER})", text))
    return "".join(_number(Wanted(p, style.within, False), numbers) if at % 2 else re.escape(p) for at, p in pieces)


def _braced(text: str, numbers: list[Wanted]) -> str:
    if not (near := _NEAR.fullmatch(text)):
        return f"(?:{text})"
    gap = float(near[2])
    return _number(Wanted(near[1], Within(relative=gap / 100) if near[3] else Within(absolute=gap), True), numbers)


def _number(wanted: Wanted, numbers: list[Wanted]) -> str:
    numbers.append(wanted)
    return f"(?P<n{len(numbers) - 1}>{NUMBER})"


@contextlib.contextmanager
def _limited() -> Iterator[None]:
    """A pattern such as `(a+)+b` can take for ever over what a student prints. Only a signal stops `re`."""

    def give_up(*_: object) -> None:
        raise Incomparable("a pattern of the dialogue takes too long over this output")

    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, _PATIENCE)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
