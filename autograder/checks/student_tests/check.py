"""`student_tests`: tests that pass on every right solution earn a share for each known mistake that they catch."""

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta

from ...errors import GraderError
from ...formats.files import digest_files
from ...formats.text import count
from ...languages.failure import Failure, StudentError
from ...languages.student import Student
from ..base import Check
from ..context import Context
from ..verdict import Verdict

if TYPE_CHECKING:
    from .targets import Target


class StudentTests(Check, kw_only=True):
    """The student's own pytest or unittest file, run on the reference, on `solutions/` and on `mistakes/`."""

    key = "student_tests"
    shorthand = "tests"
    imports_ahead = False
    runs_reference = False

    tests: Annotated[str, Meta(pattern=r"\.py$", extra={"meaning": "a .py file"}, description="The student's file")]
    mistakes: Annotated[list[str], Meta(description="Those to catch; by default all that change the code")] = []

    def targets(self, context: Context) -> list["Target"]:
        from .targets import targets

        return context.materials.once(("targets", context.test), lambda: targets(context, self.tests, self.mistakes))

    def why_not_at_home(self) -> str:
        return "it needs the course's own solutions"

    def inputs_of_run(self, context: Context) -> Iterator[object]:
        yield from super().inputs_of_run(context)
        try:
            yield [(name, is_right, digest_files(files)) for name, is_right, files in self.targets(context)]
        except GraderError as error:  # which the run will meet too, and report for this test alone
            yield str(error)

    def run(self, student: Student, context: Context) -> Any:
        from .runner import Runner

        runner = Runner(student, context, self.tests, self.targets(context))
        if self.tests not in student.code.files:
            raise StudentError(Failure("missing", f"{self.tests} is missing from your submission."))
        outcome, on_reference, missed = runner.result()
        return [*outcome, on_reference, missed]

    def score(self, observed: Any, reference: Any, context: Context) -> Verdict:
        passed, kind, message, detail, on_reference, missed = observed
        if kind:
            rule = "Your tests must pass on a right solution, and they do not."
            if not on_reference:
                rule = "Your tests pass on one right solution, but fail on another. Test only what the task promises."
            return Verdict(kind, f"{rule} {message}".strip(), detail=detail)
        if not passed:
            return Verdict("wrong", f"No test in {self.tests} ran. A test is a function whose name starts with `test`.")
        total = sum(not target.is_right for target in self.targets(context))
        message = f"Your tests catch {total - len(missed)} of {count(total, 'wrong solution')}."
        if not missed:
            return Verdict("passed", message)
        names = ", ".join(name.replace("_", " ") for name in missed)
        credit = 1 - Fraction(len(missed), total)
        return Verdict("wrong", message, credit, detail=f"Not caught: {names}.", wrong=dict(enumerate(missed)))
