"""What ingestion leaves for scoring: a prediction file, or why there is none.

A submission may be able to write the same folder, so scoring trusts nothing in it. The most that a
forged file can do is to be the entry's own predictions, or its own failure.
"""

from pathlib import Path

import msgspec

from ...checks.verdict import Observation
from ...errors import GraderError
from ...formats.files import write_atomic
from ...languages.failure import Failure, Kind
from ...sandbox.scratch import remove
from ...values.base import MAX_BYTES
from ...values.text import cut

PREDICTIONS, FAILURE = "predictions.csv", "failure.json"


class Told(msgspec.Struct):
    """A failure without its details, which could carry held-out rows. Participants can download this."""

    kind: Kind
    message: str


def hand_over(folder: Path, outcome: bytes | Failure) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in (PREDICTIONS, FAILURE):
        remove(str(folder / name))
    if isinstance(outcome, Failure):
        write_atomic(folder / FAILURE, msgspec.json.encode(Told(outcome.kind, outcome.message)))
    else:
        write_atomic(folder / PREDICTIONS, outcome)


def take_over(folder: Path) -> Observation:
    try:
        if (told := _read(folder / FAILURE)) is not None:
            failure = msgspec.json.decode(told, type=Told)
            return Observation(failure=Failure(failure.kind, cut(failure.message)))
        if (predictions := _read(folder / PREDICTIONS)) is not None:
            return Observation(predictions)
    except ValueError:
        return Observation(failure=Failure("wrong", "The files that the grader left for scoring were changed."))
    raise GraderError("the ingestion step left nothing to score. Its log says why")


def _read(path: Path) -> bytes | None:
    if path.is_symlink() or (path.exists() and not (path.is_file() and path.stat().st_size <= MAX_BYTES)):
        raise ValueError(path)
    return path.read_bytes() if path.exists() else None
