"""`program`: run the student's file as `python FILE` would, give it some input, and compare what it prints."""

import difflib
import re
from itertools import zip_longest
from typing import Annotated, Any, Literal

from msgspec import Meta

from ..errors import GraderError
from ..languages.base import Invocation
from ..languages.student import Student
from ..values.compare import text_difference
from ..values.text import cut
from .base import Check
from .context import Context
from .verdict import Observation, Verdict

MAX_BYTES = 1 << 20
_SHORT, _WINDOW, _DIFF_LINES = 8, 200, 30  # lines: shown whole; searched for a diff; shown of a diff


class Program(Check, kw_only=True):
    """Runs the file as a program, with `stdin` as its input, and compares what it prints with `stdout`."""

    key = "program"
    shorthand = "stdout"
    scoring_fields = ("stdout", "compare", "status")
    imports_ahead = False

    stdin: Annotated[str, Meta(description="What is typed")] = ""
    stdout: Annotated[str, Meta(description="What it should print")]
    args: Annotated[list[str], Meta(description="Command-line arguments")] = []
    compare: Annotated[
        Literal["lines", "words", "exact"],
        Meta(description="`lines` ignores spaces at the end of a line and empty lines at the end; `words`, all layout"),
    ] = "lines"
    prompts: Annotated[bool, Meta(description="Whether the prompt of input() counts as printed")] = True
    status: Annotated[int | None, Meta(description="The exit status; null for any")] = 0

    def __post_init__(self) -> None:
        if len(self.stdout.encode(errors="replace")) > MAX_BYTES // 2:
            raise ValueError(f"`stdout` is longer than {MAX_BYTES >> 11} KiB")

    def run(self, student: Student, context: Context) -> Any:
        if not student.code.names:
            raise GraderError("a `program` test needs a file of a known language among the spec's `files`")
        typed = self.stdin if self.stdin.endswith("\n") or not self.stdin else f"{self.stdin}\n"
        return student.run_program(Invocation(self.args, typed.encode(), self.prompts, MAX_BYTES))

    def judge(self, seen: Observation, reference: Any, context: Context) -> Verdict:
        given = cut((f"Arguments: {self.args}\n" if self.args else "") + self.stdin, 3000).rstrip("\n")
        match seen.value:
            case [bytes(printed), int() | None as status]:
                text = printed.decode(errors="backslashreplace").replace("\r\n", "\n")
            case _ if seen.failure:
                return Verdict.of(seen.failure, given)
            case _:
                return Verdict("crash", "Your code wrote to the grader's channel, so its output could not be read.")
        if seen.failure:
            verdict = Verdict.of(seen.failure, given)
            verdict.actual = cut(text, 1000) or None
            return verdict
        if len(printed) > MAX_BYTES:
            message = f"Too much output: your program printed over {MAX_BYTES >> 20} MiB. Look for an endless loop."
            return Verdict("limit", message, given=given, actual=cut(text, 200))
        expected, actual = self._lines(self.stdout), self._lines(text)
        if expected != actual and not (self.compare == "words" and self.stdout.split() == text.split()):
            return _wrong(expected, actual, given)
        if self.status not in (None, status):
            detail = f"Expected exit status {self.status}, got {status}."
            message = "The output is right, but the exit status is not."
            return Verdict("wrong", message, given=given, detail=detail, wrong={-1: detail})
        return Verdict("passed")

    def _lines(self, text: str) -> list[str]:
        if self.compare == "exact":
            return text.split("\n")
        lines = text.rstrip().split("\n")
        if self.compare == "words":
            return [" ".join(line.split()) for line in lines if line.strip()] or [""]
        return [line.rstrip() for line in lines]


def _wrong(expected: list[str], actual: list[str], given: str) -> Verdict:
    pairs = enumerate(zip_longest(expected, actual))
    wrong = {at: repr(got)[:200] for at, (wanted, got) in pairs if wanted != got}
    first, texts = min(wrong), ["\n".join(lines) for lines in (expected, actual)]
    spacing = "".join(texts[0].split()) == "".join(texts[1].split())
    message = "Wrong output."
    if not texts[1]:
        message = "Your program printed nothing."
    elif spacing:
        message += " Only spaces or line breaks differ."
    elif texts[0].lower() == texts[1].lower():
        message += " Only capital letters differ."

    if first < min(len(expected), len(actual)):
        detail = f"Line {first + 1}. {text_difference(expected[first], actual[first])}"
    elif texts[0].rstrip("\n") == texts[1].rstrip("\n"):
        ends = [len(text) - len(text.rstrip("\n")) for text in texts]
        detail = f"Line breaks at the end: expected {ends[0]}, got {ends[1]}."
    else:
        detail = f"The output should {'end' if len(actual) > len(expected) else 'go on'} after line {first}."
    verdict = Verdict("wrong", message, given=given, detail=detail, wrong=dict(list(wrong.items())[:200]))
    if max(len(expected), len(actual)) <= _SHORT:
        verdict.expected, verdict.actual = (cut(text, 1000) for text in texts)
    if max(len(expected), len(actual)) > 1:
        verdict.detail += "\n" + _diff(expected, actual, first, spacing)
    return verdict


def _diff(expected: list[str], actual: list[str], first: int, spacing: bool) -> str:
    """The lines around the first difference. Spaces are drawn where they matter and could not be seen."""
    window, rows = slice(max(0, first - 2), first + _WINDOW), []
    for line in list(difflib.unified_diff(expected[window], actual[window], n=2, lineterm=""))[3:]:
        mark, text = line[0], line[1:200] + "…" * (len(line) > 200)
        if mark in "+-":
            text = re.sub(" " if spacing else " (?= *$)", "·", text).replace("\t", "→") or "(empty line)"
        rows.append("  …" if mark == "@" else f"{mark} {text}")
    more = ["  …"] if len(rows) > _DIFF_LINES else []
    legend = "- expected, + yours" + (", · a space, → a tab" if any("·" in row or "→" in row for row in rows) else "")
    return "\n".join([f"({legend})", *rows[:_DIFF_LINES], *more])
