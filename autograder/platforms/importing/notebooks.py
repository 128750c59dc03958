"""The notebooks that an import reads and writes."""

from pathlib import Path
from typing import Any

from ...errors import UsageError
from ...formats import notebooks
from ...formats.files import digest

Notebook = dict[str, Any]
RawCell = dict[str, Any]


def read(path: Path) -> Notebook:
    try:
        data = path.read_bytes()
        notebooks.cells(data)
        return notebooks.document(data)
    except notebooks.Damaged as damage:
        raise UsageError(f"{path} {damage}.") from None


def sources(cells: list[RawCell], kind: str) -> str:
    return "\n".join(cell["source"] for cell in cells if cell.get("cell_type") == kind)


def markdown_cell(source: str) -> RawCell:
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def fresh(notebook: Notebook, cells: list[RawCell]) -> bytes:
    """With these cells, and no outputs, which could show an answer. Of the metadata only the kernel's is kept."""
    cleared = []
    for at, cell in enumerate(cells):
        if cell.get("cell_type") == "code":
            cell = cell | {"outputs": [], "execution_count": None}
        if notebook.get("nbformat_minor", 0) >= 5:
            cell = {"id": digest([str(at), cell["source"]])[:8]} | cell
        cleared.append(cell)
    metadata = {key: value for key, value in notebook["metadata"].items() if key in ("kernelspec", "language_info")}
    return notebooks.written(notebook | {"cells": cleared, "metadata": metadata})
