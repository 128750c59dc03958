"""Is an assignment sound? Its own solutions, right and wrong, are graded as a student's would be."""

from collections.abc import Generator, Iterator, Sequence

from msgspec.structs import replace

from ..assignment.assignment import Assignment
from ..assignment.uses import exposed
from ..assignment.variants import Variant
from ..checks.source.check import Source
from ..checks.student_tests.check import StudentTests
from ..checks.verdict import Observation
from ..errors import GraderError
from ..formats.files import Files
from ..formats.text import count, number
from ..grading.grader import Grader
from ..grading.questions import with_question_rules
from ..grading.result import Result, TestResult
from ..grading.scoring import GIVEN
from ..submission.submission import Submission
from .findings import Finding, Level, errors, explain, label, labels
from .soundness import failing_cells, leaning, misplaced, reviews, unsteady

ROOM = 0.5  # the share of a limit that a right solution may use; students' code, and other machines, are slower


def audit(assignment: Assignment, grader: Grader) -> Generator[Finding, None, bool]:
    """Returns whether the reference passes. Raises UsageError for an invalid file in `mistakes/` or `solutions/`."""
    mistakes, others = assignment.mistakes, other_solutions(assignment).items()
    if leaks := exposed(assignment, assignment.starter | assignment.provided):
        yield Finding("FAIL", "secrets", "students are given what they should not see", leaks)
    if not assignment.reference:
        wanted = f"reference/{assignment.spec.files[0]}"
        yield Finding("FAIL", "reference", f"there is none, so nothing shows that the tests can pass. Write {wanted}")
        return False
    yield from misplaced(assignment)
    result = grader.reference_result(assignment)
    yield from _right(assignment, result)
    if not result.error:
        yield from reviews(assignment, grader)
        yield from failing_cells(assignment, grader)
    if errors(result) or any(test.failed for test in result.tests):
        yield Finding("note", "the rest", "not checked until the reference passes")
        return False
    yield from unsteady(assignment, grader, result)
    yield from leaning(assignment)

    # Diagnosis needs these same runs. Started together they fill every core, and grading finds them in the cache.
    runs = [run for question in assignment.spec.questions for *_, run in grader.mistakes(assignment, question.id)]
    for other in grade_each(grader, [(assignment, *solution) for solution in others]):
        yield from _right(assignment, other)
    for run in runs:
        run.result()
    yield _starter(assignment, grader)

    parts = {question: assignment.only(question) for question in {mistake.question for mistake in mistakes}}
    catchers = set()
    for mistake in mistakes:
        if _is_only_a_target(assignment, mistake):
            yield Finding("ok", f"mistake {mistake.name}", "caught by the reference's own tests")
            continue
        forms = grade_each(grader, [(parts[mistake.question], mistake.name, files) for files in mistake.forms])
        catchers |= {test.key for form in forms for test in form.tests if test.failed}
        yield _mistake(mistake, forms, result)
    catchers |= {key for key, item in assignment.items.items() if isinstance(item.test.check, StudentTests)}
    if not mistakes:
        yield Finding("note", "mistakes", "there are none in mistakes/, so nothing shows that wrong work fails")
    elif idle := [key for key, item in assignment.items.items() if item.test.check.runs_code and key not in catchers]:
        yield Finding("note", "tests", f"{len(idle)} of {len(assignment.items)} catch no known mistake", idle)
    return True


def require_passing(assignment: Assignment, result: Result) -> Result:
    """For exports. Raises GraderError if the reference's result fails a test, or one needs a reference and has none."""
    if problems := errors(result) + list(map(explain, failed_by_reference(assignment, result))):
        finding = Finding("FAIL", "reference", "it does not pass", problems)
        raise GraderError(f"{assignment.name} is not ready to export.\n{finding}")
    return result


def require_linters(assignment: Assignment) -> None:
    """For exports to a platform. Raises GraderError if a linter from pip would be missing there."""
    for key, item in assignment.items.items():
        check = item.test.check
        remarks = check.review(Observation(), item.context) if isinstance(check, Source) and check.lint else ()
        for remark in (remark for remark in remarks if remark.level == "warn"):
            raise GraderError(f"{assignment.name} is not ready to export.\n{Finding('FAIL', key, remark.text)}")


def failed_by_reference(assignment: Assignment, result: Result) -> list[TestResult]:
    """Of the tests for which grading runs the reference. It need not fill in a written answer, say."""
    tests = result.tests if assignment.reference else []
    return [test for test in tests if test.failed and assignment.items[test.key].test.check.runs_reference]


def other_solutions(assignment: Assignment) -> dict[str, Files]:
    """The right ones besides the reference, by what findings call them."""
    found = {}
    for solution in assignment.solutions:
        for at, files in enumerate(solution.forms, 1):
            found[f"solution {solution.name}" + (f", form {at}" if at > 1 else "")] = files
    return found


