"""Provided data files that only unreleased tests name, and that students therefore must not have."""

import functools
import posixpath
import re
from collections.abc import Iterable

import msgspec

from ..formats.files import Files
from .spec import Test


def only_for_unreleased(provided: Files, tests: list[Test], public: Iterable[bytes]) -> Files:
    """`public` is code that needs a file if it names it: the reference, the starter and the like."""
    hidden = _words(" ".join(_text(test) for test in tests if test.visibility != "visible"))
    named = {name: data for name, data in provided.items() if not name.endswith(".py") and _among(name, hidden)}
    if not named:
        return {}
    code = [*public, *(data for name, data in provided.items() if name.endswith(".py"))]
    texts = [data.decode(errors="replace") for data in code]
    shown = _words(" ".join([*texts, *(_text(test) for test in tests if test.visibility == "visible")]))
    return {name: data for name, data in named.items() if not _among(name, shown)}


def names_file(test: Test, name: str) -> bool:
    return _among(name, _words(_text(test)))


def _text(test: Test) -> str:
    return f"{test.setup} {msgspec.structs.astuple(test.check)}".replace("\\n", " ")


@functools.lru_cache(maxsize=256)
def _words(text: str) -> frozenset[str]:
    """What may be a path."""
    return frozenset(map(posixpath.normpath, re.findall(r"[\w./-]+", text)))


def _among(name: str, words: frozenset[str]) -> bool:
    """By its path, or by its own name alone, as where the path is joined from parts."""
    return name in words or posixpath.basename(name) in words
