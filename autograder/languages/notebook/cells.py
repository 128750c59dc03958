"""The cells of a submission's notebook, and what came of running each."""

import re
from collections.abc import Iterable, Mapping

from msgspec import Struct

from ...formats import notebooks
from ...formats.notebooks import Cell
from ..connection import Code
from ..failure import Failure
from ..python.source import notebook_for

_WORD = re.compile(r"[^\W\d]\w*")
_SETS = re.compile(
    r"^[ \t]{0,80}(?:(?:def|class) +(\w+)|(?:import|from) ([^#\n]*)|for ([\w, ()]{1,200}) in |([^=#\n]{1,200}?)=(?!=))",
    re.M,
)


class Outcome(Struct):
    """What came of one cell."""

    failure: Failure | None = None
    line: int = 0  # of the cell, at which it failed
    cpu: float = 0
    printed: str = ""
    pictures: list[bytes] = []  # as the student's process sent them, which calls them PNG files
    skipped: list[str] = []
    ended_process: bool = False


def cells_of(code: Code) -> list[Cell]:
    """None where the notebook is missing or damaged."""
    try:
        return notebooks.cells(code.files.get(notebook_for(code.names[0]), b""))
    except notebooks.Damaged:
        return []


def cell_name(code: Code, cell: Cell) -> str:
    return f"{notebook_for(code.names[0])}, cell {cell.number}"


def _set_by(source: str) -> set[str]:
    """The names that code seems to set or change. It is read as text, since it may not be valid Python."""
    names: set[str] = set()
    for function, imported, loop, target in _SETS.findall(source):
        names.update(_WORD.findall(f"{function} {imported} {loop}"))
        names.update(re.findall(r"(?:^|,)[\s(]*([^\W\d]\w*)", re.sub(r"\[[^\[]*\]", "", target)))
    return names - {"import", "as"}


def to_blame(cells: Iterable[Cell], outcomes: Mapping[int, Outcome], test: str) -> int:
    """The number of the first failed cell on which the names in a test's code depend, or else 0."""
    spoilt: dict[str, int] = {}
    for cell in cells:
        outcome = outcomes.get(cell.number)
        if not outcome or cell.is_test or not (spoilt or outcome.failure):
            continue
        sets = _set_by(cell.source)
        uses = set(_WORD.findall(_SETS.sub(_unless_plain_target, cell.source)))
        earlier = min((spoilt[name] for name in uses if name in spoilt), default=0)
        if earlier:
            spoilt |= dict.fromkeys(sets, earlier)
        elif outcome.failure:
            not_run = cell.source.split("\n")[max(0, outcome.line - 1) :]
            spoilt |= dict.fromkeys(_set_by("\n".join(not_run)), cell.number)
        else:
            for name in sets:
                spoilt.pop(name, None)
    return min((spoilt[name] for name in _WORD.findall(test) if name in spoilt), default=0)


def _unless_plain_target(match: re.Match[str]) -> str:
    """`x = ` and `def x` do not use what `x` was."""
    return " " if match[1] or (match[4] or "").strip().isidentifier() else match[0]
