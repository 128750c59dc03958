"""Writes the findings: `pairs.csv`, and pages for staff that need no server."""

import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..course.output import PAIRS, SIMILAR
from ..formats.files import OUTPUT_MARK, write_atomic
from ..formats.sheets import csv_file
from ..formats.text import count
from ..reports.render import render
from .entry import Class
from .findings import Findings, Pair
from .listing import GIVEN, Line, Listing
from .passages import Passage, passages

INDEX = "index.html"
PAGES = 100  # pairs that have a page
_BINS = 50
_PASSAGES, _PASSAGE_LINES = 40, 300  # that a page sets side by side
_DOUBTS = {
    "few": "There are too few submissions to tell what is usual, so no pair is pointed out.",
    "short": "The task is too short to tell: honest work of this size can be identical. No pair is pointed out.",
    "alike": "Most of the class's work is nearly the same, so no pair stands out from it. "
    "Look at the closest pairs: what they share may be starter code, or one source that many copied.",
}


class Shown(NamedTuple):
    passage: Passage
    a: list[Line]
    b: list[Line]


def headline(findings: Findings) -> str:
    if findings.doubt:
        return _DOUBTS[findings.doubt]
    if not findings.standing_out:
        return "No pair stands out from this class."
    verbs = ("stands", "is") if findings.standing_out == 1 else ("stand", "are")
    return f"{count(findings.standing_out, 'pair')} {verbs[0]} out from this class, and {verbs[1]} worth a look."


def write_pages(output: Path, course: Path, compared: Class, findings: Findings) -> Path:
    """Returns the first page."""
    folder = output / SIMILAR / compared.assignment
    output.mkdir(0o770, parents=True, exist_ok=True)
    (output / SIMILAR).mkdir(0o770, exist_ok=True)
    write_atomic(output / SIMILAR / OUTPUT_MARK, "Not part of a submission or an assignment.\n")
    folder.mkdir(exist_ok=True)
    paged = findings.pairs[:PAGES]
    pages = {pair[:2]: f"pair-{rank}.html" for rank, pair in enumerate(paged, 1)}
    names: dict[str, object] = {"compared": compared, "entries": compared.entries, "findings": findings, "pages": pages}
    names["headline"] = headline(findings)
    for rank, pair in enumerate(paged, 1):
        page = render(course, "similarity/pair.html", rank=rank, **names, **_sides(compared, findings, pair))
        write_atomic(folder / pages[pair[:2]], page)
    for old in folder.glob("pair-*.html"):
        if old.name not in pages.values():
            old.unlink()
    bins = Counter(min(math.floor(score * _BINS), _BINS - 1) for score in findings.closest)
    names["bins"] = [bins[at] for at in range(_BINS)]
    write_atomic(folder / INDEX, render(course, "similarity/index.html", **names))
    return folder / INDEX


def _sides(compared: Class, findings: Findings, pair: Pair) -> dict[str, object]:
    first, second = compared.entries[pair.a].code, compared.entries[pair.b].code
    found = passages(first.tokens, second.tokens, findings.rarity)
    a = Listing(first, (passage.a for passage in found[:_PASSAGES]))
    b = Listing(second, (passage.b for passage in found[:_PASSAGES]))
    shown = [
        Shown(
            passage,
            a.between(passage.a[0][0], passage.a[-1][1], _PASSAGE_LINES),
            b.between(passage.b[0][0], passage.b[-1][1], _PASSAGE_LINES),
        )
        for passage in found[:_PASSAGES]
    ]
    return {"pair": pair, "shown": shown, "found": len(found), "whole": [a.whole(), b.whole()], "GIVEN": GIVEN}


def rows(compared: Class, findings: Findings) -> Iterator[list[str]]:
    """Each member of a group has a row."""
    for pair in findings.pairs:
        for a in compared.entries[pair.a].ids:
            for b in compared.entries[pair.b].ids:
                yield [a, b, f"{pair.score:.4f}"]


def write_pairs(output: Path, by_assignment: dict[str, list[list[str]]]) -> Path:
    several = len(by_assignment) > 1
    table = [["a", "b", "score"] + ["assignment"] * several]
    table += [row + [name] * several for name, found in by_assignment.items() for row in found]
    write_atomic(output / PAIRS, csv_file(table))
    return output / PAIRS
