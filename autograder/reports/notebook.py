"""A submitted notebook for staff, with what our own run of it showed. Nothing of the student's is active in it."""

import base64
import functools
import re
from itertools import product
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from ..assignment.host import bundled
from ..formats import notebooks
from ..formats.notebooks import Cell
from ..grading.result import Result
from ..languages.notebook.notes import outcomes_in
from ..values.text import cut
from .render import environment

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MOST_MARKDOWN, _MOST_TEXT = 200_000, 20_000  # characters that are laid out, in all; and that one cell shows
_MOST_PASTED = 8 << 20
_LAYOUT = re.compile(r"<!-- (BEGIN|END) QUESTION -->|^(</?(br|hr|div|center)\b[^<>\n]{0,200}> *){1,9}$", re.M)
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")
_NEXT_PART = re.compile(r"<!-- (BEGIN|END) QUESTION|^(#+ |\*\*)(Question|Part|Problem|Exercise)\b", re.M)


def notebook_html(result: Result, name: str, cell: str = "") -> Markup:
    """With `cell`, the part that a rubric item points at, if the notebook has it."""
    data = (result.attachments | result.files)[name]
    try:
        cells = notebooks.cells(data)
    except notebooks.Damaged as damage:
        return Markup('<p class="notice">{} {}.</p>').format(name, damage)
    outcomes = outcomes_in(result.shown[name]) if name in result.shown else {}
    pasted = _pasted(data) if b'"attachments"' in data else {}
    shown, room = [], _MOST_MARKDOWN
    for at in _part(cells, cell):
        one = cells[at]
        text = cut(one.source, _MOST_TEXT).strip("\n")
        html = None
        if one.kind == "markdown" and (room := room - len(text)) > 0:
            html = Markup(_markdown().render(text := _LAYOUT.sub("", text)))
        if text.strip():
            outcome = outcomes.get(one.number)
            shown.append({"cell": one, "text": text, "html": html, "outcome": outcome, "pasted": pasted.get(at, [])})
    template = environment(bundled("templates")).get_template("notebook.html")
    return Markup(template.render(cells=shown, base64=lambda data: base64.b64encode(data).decode()))


def _pasted(data: bytes) -> dict[int, list[str]]:
    """The pictures in Markdown cells, such as a photograph of a proof, as links that hold their data."""
    found: dict[int, list[str]] = {}
    room = _MOST_PASTED
    for at, cell in enumerate(notebooks.document(data)["cells"]):
        attachments = notebooks.mapping(cell, "attachments")
        for name, kind in product(attachments, ("image/png", "image/jpeg", "image/gif")):
            text = notebooks.text(notebooks.mapping(attachments, name).get(kind))
            if _BASE64.fullmatch(text) and (room := room - len(text) - 100) > 0:
                found.setdefault(at, []).append(f"data:{kind};base64,{text}")
    return found


def _part(cells: list[Cell], place: str) -> range:
    """From the question's text to the start of the next one. A place is a label, or words of that text."""
    at = notebooks.find(cells, place)
    if at is None:
        at = next((at for at, cell in enumerate(cells) if cell.kind == "markdown" and place in cell.source), None)
        start = at
    else:
        start = at - (at > 0 and cells[at - 1].kind == "markdown")
    if not place or at is None:
        return range(len(cells))
    later = (end for end in range(at + 1, len(cells)) if _starts_part(cells[end]))
    return range(start or 0, next(later, len(cells)))


def _starts_part(cell: Cell) -> bool:
    return cell.is_test or (cell.kind == "markdown" and bool(_NEXT_PART.search(cell.source)))


@functools.cache
def _markdown() -> "MarkdownIt":
    """Without HTML, links or images, and with mathematics left as it was typed."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["link", "image", "autolink"])
    parser.inline.ruler.before("escape", "mathematics", _mathematics)
    return parser


_MATHEMATICS = re.compile(r"\$\$[^$]{1,2000}\$\$|\$[^$\n]{1,500}\$")


def _mathematics(state: Any, silent: bool) -> bool:
    found = _MATHEMATICS.match(state.src, state.pos, state.posMax)
    if found:
        state.pos = found.end()
        if not silent:
            state.push("code_inline", "code", 0).content = found[0]
    return bool(found)
