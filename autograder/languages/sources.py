"""Source text in the languages that share C's comments and strings."""

import codecs
import re

from .connection import Code

# Each branch matches whatever follows its opening, so the search is linear.
_NOT_CODE = re.compile(rb"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.){0,8}'""", re.S)
_MOST = 1 << 20  # bytes of a file that are looked at


def bare(source: bytes) -> bytes:
    """Without its comments and strings."""
    return _NOT_CODE.sub(b" ", source[:_MOST])


def as_utf8(code: Code, endings: tuple[str, ...], otherwise: str = "") -> Code:
    """Editors on Windows save with a byte order mark, as UTF-16, or in a code page, which `otherwise` names."""

    def converted(data: bytes) -> bytes:
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return data.decode("utf-16", "replace").encode()
        try:
            return data.decode("utf-8-sig").encode()
        except UnicodeDecodeError:
            return data.decode(otherwise, "replace").encode() if otherwise else data

    files = {name: converted(data) if name.endswith(endings) else data for name, data in code.files.items()}
    return code._replace(files=files)


def argument(name: str) -> str:
    """A file's name as a tool must be given it: not as an option, or as a file of options."""
    return f"./{name}" if name.startswith(("-", "@")) else name
