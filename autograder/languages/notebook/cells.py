"""The cells of a submission's notebook, and what came of running each."""

import functools
import re
from collections.abc import Iterable, Mapping

from msgspec import Struct

from ...errors import GraderError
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
    is_restored: bool = False


def cells_of(code: Code) -> list[Cell]:
    """None where the notebook is missing or damaged."""
    try:
        cells = notebooks.cells(code.files.get(notebook_for(code.names[0]), b""))
    except notebooks.Damaged:
        return []
    return _restored(cells, code.starter) if code.starter else cells


def _restored(cells: list[Cell], starter: bytes) -> list[Cell]:
    """With nbgrader's test cells and locked ones as they were handed out.

    Of several copies, the first that is unchanged counts. The others are the student's own code.
    """
    try:
        fixed = {cell.locked_as: cell for cell in notebooks.cells(starter) if cell.locked_as}
    except notebooks.Damaged as damage:
        raise GraderError(f"The starter notebook {damage}.") from None
    restored = list(cells)
    code = [at for at, cell in enumerate(cells) if cell.kind == "code"]
    counting: set[int] = set()
    for name, given in fixed.items():
        marked = [at for at in code if name in cells[at].labels]
        same = [at for at in code if cells[at].source == given.source and given.source.strip() and at not in counting]
        unchanged = [at for at in marked if at in same] if marked else same
        for at in marked:
            source = "" if at in unchanged and given.is_test else cells[at].source
            restored[at] = cells[at]._replace(source=source, labels=cells[at].labels - {name}, is_test=False)
        for at in (unchanged or marked)[:1]:
            counting.add(at)
            number = cells[at].number or len(cells) + at + 1
            restored[at] = given._replace(number=number, is_restored=not unchanged and bool(cells[at].number))
    return restored


def cell_name(code: Code, cell: Cell) -> str:
    return f"{notebook_for(code.names[0])}, cell {cell.number}"


@functools.lru_cache(maxsize=1024)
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


def misplaced(cells: list[Cell], position: int, place: str, test: str) -> str:
    """A sentence on where a test ran, if the cell that marks its place seems to have been moved or deleted."""
    marks = sum(cell.kind == "code" and place in cell.labels for cell in cells)
    ran = max((cell.number for cell in cells[:position]), default=0)
    setters: dict[str, list[int]] = {name: [] for name in _WORD.findall(test)}
    for cell in cells:
        for name in _set_by(cell.source) & setters.keys() if cell.number and not cell.is_test else ():
            setters[name].append(cell.number)
    for numbers in filter(None, setters.values()):
        if numbers[0] > ran:
            return f"This test ran where the notebook checks {place}, before cell {numbers[0]} sets what it uses."
        if marks != 1 and len(earlier := [number for number in numbers if number <= ran]) > 1:
            where = f"where the notebook last checks {place}" if marks else f"at the end, as no cell checks {place}"
            return f"This test ran {where}. By then, cell {earlier[-1]} had set again what it uses."
    return ""
