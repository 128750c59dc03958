"""The types of `spec.yaml`."""

import shlex
from fractions import Fraction
from typing import Annotated, ClassVar

from msgspec import Meta, Struct, field

from ..checks.base import Check, require_python
from ..checks.data import DataSpec
from ..checks.verdict import Visibility
from ..formats.text import number
from ..formats.typed_yaml import FileName
from ..languages.connection import Build
from ..sandbox.limits import Limits
from . import choices

Identifier = Annotated[str, Meta(pattern=r"^[\w][\w.-]*$", extra={"meaning": "made of letters, digits, _ and -"})]
ModuleName = Annotated[str, Meta(pattern=r"^[^\W\d]\w*$", extra={"meaning": "a name that Python can import"})]
Submitted = Annotated[
    str, Meta(pattern=r"^\w[^\\/:]*(/\w[^\\/:]*)*$", extra={"meaning": "a file name inside the submission"})
]
Entry = Annotated[
    str, Meta(pattern=r"^[\w*][^\\/:]*(/\w[^\\/:]*)*$", extra={"meaning": "a file name inside the submission"})
]
DebianName = Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9+.-]+$", extra={"meaning": "the name of a Debian package"})]
Gap = Annotated[float, Meta(ge=0)]
_INHERIT = {"inherit": True}


class Tolerances(Struct, kw_only=True, forbid_unknown_fields=True):
    """Two floats agree if they are within either. One that is left out suits the numbers' type."""

    relative: Gap | None = None
    absolute: Gap | None = None


class Inherited(Struct, kw_only=True, forbid_unknown_fields=True):
    """What the spec sets for all tests, and a question or a test may override."""

    limits: Annotated[Limits, Meta(extra=_INHERIT)] = field(default_factory=Limits)
    visibility: Annotated[Visibility, Meta(extra=_INHERIT, description="When students see the result")] = "visible"
    tolerance: Annotated[
        Gap | Tolerances | None,
        Meta(extra=_INHERIT, description="How far floats may differ. One number is both relative and absolute"),
    ] = None
    strict_types: Annotated[
        bool, Meta(extra=_INHERIT, description="Whether, in a transcript, 4.0 is not 4 and 1 is not True")
    ] = True
    ignore_printing: Annotated[
        bool, Meta(extra=_INHERIT, description="Do not hold students to what the reference prints")
    ] = False
    setup: Annotated[str, Meta(description="Code that runs before each test's own, after any set further out")] = ""
    file: Annotated[
        Submitted | None,
        Meta(extra=_INHERIT, description="The file to import; by default the first of `files`"),
    ] = None
    at: Annotated[
        str, Meta(extra=_INHERIT, description="The place in a notebook where the test runs; by default its end")
    ] = ""
    build: Annotated[str, Meta(extra=_INHERIT, description="A shell command that builds, such as `make`")] = ""
    executable: Annotated[
        str, Meta(extra=_INHERIT, description="What to start once it is built: a program, a class, a jar or a script")
    ] = ""
    cflags: Annotated[str, Meta(extra=_INHERIT, description="More options for the C or C++ compiler")] = ""
    sanitize: Annotated[
        bool, Meta(extra=_INHERIT, description="Build C and C++ with the address and undefined-behaviour sanitizers")
    ] = False

    def __post_init__(self) -> None:
        require_python(self.setup, "`setup`")
        try:
            shlex.split(self.cflags)
        except ValueError:
            raise ValueError("`cflags` has a quotation mark that is not closed") from None

    @property
    def building(self) -> Build:
        return Build(self.build, self.executable.removeprefix("./"), self.cflags, self.sanitize)


