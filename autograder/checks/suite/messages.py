"""What pytest's process may tell the worker. Any of it may be forged, so each part has a type and a size."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from ..verdict import Visibility

MOST_TESTS = 20_000
_MOST_BYTES = 16 << 20

Word = Annotated[str, Meta(max_length=200)]
Line = Annotated[str, Meta(max_length=2000)]
Text = Annotated[str, Meta(max_length=10_000)]
Exact = Annotated[str, Meta(pattern=r"\A-?[0-9]{1,100}(/[1-9][0-9]{0,99})?\Z")]  # a number, as Fraction reads it
Reason = Literal["", "passed", "skipped", "assertion", "error", "import", "memory", "waiting"]


class Garbled(ValueError):
    """Not a message, or not one that may come now."""


class _Record(Struct, array_like=True, forbid_unknown_fields=True):
    pass


class Case(_Record):
    """A test as it was collected."""

    key: Line  # its function and its place among that one's parameters, which no value of the student's can change
    name: Line
    visibility: Visibility
    title: Line = ""
    weight: Exact | None = None
    number: Word = ""
    board: tuple[Word, Word] | None = None  # a leaderboard's column and order
    excuse: Text = ""  # shown in place of the failure's details


class Account(_Record):
    """How a test or a collection ended. The worker puts that in its own words, which alone are safe to show."""

    reason: Reason
    detail: Text = ""
    given: Text = ""
    raised: Annotated[str, Meta(max_length=200_000)] = ""  # where in the student's code, as `child.describe` has it


class Collected(_Record, tag="collected"):
    cases: Annotated[list[Case], Meta(max_length=MOST_TESTS)]


class Uncollected(_Record, tag="uncollected"):
    where: Line
    account: Account
    module: Annotated[str, Meta(pattern=r"\A[\w. -]{0,200}\Z")]  # the student's, if importing that was what failed


class Start(_Record, tag="start"):
    key: Line


class Note(_Record, tag="note"):
    text: Line


class Done(_Record, tag="done"):
    account: Account
    output: Text
    score: Exact | None
    rank: float | Word | None
    equality: Annotated[dict[Word, bool], Meta(max_length=20)]


class End(_Record, tag="end"):
    why: Literal["finished", "unreadable", "unsendable", "broken"]
    text: Text


Message = Collected | Uncollected | Start | Note | Done | End
_decoder: msgspec.json.Decoder[Message] = msgspec.json.Decoder(Message)


def decode(data: bytes) -> Message:
    """Raises Garbled, and nothing else."""
    if len(data) > _MOST_BYTES or data.count(b",") > 100 * MOST_TESTS:
        raise Garbled("it is too large")
    try:
        return _decoder.decode(data)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Garbled(str(error)) from None
