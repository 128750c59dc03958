"""What has to be known of each language: its comments, its strings and its own words.

Pygments says which words are a language's own. Its lexers do not split the text: they are ten times slower at it,
lose all that follows an unclosed string, and need quadratic time on some files. The patterns here read each character a
bounded number of times, and a file's mistakes do not throw them off for more than a line.
"""

import functools
import re
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from pygments.lexers import get_lexer_by_name
from pygments.token import Keyword, Operator

Kind = Literal["name", "keyword", "number", "string", "sign"]

_STRING = r""""[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?"""
_REST = r"\d[\w.]*|[\w$]+|[^\s\\]"


class Syntax(NamedTuple):
    lexer: str
    comment: str  # to the end of the line
    long: tuple[tuple[str, str], ...]  # what opens and closes a comment or string of several lines
    prefix: str = ""  # of a string
    indented: bool = False  # whether indentation makes the blocks, and not braces
    ends_at_line: bool = False  # whether a statement can end without a semicolon


_BLOCK, _TRIPLE = ("/*", "*/"), ('"""', '"""')
PYTHON = Syntax("python", "#", (_TRIPLE, ("'''", "'''")), "[rRbBfFuU]{0,2}", indented=True, ends_at_line=True)
C = Syntax("cpp", "//", (_BLOCK,))  # C too, so that a change of ending hides nothing
JAVA = Syntax("java", "//", (_BLOCK, _TRIPLE))
JAVASCRIPT = Syntax("javascript", "//", (_BLOCK, ("`", "`")), ends_at_line=True)
_ENDINGS = {
    **dict.fromkeys((".py", ".ipynb"), PYTHON),
    **dict.fromkeys((".c", ".h", ".cpp", ".cc", ".cxx", ".hpp", ".hh"), C),
    ".java": JAVA,
    **dict.fromkeys((".js", ".mjs", ".cjs", ".jsx"), JAVASCRIPT),
}


def syntax_of(name: str) -> Syntax | None:
    return _ENDINGS.get(PurePosixPath(name.lower().removesuffix(".txt")).suffix)


def split(text: str, syntax: Syntax) -> list[re.Match[str]]:
    """Comments match too, with no group. If something is never closed, no comment or string spans lines."""
    found = list(_pattern(syntax).finditer(text))
    if found and found[-1].lastgroup == "unclosed":
        return list(_pattern(syntax._replace(long=())).finditer(text))
    return found


@functools.cache
def _pattern(syntax: Syntax) -> re.Pattern[str]:
    long = {pair: f"{re.escape(pair[0])}(?s:.*?){re.escape(pair[1])}" for pair in syntax.long}
    comments = [f"{syntax.comment}.*", *([long.pop(_BLOCK)] if _BLOCK in long else [])]
    openers = "|".join(re.escape(opener) for opener, _ in syntax.long) or "(?!)"
    strings = "|".join([*long.values(), f"(?!{openers})(?:{_STRING})"])
    unclosed = f"(?P<unclosed>(?:{openers})(?s:.*))"
    return re.compile(
        "|".join([*comments, f"(?P<string>{syntax.prefix}(?:{strings}))", unclosed, f"(?P<word>{_REST})"])
    )


@functools.lru_cache(maxsize=1 << 16)
def kind_of(word: str, lexer: str) -> Kind:
    """Of anything but a comment. A string is given in double quotes."""
    if word[0] == '"':
        return "string"
    if word[0].isdigit():
        return "number"
    if not word[0].isalpha() and word[0] not in "_$":
        return "sign"
    if len(word) > 20:
        return "name"
    _, token, _ = next(iter(_lexer(lexer).get_tokens_unprocessed(f"{word} ;\n")))
    return "keyword" if token[:1] in (Keyword, Operator) else "name"


_lexer = functools.cache(get_lexer_by_name)