def grade_each(grader: Grader, solutions: Sequence[tuple[Assignment, str, Files]]) -> list[Result]:
    """Graded side by side, and returned in order. Each test stands alone, whatever its question's rules."""
    pairs = [(assignment, Submission(name, files)) for assignment, name, files in solutions]
    graded = grader.grade_all(pairs, spread=True, each_alone=True)
    results = {id(submission): result for submission, result in graded}
    return [results[id(submission)] for _, submission in pairs]


def _right(assignment: Assignment, result: Result) -> Iterator[Finding]:
    name, failed = result.student, [test for test in result.tests if test.failed]
    if failed or result.errors:
        summary = f"fails {count(len(failed), 'test')}" if failed else "the grader cannot score it"
        yield Finding("FAIL", name, summary, [*map(explain, failed), *errors(result)])
        return

    yield _room(assignment, result)
    if unsettled := [test for test in result.tests if test.verdict.outcome == "unsettled"]:
        yield Finding("note", name, f"nothing is settled by {labels(unsettled)}")
    if result.flags:
        yield Finding("warn", name, "is flagged for staff", result.flags)


def _room(assignment: Assignment, result: Result) -> Finding:
    passed, uses = [test for test in result.tests if test.passed], []
    limits = {test.key: assignment.items[test.key].test.limits for test in passed}
    for test in passed:
        uses.append(((test.cpu or 0) / limits[test.key].time, f"{label(test)}: {test.cpu or 0:.2f} s", "time"))
    for key, memory in {test.key: test.memory for test in passed}.items():
        uses.append((memory / limits[key].memory, f"{key}: {memory} MiB", "memory"))
    if tight := [f"{use}, which is {share:.0%} of its {limit} limit" for share, use, limit in uses if share > ROOM]:
        level: Level = "FAIL" if result.confined else "warn"  # without the wall, only the clock can be read
        return Finding(level, result.student, "passes, but with too little room: allow twice what it needs", tight)
    most = max([0.01, *(share for share, _, _ in uses)])
    return Finding("ok", result.student, f"passes {count(len(passed), 'test')}, using at most {most:.0%} of a limit")


def _starter(assignment: Assignment, grader: Grader) -> Finding:
    if not assignment.starter:
        return Finding("note", "starter", "there is none in starter/")
    (result,) = grade_each(grader, [(assignment, "starter", assignment.starter)])
    if result.errors:
        return Finding("FAIL", "starter", "the grader cannot score it", errors(result))
    shown = replace(result, tests=[replace(test, visibility="visible") for test in result.tests])
    judged = [test for test in with_question_rules(shown, assignment).tests if test.verdict.message != GIVEN]
    if free := {label(test): test.earned for test in judged if test.earned and test.earned > 0}:
        details = [f"{name}: {number(points)}" for name, points in free.items()]
        return Finding("FAIL", "starter", f"earns {number(sum(free.values()))} for no work", details)
    return Finding("ok", "starter", "earns nothing")


def _is_only_a_target(assignment: Assignment, mistake: Variant) -> bool:
    """Whether it is for students' tests to catch, in code that they do not hand in themselves."""
    if any(
        form.get(name) != assignment.reference.get(name) for form in mistake.forms for name in assignment.spec.files
    ):
        return False
    checks = [(item.test.check, item.context) for item in assignment.items.values()]
    targets = (one for check, context in checks if isinstance(check, StudentTests) for one in check.targets(context))
    return any(target.name == mistake.name and not target.is_right for target in targets)


def _mistake(mistake: Variant, forms: list[Result], reference: Result) -> Finding:
    subject, doubts = f"mistake {mistake.name}", []
    for at, form in enumerate(forms, 1):
        which = f"form {at} " if len(forms) > 1 else ""
        failed = [test for test in form.tests if test.failed]
        named = {test.mistake for test in failed} - {""}
        if form.errors:
            return Finding("FAIL", subject, f"{which}cannot be scored by the grader", errors(form))
        if not failed and set(form.flags) <= set(reference.flags):
            where = f"every test of {mistake.question}" if mistake.question else "every test"
            return Finding("FAIL", subject, f"{which}SURVIVES: it passes {where}. Add a test that it fails")
        if others := sorted(named - {mistake.name}):
            return Finding("FAIL", subject, f"{which}is wrongly diagnosed as {', '.join(others)}", [labels(failed)])
        if failed and not named and mistake.hint:
            doubts.append(
                f"{which}not diagnosed: its wrong answers are too like another mistake's, or too few."
                " Add a test that tells them apart, or join them with `also`"
            )
        if failed and all("SyntaxError" in test.verdict.detail for test in failed):
            doubts.append(f"{which}not valid Python, so any test would catch it\n{explain(failed[0])}")
    failed = [test for form in forms for test in form.tests if test.failed]
    if not failed:
        return Finding("ok", subject, "fails no test, but is flagged for staff", forms[0].flags)
    summary = f"caught by {labels(failed)}"
    if all(test.earned == test.points for test in failed):
        summary += " (at no cost in points)"
    if doubts:
        return Finding("warn", subject, summary, doubts)
    every = f" in all {len(forms)} forms" if len(forms) > 1 else ""
    return Finding("ok", subject, f"{summary}; " + (f"diagnosed{every}" if mistake.hint else "it has no hint"))