class Test(Inherited, kw_only=True):
    """One check, and what it is worth."""

    __test__ = False
    unique: ClassVar[str] = "name"

    name: Annotated[str, Meta(min_length=1)]
    check: Annotated[Check, Meta(extra={"one_of": "checks"})]
    points: Annotated[Fraction | None, Meta(description="By default a share of the question's, or 1")] = None
    deduct: Annotated[Fraction | None, Meta(description="Points taken off when it fails")] = None
    extra_credit: Annotated[bool, Meta(description="Its points come on top of the maximum")] = False
    give_points: Annotated[
        bool | list[str], Meta(description="Everyone gets its points, since it is broken; or those of these parts")
    ] = False
    flag: Annotated[bool, Meta(description="Tell staff when it fails")] = False
    hint: Annotated[str, Meta(description="Shown when it fails")] = ""
    provided: Annotated[list[FileName], Meta(description="Files and folders for this test alone")] = []

    def __post_init__(self) -> None:
        super().__post_init__()
        if min(self.points or 0, self.deduct or 0) < 0:
            raise ValueError("points cannot be negative. To take points off, write `deduct: 2`")

    @property
    def is_held_out(self) -> bool:
        """Whether its inputs are secret."""
        return self.check.held_out or self.visibility != "visible"


class Question(Inherited, kw_only=True):
    """A group of tests with a score of its own."""

    unique: ClassVar[str] = "id"

    id: Identifier
    title: str = ""
    points: Annotated[Fraction | None, Meta(description="Shared among the tests that give none")] = None
    extra_credit: Annotated[bool, Meta(description="Its points come on top of the maximum")] = False
    all_or_nothing: Annotated[bool, Meta(description="It earns nothing unless all its tests pass")] = False
    requires: Annotated[list[Identifier], Meta(description="Earlier questions that must pass first")] = []
    tests: Annotated[list[Test], Meta(min_length=1)]

    def __post_init__(self) -> None:
        super().__post_init__()
        self.title = self.title or self.id
        stated = [test for test in self.tests if test.points is None and test.check.worth() is not None]
        fits = self.points is None or self._has_room_for([test for test in stated if self._counts(test)])
        for test in stated:
            if fits or not self._counts(test):
                test.points = test.check.worth()
        if self.points is not None:
            self._share(self.points)
        for test in self.tests:
            test.extra_credit |= self.extra_credit

    def _counts(self, test: Test) -> bool:
        """Whether the test is part of the question's points, and not on top of them."""
        return self.extra_credit or not test.extra_credit

    def _has_room_for(self, stated: list[Test]) -> bool:
        """Whether these tests can be worth what their checks say. If not, they share what is left."""
        tests = list(filter(self._counts, self.tests))
        rest = (self.points or 0) - sum(test.points or 0 for test in tests)
        rest -= sum(test.check.worth() or 0 for test in stated)
        others_share = sum(test.points is None for test in tests) > len(stated)
        return rest > 0 if others_share else rest == 0

    def _share(self, points: Fraction) -> None:
        tests = list(filter(self._counts, self.tests))
        sharing = [test for test in tests if test.points is None]
        rest = points - sum(test.points or 0 for test in tests)
        if rest < 0 or (rest and not sharing):
            raise ValueError(
                f"this question is worth {number(points)}, but its tests add up to {number(points - rest)}"
            )
        for test in sharing:
            test.points = rest / len(sharing)


class Spec(Inherited, kw_only=True):
    """What an assignment tests, and what that is worth."""

    title: str
    files: Annotated[
        list[Entry],
        Meta(min_length=1, description="What a student submits. `a.c or a.py`, `*.c` and `*` give a choice"),
    ]
    packages: Annotated[list[ModuleName], Meta(description="What may be imported besides the standard library")] = []
    system_packages: Annotated[
        list[DebianName], Meta(description="For Gradescope to install, besides the compiler")
    ] = []
    provided: Annotated[list[FileName], Meta(description="Files and folders put beside the student's")] = []
    datasets: Annotated[dict[Identifier, DataSpec], Meta(extra={"declares": "datasets"})] = {}
    data_module: Annotated[
        ModuleName | None, Meta(description="A module to provide, with each data set's training rows")
    ] = None
    before_each_cell: Annotated[str, Meta(description="Code that runs before each cell of a notebook")] = ""
    questions: Annotated[list[Question], Meta(min_length=1)]

    def __post_init__(self) -> None:
        super().__post_init__()
        require_python(self.before_each_cell, "`before_each_cell`")
        choices.check(self.files)
        earlier: set[str] = set()
        for question in self.questions:
            if unknown := [name for name in question.requires if name not in earlier]:
                raise ValueError(f"{question.id} requires {unknown[0]}, which is no earlier question")
            earlier.add(question.id)
