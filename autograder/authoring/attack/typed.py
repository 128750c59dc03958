"""The search for a `program` test: it varies what the tests type."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ...assignment.assignment import Assignment, Item
from ...checks.program import dialogue
from ...checks.program.check import Program
from ...checks.verdict import Observation
from ...formats.files import Files
from ...sandbox.wall import Wall
from .inputs import Values, in_turn
from .search import Suggestion, observe

_MOST_INPUTS, _LONG = 60, 200  # each takes a process; and the characters of one
_KEPT = ("args", "compare", "ignore_case", "prompts", "stderr")
_WORD = re.compile(r"-?\d{1,15}(\.\d{1,15})?|[^\W\d]+")


class TypedSearch:
    """`right` are the reference's files, and then those of the other right solutions."""

    def __init__(self, assignment: Assignment, wall: Wall, values: Values, right: list[Files], tests: list[str]):
        self.assignment, self.wall = assignment, wall
        self._fit: list[tuple[Item, dict[str, Any], Observation]] = []
        varied = in_turn([_varied(assignment.items[key], values) for key in tests])
        for item, keys in islice(_distinct(varied), _MOST_INPUTS):
            item = item._replace(context=item.context._replace(test=f"{item.key} on {keys}"))
            usual = self._observe(item, keys, right[0])
            if usual.failure or not any(b"".join(run[0]).strip() for run in usual.value):
                continue
            others = (self._observe(item, keys, files) for files in right[1:])
            if all(_outcome(item, keys, seen, usual) == "passed" for seen in others):
                self._fit.append((item, keys, usual))

    def test_for(self, files: Files) -> Suggestion | None:
        for at, (item, keys, usual) in enumerate(self._fit):
            if _outcome(item, keys, self._observe(item, keys, files), usual) not in ("passed", "unsettled"):
                self._fit.insert(0, self._fit.pop(at))  # it may serve for the next change too
                name = f"Input {' '.join(keys['stdin'].split())}"
                return Suggestion(item.key, name, f"program: {json.dumps(keys)}")
        return None

    def _observe(self, item: Item, keys: dict[str, Any], files: Files) -> Observation:
        return observe(self.assignment, self.wall, item, Program(**keys), files)


def _outcome(item: Item, keys: dict[str, Any], seen: Observation, usual: Observation) -> str:
    verdict = Program(**keys).judge(seen, usual.value, item.context)
    assert not isinstance(verdict, list)
    return verdict.outcome


def _distinct(varied: Iterator[tuple[Item, dict[str, Any]]]) -> Iterator[tuple[Item, dict[str, Any]]]:
    seen = set()
    for item, keys in varied:
        if (text := json.dumps(keys)) not in seen:
            seen.add(text)
            yield item, keys


def _varied(item: Item, values: Values) -> Iterator[tuple[Item, dict[str, Any]]]:
    """The keys of a test like this one, with one number or word of its input changed."""
    check = item.test.check
    if type(check) is not Program or check.files or check.writes or check.random or check.tolerance is not None:
        return
    keys = {key: getattr(check, key) for key in _KEPT if getattr(check, key) != getattr(Program(), key)}
    texts = [check.stdin, *(listed.stdin for listed in check.inputs if not listed.args and not listed.files)]
    if check.dialogue:  # whose prompts may be worded freely
        texts = ["\n".join(line.decode().rstrip("\n") for line in dialogue.typed_lines(check.dialogue))]
        keys["prompts"] = False
    for text in in_turn([_texts(text, values) for text in texts if isinstance(text, str) and len(text) <= _LONG]):
        yield item, {"stdin": text, **keys}


def _texts(text: str, values: Values) -> Iterator[str]:
    words = list(_WORD.finditer(text))
    given = [float(word[0]) if word[1] else _whole(word[0]) for word in words]
    ways = [[(word, new) for new in values.instead_of(old, given)] for word, old in zip(words, given, strict=True)]
    return (f"{text[: word.start()]}{new}{text[word.end() :]}" for word, new in in_turn(ways))


def _whole(word: str) -> int | str:
    return int(word) if word.lstrip("-").isdecimal() else word
