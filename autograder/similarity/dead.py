"""Takes out statements that plainly do nothing, which are put into a copy to break up what it shares."""

import operator
import re
from collections import Counter

from .statements import Statement
from .syntax import Syntax, kind_of

_NEVER = re.compile(r"False|false|0|None")
_NUMBERS = re.compile(r"(\d{1,9})(==|!=|<|>)(\d{1,9})")
_COMPARISONS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, ">": operator.gt}
_NOT_TYPES = ("return", "if", "while", "for", "assert", "throw", "lambda", "case", "yield", "elif")


def without_idle(found: list[Statement]) -> list[Statement]:
    return [statement for statement in _reachable(found) if not _is_idle(statement.words)]


def without_unread(found: list[Statement], syntax: Syntax) -> list[Statement]:
    """Less those that only set a variable which nothing reads."""
    uses = Counter(word for statement in found for word in statement.words)
    targets = [_target(statement, syntax) for statement in found]
    for statement, target in zip(found, targets, strict=True):
        if target:
            uses[target] -= statement.words.count(target)
    return [statement for statement, target in zip(found, targets, strict=True) if not target or uses[target]]


def _reachable(found: list[Statement]) -> list[Statement]:
    kept = []
    head = None  # the depth of the `if False` that this is inside
    for statement in found:
        if head is not None and statement.depth > head:
            continue
        head = None
        if statement.words[0] in ("if", "while") and _is_false("".join(statement.words[1:]).removesuffix(":")):
            head = statement.depth
        else:
            kept.append(statement)
    return kept


def _is_false(condition: str) -> bool:
    if found := _NUMBERS.fullmatch(condition):
        return not _COMPARISONS[found[2]](int(found[1]), int(found[3]))
    return bool(_NEVER.fullmatch(condition))


def _is_idle(words: list[str]) -> bool:
    """`pass`, `x = x`, or a docstring."""
    return words == ["pass"] or words[1:] == ["=", words[0]] or all(word[0] == '"' for word in words)


def _target(statement: Statement, syntax: Syntax) -> str:
    """The variable that it sets, as in `int n = 0` or `n += 1`, if the statement is idle unless that is read."""
    words = statement.words
    if "=" not in words[1:4] or words[0] in _NOT_TYPES:
        return ""
    at = words.index("=")
    left, right = words[:at], words[at + 1 :]
    if left and left[-1] in ("+", "-", "*"):
        left.pop()
    if not left or right[:1] == ["="] or not all(word.isidentifier() for word in left):
        return ""
    is_constant = all(kind_of(word, syntax.lexer) != "name" for word in right if word != left[-1])
    return left[-1] if statement.depth or is_constant else ""  # a test may read what is worked out at the top level
