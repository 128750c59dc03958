"""Which of a submission's files are source code, and their text."""

import re
from typing import NamedTuple

from ..formats import notebooks
from ..formats.files import Files
from ..languages.python.source import is_script_of_notebook
from .syntax import Syntax, syntax_of

MAX_CHARACTERS = 400_000  # of one submission

# What a tool wrote is the same for all who use that tool, and rare if few do.
_GENERATED = re.compile(r"(^|/)(CMakeFiles|site-packages|bower_components|lcov-report|\.mvn|\.next)/|\.min\.js$")


class Text(NamedTuple):
    name: str
    text: str  # of a notebook, its code cells
    offset: int  # the texts of one submission are numbered on, as if they were one
    syntax: Syntax


def texts_of(files: Files) -> tuple[list[Text], list[str]]:
    """With what had to be left out. The smallest files come first, so a huge one costs the others nothing."""
    sources, notices = [], []
    for name, data in files.items():
        syntax = syntax_of(name)
        if syntax and not _GENERATED.search(name) and not is_script_of_notebook(name, files):
            try:
                sources.append((name, _text(name, data), syntax))
            except notebooks.Damaged as damage:
                notices.append(f"{name} {damage}.")
    texts, cut = [], []
    offset = 0
    for name, whole, syntax in sorted(sources, key=lambda source: (len(source[1]), source[0])):
        text = whole[: max(MAX_CHARACTERS - offset, 0)]
        if len(text) < len(whole):
            cut.append(name)
        if text:
            texts.append(Text(name, text, offset, syntax))
            offset += len(text) + 1
    if cut:
        notices.append(f"too large to compare whole. The end of {cut[0]} is left out.")
    return texts, notices


def _text(name: str, data: bytes) -> str:
    if name.lower().endswith((notebooks.ENDING, f"{notebooks.ENDING}.txt")):
        cells = [cell.source for cell in notebooks.cells(data) if cell.number]
        return "".join(f"{notebooks.as_python(cell) or cell}\n" for cell in cells)  # one that does not parse, as it is
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    text = data[: 4 * MAX_CHARACTERS + 4].decode(encoding, "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
