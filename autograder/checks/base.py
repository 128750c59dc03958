"""What every kind of check is made from."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from msgspec import Meta, Struct

from ..languages.student import Student
from .context import Context
from .verdict import Observation, Part, Verdict

DataName = Annotated[str, Meta(extra={"among": "datasets"})]


class Remark(NamedTuple):
    level: Literal["note", "warn", "FAIL"]
    text: str


class Check(Struct, kw_only=True, forbid_unknown_fields=True):
    """A kind of check. Its fields are its options in the spec; raise ValueError in `__post_init__` to refuse them."""

    key: ClassVar[str]  # its name in a test
    shorthand: ClassVar[str | None] = None  # the field that a bare value under that name fills
    scoring_fields: ClassVar[tuple[str, ...]] = ()  # only `score` reads these, so a change reruns nothing
    held_out: ClassVar[bool] = False  # whether its inputs are secret even in a visible test
    runs_code: ClassVar[bool] = True
    imports_ahead: ClassVar[bool] = True  # False if it needs a process in which no student code has run
    runs_reference: ClassVar[bool] = True
    needs_reference: ClassVar[bool] = False  # whether it cannot score without the reference's observation

    def prepare(self, context: Context) -> None:
        """Ask `context` for all the data that `run` and `score` will use, so that an export can freeze it."""

    def run(self, student: Student, context: Context) -> Any:
        """Talk to the student's code, and return plain values. Send it inputs only, never an answer."""

    def score(self, observed: Any, reference: Any, context: Context) -> Verdict | list[Part]:
        """Judge what `run` returned. `reference` is what it returned for the reference solution, or None."""
        raise NotImplementedError(f"{type(self).__name__} has no score method")

    def judge(self, seen: Observation, reference: Any, context: Context) -> Verdict | list[Part]:
        """Override this, not `score`, to say more about a run that was cut short."""
        return Verdict.of(seen.failure) if seen.failure else self.score(seen.value, reference, context)

    def review(self, reference: Observation, context: Context) -> Iterable[Remark]:
        """What `autograder check` should say of this test, given the reference solution's run."""
        return ()

    def why_not_at_home(self) -> str:
        """Why a handout's self-check cannot run it, if it cannot."""
        return ""

    def worth(self) -> Fraction | None:
        """Its points where the spec gives the test none, if its own options say."""
        return None

    def sources(self) -> list[str]:
        """The spec's Python code that it runs among the student's names."""
        return []

    def names_given(self, context: Context) -> set[str]:
        """The names that it sets for that code."""
        return set()

    def inputs_of_run(self, context: Context) -> Iterator[object]:
        """What decides what `run` does, besides the submission and the assignment's data."""
        return (getattr(self, name) for name in self.__struct_fields__ if name not in self.scoring_fields)


def require_python(code: str, what: str) -> None:
    try:
        compile(code, "<test>", "exec")
    except SyntaxError as error:
        raise ValueError(f"{what} is not valid Python: {error.msg}, in `{(error.text or code).strip()}`") from None
