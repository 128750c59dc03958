"""Source as lines of coloured HTML."""

import functools

from markupsafe import Markup, escape
from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename
from pygments.lexers.special import TextLexer
from pygments.token import Token

from ..reports.source import lines

_MOST = 40_000  # characters; and no line may be longer than a fortieth of that, since some lexers backtrack
_CLASSES = {
    Token.Comment.Preproc: "k",
    Token.Comment: "c",
    Token.Keyword: "k",
    Token.Operator.Word: "k",
    Token.String: "s",
    Token.Number: "m",
    Token.Name.Function: "f",
    Token.Name.Class: "f",
    Token.Name.Builtin: "b",
    Token.Name.Decorator: "b",
}


def highlighted(name: str, data: bytes) -> list[Markup]:
    plain = lines(data)
    text = "\n".join(plain)
    if len(text) > _MOST or max(map(len, plain)) > _MOST // 40:
        return list(map(escape, plain))
    return _coloured(_lexer(name.lower().removesuffix(".txt").rpartition("/")[2].rpartition(".")[2]), text)


@functools.lru_cache(maxsize=256)
def _lexer(ending: str) -> Lexer:
    ending = {"h": "hpp"}.get(ending, ending)
    return (find_lexer_class_for_filename(f"file.{ending}") or TextLexer)(stripnl=False)


@functools.lru_cache(maxsize=64)
def _coloured(lexer: Lexer, text: str) -> list[Markup]:
    rows: list[list[str]] = [[]]
    for token, value in lexer.get_tokens(text + "\n"):
        style = _style(token)
        for at, piece in enumerate(value.split("\n")):
            if at:
                rows.append([])
            if piece:
                rows[-1].append(f'<span class="{style}">{escape(piece)}</span>' if style else escape(piece))
    return [Markup("".join(row)) for row in rows[:-1]]


@functools.cache
def _style(token: tuple[str, ...]) -> str:
    return next((style for kind, style in _CLASSES.items() if token[: len(kind)] == kind), "")
