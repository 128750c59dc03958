"""Evidence from grading: submissions that give the same wrong answers, where few others do."""

import itertools
import math
import re
from typing import NamedTuple

from ..checks.verdict import Verdict
from ..formats.files import digest
from ..grading.result import Result
from ..values.text import cut
from .entry import Answer, Entry

_NOTHING = re.compile(r"\b(None|null|undefined)\b")
_DEFAULT = re.compile(r"False|false|\b0(\.0)?\b|-1\b|[\W_]")


class Shared(NamedTuple):
    answer: Answer
    others: int  # how many besides the two give it


def wrong_answers(result: Result) -> frozenset[Answer]:
    """Not those of a mistake that staff foresaw, which students make by themselves."""
    found = set()
    for test in result.tests:
        if test.failed and not test.mistake and _is_telling(test.verdict):
            wrong = test.verdict.wrong
            shown = cut(test.verdict.actual or next(iter(wrong.values())), 300)
            title = f"{result.questions[test.question]}: {test.name}"
            found.add(Answer(title, digest([repr(sorted(wrong.items()))]), len(wrong), shown))
    return frozenset(found)


def _is_telling(verdict: Verdict) -> bool:
    """Not what work that is not done gives, nor a yes-or-no answer, which has only one way to be wrong."""
    answers = list(verdict.wrong.values())
    if answers == ["True"] or not (verdict.actual or verdict.detail or verdict.measures):
        return False
    return any(_DEFAULT.sub("", answer) and not _NOTHING.search(answer) for answer in answers)


def shared_answers(entries: list[Entry]) -> dict[tuple[int, int], list[Shared]]:
    """By pair of entries, the rarest first."""
    givers: dict[tuple[str, str], dict[int, Answer]] = {}
    for at, entry in enumerate(entries):
        has_own_code = len(entry.code.tokens.shape) > 0
        for answer in entry.wrong if entry.wrong and has_own_code else ():
            givers.setdefault((answer.test, answer.digest), {})[at] = answer
    graded = sum(entry.wrong is not None for entry in entries)
    few = max(2, min(math.isqrt(graded), graded // 4))
    found: dict[tuple[int, int], list[Shared]] = {}
    for _, alike in sorted(givers.items(), key=lambda item: (len(item[1]), item[0])):
        for a, b in itertools.combinations(alike, 2) if len(alike) <= few else ():
            if not entries[a].groups & entries[b].groups:
                found.setdefault((a, b), []).append(Shared(alike[a], len(alike) - 2))
    return found
