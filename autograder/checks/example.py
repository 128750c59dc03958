"""`example`: a transcript from the interpreter, pasted as it stands."""

import ast
import functools
import re
import textwrap
from typing import Any, NamedTuple

from ..languages.failure import StudentError
from ..languages.python.inside import interpreter
from ..languages.python.source import compiled, split
from ..languages.student import Student
from ..values.compare import Comparison, text_difference
from ..values.text import show
from .base import Check, require_python
from .context import Context
from .verdict import Observation, Verdict

_NOT_A_LITERAL = object()
_EXCEPTION = re.compile(r"^([\w.]+)(?:: ?(.*))?\Z", re.S)
_BARE_EXCEPTION = re.compile(r"\w+(Error|Exception)(: .*)?")


class Step(NamedTuple):
    source: str
    expected: str
    literal: object
    raises: tuple[str, str] | None  # the class, and the message if one is given


@functools.cache
def steps(transcript: str) -> list[Step]:
    entries: list[tuple[list[str], list[str]]] = []
    indent, listening = 0, False
    for line in transcript.splitlines():
        text = line.strip()
        if text.startswith(">>>"):
            indent, listening = line.index(">>>"), True
            entries.append(([line[indent + 4 :] if line[indent + 3 : indent + 4] == " " else text[3:]], []))
        elif not text or (text.startswith("# ") and not listening):
            listening = False
        elif not listening:
            if entries:
                raise ValueError(f"`{text}` follows an empty line. Write <BLANKLINE> for an empty line of output")
        elif (text == "..." or text.startswith("... ")) and not entries[-1][1]:
            entries[-1][0].append(line.lstrip()[4:])
        else:
            entries[-1][1].append("" if text == "<BLANKLINE>" else line[indent:] if not line[:indent].strip() else text)
    script = [_step(textwrap.dedent("\n".join(source)), expected) for source, expected in entries]
    return [step for step in script if "SKIP" not in _directives(step.source)]


def _directives(source: str) -> list[str]:
    """The names in a comment such as `# doctest: +ELLIPSIS`."""
    return re.findall(r"\+([A-Z_]+)", source.partition("# doctest:")[2])


def _step(source: str, lines: list[str]) -> Step:
    require_python(source, "this example")
    while lines and lines[-1].startswith("# ") and "print" not in source:  # a remark on the next step
        lines.pop()
    expected, raises = "\n".join(lines), None
    if expected.startswith("Traceback") or (_BARE_EXCEPTION.fullmatch(expected) and "print" not in source):
        last = [line for line in lines if not line.startswith(("Traceback", " ", "..."))]
        if not (match := _EXCEPTION.match("\n".join(last))):
            raise ValueError("the traceback in this example does not end with an exception")
        raises = (match[1].rpartition(".")[2], match[2] or "")
    try:
        literal = ast.literal_eval(expected) if len(ast.parse(expected).body) == 1 else _NOT_A_LITERAL
    except (ValueError, SyntaxError, TypeError):
        literal = _NOT_A_LITERAL
    return Step(source, expected, _NOT_A_LITERAL if "ELLIPSIS" in _directives(source) else literal, raises)


class Example(Check, kw_only=True):
    """An interpreter transcript. An expected line is compared as a value if it is a literal, else as text."""

    key = "example"
    shorthand = "transcript"

    transcript: str
    check_messages: bool = False

    def __post_init__(self) -> None:
        if not steps(self.transcript):
            raise ValueError("an example needs a line that starts with `>>>`")
        if not any(step.expected for step in steps(self.transcript)):
            raise ValueError("this example expects nothing. Write `example: |`, and the result under its `>>>` line")

    def run(self, student: Student, context: Context) -> list[Any]:
        seen: list[Any] = student.keep([])
        student.start()
        for step in steps(self.transcript):
            try:
                if step.expected:
                    seen.append(
                        student.call(interpreter.interact, *compiled(step.source), step.literal is _NOT_A_LITERAL)
                    )
                else:
                    seen.append([student.run(step.source), "", ""])
            except StudentError as error:
                if not (step.raises and error.failure.raised):
                    raise
                seen.append({"raised": error.failure.raised, "text": error.failure.text})
        return seen

    def judge(self, seen: Observation, reference: Any, context: Context) -> Verdict:
        script, done = steps(self.transcript), seen.value or []
        theirs = reference or [None] * len(script)
        found = {at: self._compare(script[at], mine, theirs[at], context.comparison) for at, mine in enumerate(done)}
        wrong = {at: problem for at, problem in found.items() if problem}
        if not wrong and not seen.failure:
            return Verdict("passed")
        first = min(wrong, default=len(done))
        given = "\n".join(">>> " + step.source.replace("\n", "\n... ") for step in script[: first + 1])
        if seen.failure and not wrong:
            return Verdict.of(seen.failure, given)
        actual, detail = wrong[first]
        verdict = Verdict("wrong", "Wrong answer.", given=given, actual=actual, detail=detail)
        verdict.expected = ": ".join(filter(None, script[first].raises or [script[first].expected or "None"]))
        verdict.wrong = {at: problem[0] for at, problem in wrong.items()}
        return verdict

    def _compare(self, step: Step, result: Any, theirs: Any, comparison: Comparison) -> tuple[str, str] | None:
        """What the code did instead, and a remark on it; None if it did as the step expects."""
        match result:
            case {"raised": classes, "text": text} if step.raises:
                name, message = step.raises
                if name in classes and (not self.check_messages or message in ("", "...", text)):
                    return None
                return f"{classes[0]}: {text}", "" if name in classes else f"Expected {name} to be raised."
            case [value, str(text), str(printed)]:
                pass
            case _:
                return show(result), ""
        if step.raises:
            return show(value), f"Expected {step.raises[0]} to be raised, but nothing was."
        if not step.expected:
            return None if value is None else (show(value), "Expected nothing to be returned.")
        if step.literal is _NOT_A_LITERAL:
            shown = "" if value is None else text
            if _reads_as(step, shown) or _reads_as(step, printed + shown):
                return None
            actual = (printed + shown).rstrip("\n")[:3000] or "None"
            return actual, text_difference(step.expected, actual)
        remark = comparison.difference(step.literal, value)
        if remark is None or (value is None and _reads_as(step, printed) and _prints(step, theirs)):
            return None
        if value is None and printed:
            if _prints(step, theirs):
                return printed.rstrip("\n")[:3000], ""
            remark += " Your code printed something; it has to return its result."
        return show(value), remark


def _prints(step: Step, theirs: Any) -> bool:
    """Whether a literal may be printed text. Otherwise `print(a + b)` would pass for `return a + b`."""
    match theirs:
        case [None, _, str(printed)] if printed:  # the reference prints it
            return True
    return "print" in step.source or not split(step.source)[1]


def _reads_as(step: Step, text: str) -> bool:
    if directives := _directives(step.source):
        import doctest

        flags = sum(doctest.OPTIONFLAGS_BY_NAME.get(name, 0) for name in set(directives))
        return doctest.OutputChecker().check_output(step.expected.rstrip(), text.rstrip(), flags)
    return _lines(step.expected) == _lines(text)


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().splitlines()]
