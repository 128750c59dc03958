"""What a student is told of their notebook's run, apart from the tests."""

import msgspec

from ...formats import notebooks
from .cells import Outcome

_MOST = 5


def outcomes_in(run: bytes) -> dict[int, Outcome]:
    return msgspec.json.decode(run, type=dict[int, Outcome])


def notes_on(file: str, notebook: bytes, run: bytes) -> list[str]:
    outcomes = outcomes_in(run)
    own = [cell.number for cell in notebooks.cells(notebook) if cell.number in outcomes and not cell.is_test]
    failed = [_failed(file, number, outcomes[number]) for number in own if outcomes[number].failure]
    if len(failed) > _MOST:
        failed[_MOST:] = [f"{len(failed) - _MOST} more of its cells failed."]
    if restored := [str(number) for number, outcome in outcomes.items() if outcome.is_restored][:_MOST]:
        failed.append(f"Cell {', '.join(restored)} of {file} is locked, so it ran as it was handed out.")
    skipped = [f"`{line.strip()}`" for outcome in outcomes.values() for line in outcome.skipped][:_MOST]
    if not skipped:
        return failed
    return [
        f"{', '.join(skipped)} in {file} was skipped: the grader has the course's packages and files already.",
        *failed,
    ]


def _failed(file: str, number: int, outcome: Outcome) -> str:
    assert outcome.failure
    text = outcome.failure.text.strip().partition("\n")[0][:200]
    return f"Cell {number} of {file} failed. {outcome.failure.message}" + f" ({text})" * bool(text)
