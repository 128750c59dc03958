"""What `import` says of the assignment that it wrote."""

from collections.abc import Iterator

from ...assignment.assignment import Assignment
from ...checks.claims.asserts import Asserts
from ...checks.claims.doctest import Doctest
from ...checks.claims.script import decides_inside, holds_answer
from ...formats.text import count, number


def summary(kind: str, assignment: Assignment) -> Iterator[str]:
    tests = [item.test for item in assignment.items.values()]
    manual = sum(not test.check.runs_code for test in tests)
    hidden = sum(test.visibility != "visible" for test in tests)
    sizes = [count(len(assignment.spec.questions), "question"), count(len(tests) - manual, "test")]
    sizes[-1] += f" ({hidden} hidden)" * bool(hidden)
    sizes += [f"{count(manual, 'item')} for staff to mark"] * bool(manual)
    is_suite = any(test.check.key == "pytest" for test in tests)  # whose tests and points are known once it runs
    sizes = [] if is_suite else [*sizes, f"worth {number(assignment.points)}"]
    yield f"Imported {kind} as {assignment.folder}" + (f": {', '.join(sizes)}." if sizes else ".")

    scripts = [test.check.statements() for test in tests if isinstance(test.check, Doctest | Asserts)]
    if scripts:
        written = [script for script in scripts if any(map(decides_inside, script))]
        telling = sum(any(map(holds_answer, script)) for script in scripts)
        yield (
            f"Tests that run as written, in the student's process: {len(written)} of {len(scripts)}."
            f" Those that take an answer there: {telling}."
        )
    if not assignment.points:
        yield "The source gives every test 0 points. Set the points in spec.yaml."
