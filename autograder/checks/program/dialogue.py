"""A terminal session as a handout prints it. The lines to type are all that a run needs; the rest is for scoring."""

import functools
import re
from typing import NamedTuple

from ...languages.programs import END, LONGEST_LINE, Ran
from ...values.text import cut
from ..verdict import Verdict
from .explain import compare, decoded, shown
from .patterns import has_patterns, matches, stretches
from .style import Style

_TYPED = re.compile(r"(.*?)<<(.*)>>\s*")
_WAITS, _ENDS_INPUT = "...", "^D"
_MOST_SHOWN = 30  # lines of the session


class Turn(NamedTuple):
    printed: str  # the lines before the prompt's
    prompt: str
    typed: str | None  # None where the program ends

    @property
    def line(self) -> bytes:
        return END if self.typed == _ENDS_INPUT else f"{self.typed}\n".encode()


@functools.cache
def parse(text: str) -> list[Turn]:
    """Raises ValueError. The last turn is that in which the program ends, or is left waiting."""
    turns, printed = list[Turn](), ""
    for line in re.findall(r".*\n|.+", text):
        if not (found := _TYPED.fullmatch(line)):
            printed += line
            continue
        if turns and turns[-1].typed in (_WAITS, _ENDS_INPUT) and (turns[-1].typed, found[2]) != (_ENDS_INPUT, _WAITS):
            raise ValueError(f"nothing can be typed after <<{turns[-1].typed}>>")
        if len(found[2].encode()) >= LONGEST_LINE:
            raise ValueError(f"a typed line must be shorter than {LONGEST_LINE:,} bytes. Give it as `stdin`")
        turns.append(Turn(printed, found[1], found[2]))
        printed = ""
    if not turns or turns[-1].typed != _WAITS:
        return [*turns, Turn(printed, "", None)]
    if printed.strip():
        raise ValueError(f"<<{_WAITS}>> ends a dialogue, so nothing can follow it")
    return turns


def validate(text: str, style: Style) -> None:
    """Raises ValueError."""
    for turn in parse(text):
        stretches(turn.printed + turn.prompt, style)
        stretches(turn.printed, style)


def typed_lines(text: str) -> list[bytes]:
    return [turn.line for turn in parse(text)[:-1]]


def ends(text: str) -> bool:
    return parse(text)[-1].typed is None


def judge(text: str, ran: Ran, was_cut_short: bool, style: Style, prompts: bool) -> Verdict:
    """Of a run that was cut short, only the turns before that are judged."""
    turns = parse(text)
    for at, (turn, printed) in enumerate(zip(turns, ran.turns, strict=False)):
        is_last = at == len(ran.turns) - 1
        if is_last and was_cut_short:
            break
        has_ended = is_last and ran.status is not None
        if (
            at and turns[at - 1].typed == _ENDS_INPUT
        ):  # the cursor is still after the prompt, so many print a line break
            turn, printed = turn._replace(printed=turn.printed.lstrip("\n")), printed.lstrip(b"\r\n")
        verdict = _judge_turn(turn, decoded(printed), style, prompts)
        if has_ended != (turn.typed is None):
            message = _out_of_step(turns[: at + 1], has_ended)
            verdict = _mismatch(message, turn.printed + turn.prompt, decoded(printed))
        if verdict.outcome != "passed":
            answer = verdict.message if has_ended != (turn.typed is None) else repr(list(verdict.wrong.values()))
            verdict.wrong = {at: answer}
            verdict.detail = f"{verdict.detail}\n{session(text, ran, at + 1)}".strip()
            return verdict
    return Verdict("passed")


def session(text: str, ran: Ran, count: int) -> str:
    """The first so many turns, as they went."""
    typed = [f"<<{turn.typed}>>\n" for turn in parse(text)[: count - 1]]
    printed = [shown(decoded(turn), 2000) for turn in ran.turns[:count]]
    lines = "".join(part for pair in zip(printed, [*typed, ""], strict=False) for part in pair).rstrip().split("\n")
    if lines == [""]:
        return ""
    earlier = ["…"] if len(lines) > _MOST_SHOWN else []
    rows = [f"  {cut(line, 200)}" for line in [*earlier, *lines[-_MOST_SHOWN:]]]
    return "\n".join(["The session so far" + (", with <<what was typed>>:" if typed else ":"), *rows])


def _judge_turn(turn: Turn, printed: str, style: Style, prompts: bool) -> Verdict:
    if prompts or turn.typed is None:
        return _compare(turn.printed + turn.prompt, printed, style)
    finished = printed[: printed.rfind("\n") + 1]
    verdict = _compare(turn.printed, finished, style)
    if verdict.outcome != "passed" and not printed[len(finished) :].strip():  # the prompt may be a line of its own
        earlier = printed[: printed.rstrip().rfind("\n") + 1]
        if _compare(turn.printed, earlier, style).outcome == "passed":
            return Verdict("passed")
    return verdict


def _compare(expected: str, printed: str, style: Style) -> Verdict:
    if not has_patterns(expected):
        verdict = compare(expected, printed, style)
        if verdict.expected is not None and "spaces" not in verdict.message:  # a diff would say it a third time
            verdict.detail = re.sub(r"^Line \d+\. ", "", verdict.detail.partition("\n")[0])
        return verdict
    if matches(expected, printed, style):
        return Verdict("passed")
    message = "Wrong output." if printed.strip() else "Your program printed nothing."
    if not style.ignore_case and matches(expected, printed, style._replace(ignore_case=True)):
        message += " Only capital letters differ."
    verdict = _mismatch(message, expected, printed)
    verdict.detail = "In what is expected, ... is any text" + (
        ", and {{ }} holds a pattern." if "{{" in expected else "."
    )
    return verdict


def _mismatch(message: str, expected: str, printed: str) -> Verdict:
    verdict = Verdict("wrong", message, wrong={0: repr(printed.strip())[:200]})
    if expected.strip() not in ("", "..."):
        verdict.expected, verdict.actual = shown(expected.rstrip()), shown(printed.rstrip())
    return verdict


def _out_of_step(turns: list[Turn], has_ended: bool) -> str:
    if not has_ended:
        return "Your program is waiting for input, but it should have ended."
    if len(turns) > 1 and turns[-1].prompt.strip() == turns[-2].prompt.strip():
        return "Your program ended, but it should have asked again."
    return "Your program ended, but it should have waited for input."
