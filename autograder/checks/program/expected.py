"""What a run is held to besides its printing, and one verdict for several runs."""

from typing import NamedTuple

from msgspec.structs import replace

from ...languages.programs import Ran
from ..verdict import OPEN, Verdict
from .explain import compare, decoded
from .style import Style


class Expected(NamedTuple):
    printed: str | None  # None where anything will do
    status: str | None  # a number, or `nonzero`
    files: dict[str, str]


def wrong_file(expected: Expected, ran: Ran, style: Style) -> Verdict | None:
    for name, text in expected.files.items():
        if name not in ran.files:
            return Verdict("wrong", f"Your program did not write {name}.", wrong={-2: name})
        written = decoded(ran.files[name])
        verdict = compare(text, written, style)
        if verdict.outcome != "passed":
            advice = verdict.message.partition(".")[2]
            state = "is wrong" if written.strip() else "is empty"
            return replace(verdict, message=f"The file {name} that your program wrote {state}.{advice}")
    return None


def wrong_status(expected: str | None, status: int) -> Verdict | None:
    if expected is None or (status != 0 if expected == "nonzero" else (status - int(expected)) % 256 == 0):
        return None
    wanted = "an exit status other than 0" if expected == "nonzero" else f"exit status {expected}"
    detail = f"Expected {wanted}, got {status}."
    return Verdict("wrong", "The output is right, but the exit status is not.", detail=detail, wrong={-1: detail})


def together(verdicts: list[Verdict]) -> Verdict:
    """It is that of the first input that fails. Mistakes are told apart by what they give for each input."""
    failed = {at: verdict for at, verdict in enumerate(verdicts) if verdict.outcome != "passed"}
    if not failed:
        return Verdict("passed")
    first = next((verdict for verdict in failed.values() if verdict.outcome not in OPEN), failed[min(failed)])
    if first.outcome != "wrong":
        return first
    message = f"{first.message} It fails on {len(failed)} of {len(verdicts)} inputs."
    answers = {at: repr(verdict.wrong or verdict.message)[:300] for at, verdict in list(failed.items())[:200]}
    return replace(first, message=message, credit=None, wrong=answers)
