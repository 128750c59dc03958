"""What a program printed, less its prompts. A turn is what it printed before it read a line, or after the last."""

from collections.abc import Sequence


def without_unfinished(turns: Sequence[bytes]) -> bytes:
    return b"".join([*map(_finished, turns[:-1]), turns[-1]])


def readings(turns: Sequence[bytes]) -> list[bytes]:
    """It may have no prompts, or leave the cursor after each, or give each a line of its own."""
    found = [b"".join(turns), without_unfinished(turns)]
    if turns[0].strip():  # one that did not prompt for its first line is printing results
        found.append(without_unfinished([*(turn.rstrip() for turn in turns[:-1]), turns[-1]]))
    return found


def _finished(turn: bytes) -> bytes:
    return turn[: turn.rfind(b"\n") + 1]
