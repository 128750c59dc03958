"""A submission's source files as one run of tokens, and the k-grams by which it is compared."""

import functools
import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..formats.files import Files
from .dead import without_idle, without_unread
from .statements import Statement, statements
from .syntax import kind_of
from .texts import Text, texts_of

Hashes = NDArray[np.uint64]
Places = NDArray[np.int32]
_Row = tuple[int, int, int, int, int, int]  # one token's entries in `Tokens`

SHORT, LONG = 4, 12  # tokens in each kind of k-gram
_DATA = 100  # tokens from one name to the next
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Tokens(NamedTuple):
    """Each array has an entry for each token. The first three spell it in three ways."""

    written: NDArray[np.uint32]
    unnamed: NDArray[np.uint32]  # all the names that its author chose are alike
    shape: NDArray[np.uint32]  # all names are alike, and so are all numbers and all strings
    statement: Places
    start: Places
    end: Places

    def only(self, kept: NDArray[np.bool_]) -> "Tokens":
        return Tokens._make(column[kept] for column in self)


class Code(NamedTuple):
    texts: list[Text]
    tokens: Tokens
    notices: list[str]  # what could not be read
    given: list[tuple[int, int]] = []  # where the starter's statements are, which `tokens` lacks


def grams(spelling: NDArray[np.uint32], size: int) -> Hashes:
    """A hash of the `size` tokens from each place on."""
    count = max(len(spelling) - size + 1, 0)
    hashes = np.zeros(count, np.uint64)
    for at in range(size):
        hashes = (hashes + spelling[at : at + count]) * _MULTIPLIER
    return hashes


def short_grams(tokens: Tokens) -> Hashes:
    """Only those within one statement, so that it does not matter what lies between statements, or in what order."""
    hashes = grams(tokens.unnamed, SHORT)
    is_within: NDArray[np.bool_] = tokens.statement[: len(hashes)] == tokens.statement[SHORT - 1 :]
    return hashes[is_within]


def long_grams(tokens: Tokens) -> Hashes:
    return grams(tokens.shape, LONG)


def read_code(files: Files) -> Code:
    texts, notices = texts_of(files)
    return Code(texts, tokens_of(texts), notices)


def tokens_of(texts: list[Text], keep_unread: bool = False) -> Tokens:
    """`keep_unread` is for a starter, which sets variables that only the student's code will read."""
    rows: list[_Row] = []
    number = 0
    for _, text, offset, syntax in texts:
        found = without_idle(statements(text, syntax))
        if not keep_unread:
            found = without_unread(found, syntax)
        own = _own_functions(found)
        for statement in found:
            number += 1
            rows += _rows(statement, number, offset, own, syntax.lexer)
    columns = np.array(rows, np.uint32).reshape(-1, 6).T.copy()
    return _without_data(Tokens._make([*columns[:3], *columns[3:].view(np.int32)]))


def _without_data(tokens: Tokens) -> Tokens:
    """A long stretch with no name in it is a table, which two may have pasted from the same place."""
    is_name = tokens.shape == zlib.crc32(b"<name>")
    stretch = np.cumsum(is_name)
    return tokens.only(is_name | (np.bincount(stretch)[stretch] <= _DATA))


def _own_functions(found: list[Statement]) -> set[str]:
    """What is defined or called other than on another object. `append` is not, so it is taken for a library's."""
    own = set()
    for statement in found:
        words = statement.words
        for at, word in enumerate(words):
            if word == "(" and at and (at < 3 or words[at - 2] != "." or words[at - 3] in ("self", "this")):
                own.add(words[at - 1])
    return own


def _rows(statement: Statement, number: int, offset: int, own: set[str], lexer: str) -> list[_Row]:
    rows: list[_Row] = []
    words = statement.words
    for at, (start, end) in enumerate(statement.spans):
        written, unnamed, shape = _spellings(words[at], lexer)
        if words[at - 1] == "." and words[at + 1 : at + 2] == ["("] and words[at] not in own:
            unnamed = written
        rows.append((written, unnamed, shape, number, offset + start, offset + end))
    return rows


@functools.lru_cache(maxsize=1 << 16)
def _spellings(word: str, lexer: str) -> tuple[int, int, int]:
    kind = kind_of(word, lexer)
    written = zlib.crc32(word.encode())
    general = zlib.crc32(f"<{kind}>".encode())
    return written, general if kind == "name" else written, written if kind in ("keyword", "sign") else general
