"""A file's text as statements, without what layout and comments can change. It need not parse."""

from typing import NamedTuple

from .syntax import Syntax, kind_of, split

_OPEN, _CLOSE = frozenset("([{"), frozenset(")]}")
_DIVIDERS = frozenset(";{}")


class Statement(NamedTuple):
    """Or the head of a block. A string is written in double quotes, however it was quoted."""

    depth: int  # greater inside a block than at its head
    words: list[str]
    spans: list[tuple[int, int]]  # where each word is in the text


def statements(text: str, syntax: Syntax) -> list[Statement]:
    words, spans, indents = _words(text, syntax)
    cuts = _cut_by_lines(words, indents) if syntax.indented else _cut_by_signs(words, indents, syntax)
    ends = [start for start, _ in cuts[1:]] + [len(words)]
    found = []
    for (start, depth), end in zip(cuts, ends, strict=True):
        while end > start and words[end - 1] in (";" if syntax.indented else _DIVIDERS):
            end -= 1
        statement = _ungrouped(Statement(depth, words[start:end], spans[start:end]), syntax)
        if statement.words:
            found.append(statement)
    return found


def _ungrouped(statement: Statement, syntax: Syntax) -> Statement:
    """Keeps only the parentheses of calls, since formatters add and remove the others."""
    depth, words, spans = statement
    if "(" not in words and ")" not in words:
        return statement
    kept, calls = [], []
    for at, word in enumerate(words):
        if word == "(":
            calls.append(at > 0 and (words[at - 1] in (")", "]") or kind_of(words[at - 1], syntax.lexer) == "name"))
            is_kept = calls[-1]
        else:
            is_kept = word != ")" or (bool(calls) and calls.pop())
        if is_kept:
            kept.append(at)
    return Statement(depth, [words[at] for at in kept], [spans[at] for at in kept])


def _words(text: str, syntax: Syntax) -> tuple[list[str], list[tuple[int, int]], dict[int, int]]:
    """With where each lies, and the indentation of each that is the first on its line."""
    words: list[str] = []
    spans: list[tuple[int, int]] = []
    indents: dict[int, int] = {}
    end = 0
    for match in split(text, syntax):
        if not (group := match.lastgroup):
            continue
        word, span = match[0], match.span()
        if group == "string":
            word = '"' + word.lstrip("rRbBfFuU").strip("'\"`") + '"'
        elif word in _CLOSE and words and words[-1] == ",":  # a formatter's trailing comma
            del words[-1], spans[-1]
            indents.pop(len(words), None)
        line_break = text.rfind("\n", end, span[0])
        if line_break >= 0 and text[line_break - 1] != "\\":
            indents[len(words)] = span[0] - line_break - 1
        words.append(word)
        spans.append(span)
        end = span[1]
    return words, spans, indents


def _cut_by_lines(words: list[str], indents: dict[int, int]) -> list[tuple[int, int]]:
    """The first word and the depth of each statement. Some may be empty."""
    cuts = [(0, 0)]
    closes = _closes(words)
    at = 0
    while at < len(words):
        if at in indents:
            cuts.append((at, indents[at]))
        if words[at] in (":", ";"):
            cuts.append((at + 1, cuts[-1][1] + (words[at] == ":")))
        at = closes.get(at, at) + 1
    return cuts


def _closes(words: list[str]) -> dict[int, int]:
    """Where each bracket is closed. One that never is must not make one statement of the rest of the file."""
    closes, opened = {}, []
    for at, word in enumerate(words):
        if word in _OPEN:
            opened.append(at)
        elif word in _CLOSE and opened:
            closes[opened.pop()] = at
    return closes


def _cut_by_signs(words: list[str], indents: dict[int, int], syntax: Syntax) -> list[tuple[int, int]]:
    """The body of an `if` is a statement of its own, with or without braces."""
    cuts = [(0, 0)]
    depth, before, directive = 0, ";", False
    for at, word in enumerate(words):
        is_word = word[0].isalpha() or word[0] in "_$"
        if at in indents:
            is_step = before in "+-" and words[at - 2] == before  # i++
            is_complete = is_step or before[-1].isalnum() or before[-1] in '_"]'
            if directive or word == "#" or (syntax.ends_at_line and is_word and is_complete):
                cuts.append((at, depth))
            directive = False
        directive = directive or word == "#"
        if word in _DIVIDERS:
            depth += (word == "{") - (word == "}")
            cuts.append((at + 1, depth))
        elif is_word and before in (")", "else"):
            cuts.append((at, depth))
        before = word
    return cuts
