"""The Jinja environment. A course's `templates/` folder overrides ours, file by file."""

import functools
import os
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from ..assignment.host import bundled
from ..formats.text import count, number, printable
from ..grading import result
from .causes import bare

if TYPE_CHECKING:
    import jinja2

OUTCOMES = {
    "passed": "Passed",
    "wrong": "Failed",
    "exception": "Exception",
    "timeout": "Timed out",
    "memory": "Out of memory",
    "crash": "Crashed",
    "limit": "Over a limit",
    "missing": "Missing",
    "not run": "Not reached",
    "awaiting": "Awaiting staff",
    "unsettled": "Not settled",
    "error": "Grader error",
}


@functools.cache
def environment(course: Path) -> "jinja2.Environment":
    import jinja2  # slow to import, so it waits until the workers are busy

    from .source import is_code, numbered, source

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([course / "templates", bundled("templates")], encoding="utf-8-sig"),
        autoescape=lambda name: bool(name and name.endswith(".html")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        bytecode_cache=jinja2.FileSystemBytecodeCache(pattern="autograder-%s.cache"),
    )
    templates.filters |= {
        "number": number,
        "points": points,
        "count": count,
        "printable": printable,
        "seconds": seconds,
        "earned": result.earned,
        "worth": result.worth,
        "parted": parted,
        "source": source,
        "numbered": numbered,
        "bare": bare,
        "json": lambda value: msgspec.json.format(msgspec.json.encode(value), indent=2).decode(),
    }
    templates.tests["python"] = lambda name: name.endswith(".py")
    templates.tests |= {"code": is_code, "plain_pass": is_plain_pass}
    templates.globals |= {"OUTCOMES": OUTCOMES, "standing": standing, "points": points}
    return templates


def render(course: Path, template: str, /, **names: Any) -> str:
    """Whatever the names hold, nothing in the text can steer a terminal or break an encoding."""
    return printable(environment(course).get_template(template).render(names))


def template_bytes(course: Path, name: str) -> bytes:
    """A file among the templates that is used as it is."""
    own = course / "templates" / name
    return (own if own.is_file() else bundled("templates") / name).read_bytes()


def points(value: Fraction | float) -> str:
    """For people to read: two decimals at most, with a half rounded up."""
    text = number(value)
    if "." not in text[:-3]:
        return text
    return number(float(Decimal(text).quantize(Decimal("0.01"), ROUND_HALF_UP)))


def is_plain_pass(test: result.TestResult) -> bool:
    """Whether a page can fold it away."""
    verdict = test.verdict
    has_news = test.marking or test.by_hand or verdict.ranks or verdict.charts
    return test.passed and test.earned is not None and test.earned >= test.points and not has_news


def standing(test: result.TestResult) -> tuple[str, str]:
    """A word for how a test went, and its tone: `good`, `bad` or `open`."""
    if test.by_hand:
        return "Marked", "good" if test.passed else "open"
    if test.verdict.outcome == "wrong" and test.earned and test.earned > 0:
        return "Partial", "open"
    return OUTCOMES[test.verdict.outcome], "good" if test.passed else "bad" if test.failed else "open"


def seconds(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.2f} s" if value >= 0.1 else f"{max(1, round(value * 1000))} ms"


def parted(text: str, other: str | None) -> tuple[str, str, str]:
    """The text as what it shares with the other at the start, what differs, and what it shares at the end."""
    if other is None:
        return text, "", ""
    start = len(os.path.commonprefix([text, other]))
    end = len(text) - len(os.path.commonprefix([text[start:][::-1], other[start:][::-1]]))
    while 0 < start < len(text) and text[start - 1].isalnum() and text[start].isalnum():
        start -= 1
    while 0 < end < len(text) and text[end - 1].isalnum() and text[end].isalnum():
        end += 1
    return text[:start], text[start:end], text[end:]
