"""What came of a suite's run, as an observation keeps it."""

from msgspec import Struct

from ...languages.failure import Failure
from .messages import Case

TAMPERED = "A test that has to fail did not, so the submission may have changed how pytest works."


class Ran(Struct, array_like=True):
    """What came of a test."""

    outcome: str
    message: str = ""  # safe to show where inputs are held out
    detail: str = ""
    given: str = ""
    output: str = ""
    cpu: float = 0.0
    score: str | None = None
    rank: float | str | None = None
    notes: list[str] = []
    unusable: str = ""  # as in a Failure
    equality: dict[str, bool] = {}  # for each class whose own `==` was used, whether that has told two objects apart

    @classmethod
    def of(cls, failure: Failure) -> "Ran":
        return cls(failure.kind, failure.message, failure.detail, unusable=failure.unusable)


# The tests, their results by key, and the problem of each file or class that could not be collected ("" for all).
Run = tuple[list[Case], dict[str, Ran], dict[str, Ran]]


def problem_for(key: str, problems: dict[str, Ran]) -> Ran:
    """Why a test did not run."""
    places = sorted((where for where in problems if key.startswith(where.removesuffix("."))), key=len)
    unknown = Ran("wrong", "This test did not run with your code, though it does with the reference solution.")
    return problems[places[-1]] if places else unknown


def discerning(results: dict[str, Ran]) -> set[str]:
    """The classes whose `==` told two of their objects apart."""
    return {kind for ran in results.values() for kind, apart in ran.equality.items() if apart}
