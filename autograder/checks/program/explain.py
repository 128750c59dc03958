"""How a wrong output differs from the right one."""

import difflib
import re
from itertools import zip_longest

from ...values.compare import text_difference
from ...values.text import cut
from ..verdict import Verdict
from .style import Parting, Style

_SHORT, _WINDOW, _DIFF_LINES = 8, 200, 30  # lines: shown whole; searched for a diff; shown of a diff
_LONGEST = 1 << 16  # characters of each text that are looked at, either side of the difference


def decoded(printed: bytes) -> str:
    """A byte that is no UTF-8 stays distinct from any text."""
    return printed.decode(errors="surrogateescape").replace("\r\n", "\n")


def shown(text: str, most: int = 1000) -> str:
    return cut(text, most).encode(errors="surrogateescape").decode(errors="backslashreplace")


def compare(expected: str, actual: str, style: Style) -> Verdict:
    parting = style.parting(expected, actual)
    if not parting:
        return Verdict("passed")
    want = style.lines(_window(expected, parting.expected_at))
    got = style.lines(_window(actual, parting.actual_at))
    spacing = "".join("".join(want).split()) == "".join("".join(got).split())
    message = "Wrong output."
    if not actual.strip() and expected.strip():
        message = "Your program printed nothing."
    elif spacing and not style._replace(mode="words").parting(expected, actual):
        message += " Only spaces or line breaks differ."
    elif not style.ignore_case and not style._replace(ignore_case=True).parting(expected, actual):
        message += " Only capital letters differ."

    line = actual.count("\n", 0, parting.actual_at) + 1
    got = [theirs if _agree(theirs, own, style) else own for theirs, own in zip_longest(want, got) if own is not None]
    differing = [at for at, pair in enumerate(zip_longest(want, got)) if pair[0] != pair[1]] or [0]
    wrong = {line + at - differing[0]: repr(got[at] if at < len(got) else None)[:200] for at in differing}
    verdict = Verdict("wrong", message, detail=_where(expected, actual, parting, style), wrong=wrong)
    lengths = [text.rstrip("\n").count("\n") + 1 for text in (expected, actual)]
    if max(lengths) <= _SHORT:
        verdict.expected, verdict.actual = (
            shown("\n".join(style.lines(text[:_LONGEST]))) for text in (expected, actual)
        )
    if max(len(want), len(got)) > 1:
        verdict.detail = f"{verdict.detail}\n{_diff(want, got, spacing)}".strip()
    return verdict


def _agree(want: str | None, got: str, style: Style) -> bool:
    return want is not None and not style.parting(want, got)


def _window(text: str, at: int) -> str:
    """From two lines before a place."""
    before = text[max(0, at - _LONGEST) : at].rsplit("\n", 3)[-3:]
    after = text[at : at + _LONGEST].split("\n", _WINDOW)[:_WINDOW]
    return shown("\n".join(before) + "\n".join(after), 2 * _LONGEST)


def _where(expected: str, actual: str, parting: Parting, style: Style) -> str:
    if expected.rstrip("\n") == actual.rstrip("\n"):
        ends = [len(text) - len(text.rstrip("\n")) for text in (expected, actual)]
        return f"Line breaks at the end: expected {ends[0]}, got {ends[1]}."
    if parting.expected is None or parting.actual is None:
        agreed = actual[: parting.actual_at].rstrip("\n")
        lines = agreed.count("\n") + 1
        if not agreed.strip():
            return "Nothing should be printed." if parting.actual else ""
        if parting.actual and not style.by_line:
            return f"Line {lines}. The output should end before {shown(parting.actual, 40)!r}."
        return f"The output should {'end' if parting.expected is None else 'go on'} after line {lines}."
    want, got = parting.expected, parting.actual
    if style.mode == "lines":
        want, got = want.rstrip(), got.rstrip()
    line = actual.count("\n", 0, parting.actual_at) + 1
    return f"Line {line}. {text_difference(shown(want, _LONGEST), shown(got, _LONGEST))}"


def _diff(expected: list[str], actual: list[str], spacing: bool) -> str:
    """The lines around the first difference. Spaces are drawn where they matter and could not be seen."""
    rows = []
    for line in list(difflib.unified_diff(expected, actual, n=2, lineterm=""))[3:]:
        mark, text = line[0], line[1:200] + "…" * (len(line) > 200)
        if mark in "+-":
            text = re.sub(" " if spacing else " (?= *$)", "·", text).replace("\t", "→") or "(empty line)"
        rows.append("  …" if mark == "@" else f"{mark} {text}")
    more = ["  …"] if len(rows) > _DIFF_LINES else []
    legend = "- expected, + yours" + (", · a space, → a tab" if any("·" in row or "→" in row for row in rows) else "")
    return "\n".join([f"({legend})", *rows[:_DIFF_LINES], *more]) if rows else ""
