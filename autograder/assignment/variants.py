"""Other solutions that an assignment keeps: right ones in `solutions/`, known-wrong ones in `mistakes/`.

Each is a YAML file of changes to the reference, or a folder of files to lay over it.
"""

from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from ..errors import UsageError
from ..formats import notebooks
from ..formats.files import Files, read_folder
from ..formats.typed_yaml import Reader
from .choices import picked
from .spec import Spec


class Change(Struct, kw_only=True, forbid_unknown_fields=True):
    """Replace the one place that reads `find`. Without `find`, add to the end of the file."""

    find: str = ""
    put: str = ""
    file: str | None = None


class Recipe(Struct, kw_only=True, forbid_unknown_fields=True):
    hint: str = ""
    question: Annotated[str, Meta(extra={"among": "questions"})] | None = None
    changes: list[Change] = []
    also: list[list[Change]] = []


class Variant(NamedTuple):
    name: str
    hint: str  # what to tell a student who makes this mistake
    question: str | None  # where to look for it; by default everywhere
    forms: list[Files]  # the solution, then each other way of making the same mistake


def load_variants(folder: Path, reference: Files, spec: Spec) -> list[Variant]:
    variants, main = [], picked(spec.files, reference)[0]
    choices = {"questions": {question.id: question for question in spec.questions}}
    for path in sorted(folder.glob("[!._]*")):
        if path.is_dir():
            files = read_folder(path)
            hint = files.pop("hint.txt", b"").decode("utf-8-sig", "replace")
            variants.append(Variant(path.name, hint.strip(), None, [_laid_over(reference, files, spec)]))
        elif path.suffix in (".yaml", ".yml"):
            recipe = Reader(path, choices).load(Recipe)
            first = _changed(reference, recipe.changes, main, path)
            forms = [first, *(_changed(first, more, main, path) for more in recipe.also)]
            variants.append(Variant(path.stem, recipe.hint.strip(), recipe.question, forms))
        elif path.suffix in (".py", Path(main).suffix):
            raise UsageError(f"{path}: put this in a folder of its own, as {path.stem}/{main}")
    return variants


def _laid_over(reference: Files, files: Files, spec: Spec) -> Files:
    """Where `files` leaves a choice, its file takes the place of the reference's, whatever their names."""
    pairs = zip(picked(spec.files, reference), picked(spec.files, files), strict=True)
    replaced = {old for old, new in pairs if new in files}
    return {name: data for name, data in reference.items() if name not in replaced} | files


def _changed(files: Files, changes: list[Change], main: str, origin: Path) -> Files:
    files = dict(files)
    for change in changes:
        name = change.file or main
        change_in = _change_notebook if name.endswith(notebooks.ENDING) else _change_text
        files[name], places = change_in(files.get(name, b""), change)
        if change.find and places != 1:
            raise UsageError(f"{origin}: `{change.find}` must stand once in {name}, not {places} times")
    return files


def _change_text(data: bytes, change: Change) -> tuple[bytes, int]:
    """The changed file, and the number of places that were changed."""
    text, find, put = data.replace(b"\r\n", b"\n"), change.find.encode(), change.put.encode()
    return text.replace(find, put) if find else text + b"\n\n" + put, text.count(find)


def _change_notebook(data: bytes, change: Change) -> tuple[bytes, int]:
    try:
        notebook = notebooks.document(data)
    except notebooks.Damaged as damage:
        raise UsageError(f"The reference notebook {damage}.") from None
    places = 0
    for cell in notebook["cells"]:
        if change.find and cell.get("cell_type") == "code":
            places += cell["source"].count(change.find)
            cell["source"] = cell["source"].replace(change.find, change.put)
    if not change.find:
        notebook["cells"].append(notebooks.code_cell(change.put))
    return notebooks.written(notebook), places
