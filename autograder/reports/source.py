"""Submitted files as lines of text."""

from pathlib import PurePosixPath

from markupsafe import Markup, escape

MOST = 200_000  # bytes that are shown of one file
_CODE = {".py", ".c", ".h", ".cpp", ".cc", ".cxx", ".hpp", ".hh", ".java", ".js", ".mjs", ".cjs", ".ts", ".sh", ".sql"}
_CODE |= {".r", ".go", ".rs", ".rb", ".hs", ".ml", ".scm", ".rkt", ".kt", ".cs", ".m", ".jl"}


def is_code(name: str) -> bool:
    """`solution.py.txt` is, too."""
    path = PurePosixPath(name.lower().removesuffix(".txt"))
    return path.suffix in _CODE or path.name == "makefile"


def source(data: bytes) -> str:
    """A source file for display, within reason."""
    return data[:MOST].decode("utf-8-sig", "replace") + ("\n… [cut]" if len(data) > MOST else "")


def lines(data: bytes) -> list[str]:
    """Numbered as a traceback numbers them."""
    return source(data).replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")


def numbered(data: bytes) -> Markup:
    """Each line starts with an element, which the style sheet gives its number."""
    return Markup("<i></i>" + str(escape("\n".join(lines(data)))).replace("\n", "\n<i></i>"))
