"""Faults in the tests themselves, which the reference solution passes all the same."""

import builtins
import contextlib
from collections.abc import Iterator

from ..assignment.assignment import Assignment
from ..checks.base import Remark
from ..checks.verdict import Observation
from ..errors import suggest
from ..formats import notebooks
from ..grading.grader import Grader
from ..grading.result import Result, TestResult
from ..languages.python.names import unbound
from ..submission.submission import Submission
from .findings import Finding, explain, label

_MOST_NAMED = 3


def reviews(assignment: Assignment, grader: Grader) -> Iterator[Finding]:
    """What each check has to say of itself. What many say is said once."""
    seen = grader.reference(assignment).seen
    said: dict[Remark, list[str]] = {}
    for key, item in assignment.items.items():
        for remark in item.test.check.review(seen.get(key, Observation()), item.context):
            said.setdefault(remark, []).append(key)
    for remark, keys in said.items():
        more = f" and {len(keys) - _MOST_NAMED} more" if len(keys) > _MOST_NAMED else ""
        yield Finding(remark.level, ", ".join(keys[:_MOST_NAMED]) + more, remark.text)


def misplaced(assignment: Assignment) -> Iterator[Finding]:
    """Tests whose `at` names no cell, and which would therefore run at the notebook's end."""
    for key, item in assignment.items.items():
        file, place = item.test.file or assignment.spec.files[0], item.test.at
        if not place or not file.endswith(notebooks.ENDING) or file not in assignment.reference:
            continue
        with contextlib.suppress(notebooks.Damaged):  # running it will say so
            code = [cell for cell in notebooks.cells(assignment.reference[file]) if cell.kind == "code"]
            if place not in (labels := {label for cell in code for label in cell.labels}):
                yield Finding("FAIL", key, f"`at: {place}` names no code cell of {file}. {suggest(place, labels)}")


def failing_cells(assignment: Assignment, grader: Grader) -> Iterator[Finding]:
    """Cells of the reference's notebooks, which may fail although every test passes."""
    if assignment.runs.keys() == assignment.items.keys():
        return
    result = grader.grade(assignment, Submission("reference", assignment.reference))
    if failed := [note for note in result.notes if " failed." in note]:
        yield Finding("warn", "reference", "not all of its cells run", failed)


def leaning(assignment: Assignment) -> Iterator[Finding]:
    """Tests that use a name which the reference happens to import, and a right solution may not."""
    reference, starter = assignment.names_in(assignment.reference), assignment.names_in(assignment.starter)
    for key, item in assignment.items.items() if reference.borrowed or reference.star else ():
        check = item.test.check
        names = unbound("\n".join([*assignment.setup(item), *check.sources()])) - check.names_given(item.context)
        if not names & reference.defined:  # then what is borrowed is what the test is of
            continue
        for name in sorted(names - reference.defined - starter.defined - reference.modules.keys()):
            if not (statement := reference.borrowed.get(name, "" if name in dir(builtins) else reference.star)):
                continue
            advice = f"Add `{statement}` to `setup`. If students write `{name}`, define it in the starter"
            yield Finding(
                "FAIL", key, f"it uses `{name}`, which is there only because the reference imports it", [advice]
            )


def unsteady(assignment: Assignment, grader: Grader, first: Result) -> Iterator[Finding]:
    """Run the reference again, as a student's work, to see whether its answers move."""
    work = [(assignment, Submission("reference", assignment.reference))]
    _, again = next(grader.grade_all(work, spread=True, fresh=True, each_alone=True))
    for before, after in zip(first.tests, again.tests, strict=False):
        if _standing(before) != _standing(after):
            advice = "Take the clock, `os.urandom` and the order of objects in a set out of its answer"
            yield Finding(
                "FAIL", label(before), "the reference's answer moves from run to run", [explain(after), advice]
            )


def _standing(test: TestResult) -> object:
    return test.verdict.outcome, [measure.value for measure in test.verdict.measures]
