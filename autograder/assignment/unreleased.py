"""Provided data files that only unreleased tests name, and that students therefore must not have."""

import functools
import posixpath
import re
from collections.abc import Iterable

import msgspec

from ..formats.files import Files
from .host import built_in
from .layout import Layout
from .spec import Test


def only_for_unreleased(provided: Files, shown: list[str], hidden: list[str], public: Iterable[bytes]) -> Files:
    """The tests come as their texts. `public` is code that needs any file that it names, such as the reference."""
    secret = _words(" ".join(hidden))
    named = {name: data for name, data in provided.items() if not name.endswith(".py") and _among(name, secret)}
    if not named:
        return {}
    code = [*public, *(data for name, data in provided.items() if is_code(name) and name not in named)]
    texts = [data.decode(errors="replace") for data in code]
    known = _words(" ".join([*texts, *shown]))
    return {name: data for name, data in named.items() if not _among(name, known)}


def is_code(name: str) -> bool:
    return name.endswith((*built_in().languages, ".h", ".hpp", "Makefile", "makefile", "CMakeLists.txt"))


def names_file(text: str, name: str) -> bool:
    return _among(name, _words(text))


def text_of(test: Test, layout: Layout) -> str:
    """With the code that it names, such as a suite."""
    text = f"{test.setup} {test.build} {msgspec.structs.astuple(test.check)}".replace("\\n", " ")
    named = (layout.read_named(name, name) for name in layout.named if repr(name) in text)
    code = (data for files in named for name, data in files.items() if name.endswith(".py"))
    return " ".join([text, *(data.decode(errors="replace") for data in code)])


@functools.lru_cache(maxsize=256)
def _words(text: str) -> frozenset[str]:
    """What may be a path."""
    return frozenset(map(posixpath.normpath, re.findall(r"[\w./-]+", text)))


def _among(name: str, words: frozenset[str]) -> bool:
    """By its path, or by its own name alone, as where the path is joined from parts."""
    return name in words or posixpath.basename(name) in words
