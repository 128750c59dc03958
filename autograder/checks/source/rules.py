"""The words that `forbid` and `require` take, and the verdict on what was found of them."""

import re
from typing import Any

from ...errors import suggest
from ..verdict import Verdict
from .inside.uses import CONSTRUCTS, GUARDED, HIDDEN, IMPORTED, OPERATORS, OWN, PERHAPS, SURE

_ALSO = {"loop": "loops", "comprehension": "comprehensions", "global": "globals", "import": "imports"}
_ALSO |= {"class": "classes", "lambdas": "lambda"}
_SHORT = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot", "nn": "torch.nn"}
_WORDS = {"loops": "a loop", "comprehensions": "a comprehension", "recursion": "recursion", "globals": "`global`"}
_WORDS |= {"imports": "an import", "classes": "a class"}
_MOST_SHOWN = 5


def spelled(rule: str) -> str:
    """Raises ValueError for what could never be found."""
    rule = rule.strip().removesuffix("()")
    top, _, rest = rule.partition(".")
    if rule not in OPERATORS.values() and not re.fullmatch(r"\.[^\W\d]\w*|[^\W\d]\w*(\.[^\W\d]\w*)*", rule):
        example = "a name such as sorted or numpy.linalg.solve, a method such as .sort, an operator or a construct"
        raise ValueError(f"'{rule}' is not {example}. {suggest(rule, CONSTRUCTS)}")
    if top in _SHORT:
        raise ValueError(f"write the library's own name: {rule.replace(top, _SHORT[top], 1)}")
    if top in ("list", "dict", "set", "str", "tuple") and rest:
        raise ValueError(f"an object's class cannot be told from the source, so write .{rest}")
    return _ALSO.get(rule, rule)


def is_name(rule: str) -> bool:
    return rule not in CONSTRUCTS and rule not in OPERATORS.values()


def verdict(answer: Any, forbid: list[str], require: list[str], function: str, runs_main: bool) -> Verdict:
    """Unless `runs_main`, what stands under the main guard is taken for the student's own trials."""
    if answer[0] == "too much":
        return _unsettled("The code is too long or too deeply nested for the grader to read.")
    if answer[0] == "undefined":
        return Verdict("wrong", f"Your code does not define `{function}`.")
    found: dict[str, dict[str, list[list[str]]]] = answer[1]
    subject = f"`{function}`" if function else "Your code"
    faults, lines, wrong = [], [], {}
    for at, rule in enumerate(forbid):
        kinds = (IMPORTED, SURE, GUARDED) if runs_main else (IMPORTED, SURE)
        if places := [place for how in kinds for place in found[rule].get(how, [])]:
            named = list(dict.fromkeys(where for where, _ in places))
            more = " and elsewhere" if len(named) > _MOST_SHOWN else ""
            faults.append(f"{subject} may not use {_words(rule)}, and does at {'; '.join(named[:_MOST_SHOWN])}{more}.")
            lines += [f"{where}: {text}" for where, text in places[:_MOST_SHOWN]]
            wrong[at] = f"uses {rule}"
    for at, rule in enumerate(require, len(forbid)):
        if not found[rule].keys() & {SURE, PERHAPS, OWN, GUARDED}:
            faults.append(f"{subject} must use {_words(rule)}, and does not.")
            wrong[at] = f"lacks {rule}"
    if faults:
        return Verdict("wrong", "\n".join(faults), detail="\n".join(dict.fromkeys(lines)), wrong=wrong)
    for rule in forbid:
        for where, text in found[rule].get(PERHAPS, []):
            return _unsettled(f"The grader cannot tell whether {where} uses {_words(rule)}.", text)
    hidden = found[HIDDEN].get(SURE, []) if any(map(is_name, forbid)) else []
    flags = [f"A name is worked out as the code runs, so the rule cannot see it: {where}" for where, _ in hidden[:1]]
    for rule in forbid:
        for where, _ in found[rule].get(GUARDED, [])[:1]:
            flags.append(f"It uses {_words(rule)}, but only under `if __name__ == '__main__'`: {where}")
    return Verdict("passed", flags=flags)


def _unsettled(doubt: str, detail: str = "") -> Verdict:
    return Verdict("unsettled", f"{doubt} Staff will mark it.", detail=detail, flags=[doubt])


def _words(rule: str) -> str:
    return _WORDS.get(rule) or (f"the method `{rule[1:]}`" if rule.startswith(".") else f"`{rule}`")
