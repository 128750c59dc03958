"""The types of `spec.yaml`."""

from fractions import Fraction
from typing import Annotated, ClassVar

from msgspec import Meta, Struct, field

from ..checks.base import Check
from ..checks.data import DataSpec
from ..checks.verdict import Visibility
from ..formats.text import number
from ..formats.typed_yaml import FileName
from ..sandbox.limits import Limits

Identifier = Annotated[str, Meta(pattern=r"^[\w][\w.-]*$", extra={"meaning": "made of letters, digits, _ and -"})]
ModuleName = Annotated[str, Meta(pattern=r"^[^\W\d]\w*$", extra={"meaning": "a name that Python can import"})]
Submitted = Annotated[
    str, Meta(pattern=r"^\w[^\\/:]*(/\w[^\\/:]*)*$", extra={"meaning": "a file name inside the submission"})
]
_INHERIT = {"inherit": True}


class Inherited(Struct, kw_only=True, forbid_unknown_fields=True):
    """What the spec sets for all tests, and a question or a test may override."""

    limits: Annotated[Limits, Meta(extra=_INHERIT)] = field(default_factory=Limits)
    visibility: Annotated[Visibility, Meta(extra=_INHERIT, description="When students see the result")] = "visible"
    tolerance: Annotated[
        float, Meta(ge=0, extra=_INHERIT, description="How far floats may differ, relative or absolute")
    ] = 1e-9
    file: Annotated[
        Submitted | None,
        Meta(extra=_INHERIT, description="The file to import; by default the first of `files`"),
    ] = None


class Test(Inherited, kw_only=True):
    """One check, and what it is worth."""

    __test__ = False
    unique: ClassVar[str] = "name"

    name: Annotated[str, Meta(min_length=1)]
    check: Annotated[Check, Meta(extra={"one_of": "checks"})]
    points: Annotated[Fraction | None, Meta(description="By default a share of the question's, or 1")] = None
    deduct: Annotated[Fraction | None, Meta(description="Points taken off when it fails")] = None
    flag: Annotated[bool, Meta(description="Tell staff when it fails")] = False
    hint: Annotated[str, Meta(description="Shown when it fails")] = ""

    def __post_init__(self) -> None:
        if min(self.points or 0, self.deduct or 0) < 0:
            raise ValueError("points cannot be negative. To take points off, write `deduct: 2`")


class Question(Inherited, kw_only=True):
    """A group of tests with a score of its own."""

    unique: ClassVar[str] = "id"

    id: Identifier
    title: str = ""
    points: Annotated[Fraction | None, Meta(description="Shared among the tests that give none")] = None
    tests: Annotated[list[Test], Meta(min_length=1)]

    def __post_init__(self) -> None:
        self.title = self.title or self.id
        if self.points is not None:
            sharing = [test for test in self.tests if test.points is None]
            rest = self.points - sum(test.points or 0 for test in self.tests)
            if rest < 0 or (rest and not sharing):
                given = number(self.points - rest)
                raise ValueError(f"this question is worth {number(self.points)}, but its tests add up to {given}")
            for test in sharing:
                test.points = rest / len(sharing)


class Spec(Inherited, kw_only=True):
    """What an assignment tests, and what that is worth."""

    title: str
    files: Annotated[list[Submitted], Meta(min_length=1, description="What a student submits")]
    packages: Annotated[list[ModuleName], Meta(description="What may be imported besides the standard library")] = []
    provided: Annotated[list[FileName], Meta(description="Files and folders put beside the student's")] = []
    datasets: Annotated[dict[Identifier, DataSpec], Meta(extra={"declares": "datasets"})] = {}
    data_module: Annotated[
        ModuleName | None, Meta(description="A module to provide, with each data set's training rows")
    ] = None
    questions: Annotated[list[Question], Meta(min_length=1)]
