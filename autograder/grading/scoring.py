"""Observations and the spec into points. Nothing here runs any code of a student's."""

from fractions import Fraction

from msgspec.structs import replace

from ..assignment.assignment import Item
from ..checks.verdict import OPEN, Observation, Part, Verdict, clamp
from ..errors import GraderError, describe
from ..languages.failure import Failure
from .result import TestResult

_BLAMELESS = ("passed", "missing", "not run", *OPEN)  # the outcomes that are no fault of the code's

GIVEN = "Everyone gets this test's points."


def grader_error(reason: str) -> Verdict:
    return Verdict("error", "Grader error: this is not your fault. Please tell the course staff.", detail=reason)


def score(
    item: Item, seen: Observation, reference: Observation | None, theirs: list[TestResult] | None = None
) -> list[TestResult]:
    """One test's results. `theirs` are the reference's own, to set beside them."""
    try:
        judged = _judge(item, seen, reference)
    except (Exception, SystemExit) as error:
        judged = grader_error(describe(error))
    if isinstance(judged, Verdict):
        judged = _with_cause(judged, seen.cause)
        whole = Part(name=item.test.name, verdict=judged, number=item.number, output=seen.output, cpu=seen.cpu)
        parts = [(whole, item.context.points)]
    else:
        parts = _with_points(item, judged)
    by_name = {result.name: result for result in theirs or ()}
    results = [_result(item, part, points, len(parts), by_name.get(part.name), seen.memory) for part, points in parts]
    return with_credit(item, results)


def _with_cause(verdict: Verdict, cause: Failure | None) -> Verdict:
    if not cause or verdict.outcome in _BLAMELESS:
        return verdict
    detail = f"{verdict.detail}\n\n{cause.detail}".strip()
    return replace(verdict, message=f"{verdict.message} {cause.message}", detail=detail)


def with_credit(item: Item, results: list[TestResult]) -> list[TestResult]:
    """After the spec's `give_points` and `extra_credit`."""
    given = item.test.give_points
    if isinstance(given, list):
        if unknown := [name for name in given if len(results) > 1 and name not in (one.name for one in results)]:
            flags = [*results[0].verdict.flags, f"`give_points` names {unknown[0]}, which is no part of this test."]
            results = [replace(results[0], verdict=replace(results[0].verdict, flags=flags)), *results[1:]]
        results = [_given(result) if result.name in given else result for result in results]
    elif given:
        results = list(map(_given, results))
    if item.test.extra_credit:
        return [replace(result, points=Fraction(), bonus=result.points) for result in results]
    return results


def _given(result: TestResult) -> TestResult:
    verdict = Verdict("passed", GIVEN, written=result.verdict.written)
    verdict = replace(verdict, measures=result.verdict.measures, ranks=result.verdict.ranks)
    return replace(result, earned=max(result.points, result.earned or Fraction()), verdict=verdict, hint="")


def _with_points(item: Item, parts: list[Part]) -> list[tuple[Part, Fraction]]:
    weights, found = sum(part.weight for part in parts), []
    for position, part in enumerate(parts, 1):
        share = part.weight / weights if weights else Fraction(1, len(parts))
        points = item.context.points * share
        if item.test.points is None and part.points is not None:
            points = part.points
        found.append((replace(part, number=part.number or f"{item.number}.{position}"), points))
    return found


def _result(item: Item, part: Part, points: Fraction, parts: int, theirs: TestResult | None, memory: int) -> TestResult:
    test, verdict = item.test, _excused(part.verdict, theirs)
    earned = None if verdict.outcome in OPEN else points * _credit(verdict)
    at_fault = verdict.outcome not in _BLAMELESS
    if at_fault and test.flag:
        verdict = replace(verdict, flags=[*verdict.flags, verdict.message])
    if at_fault and test.deduct and earned is not None:
        earned -= test.deduct / parts
    visibility = part.visibility or test.visibility
    return TestResult(
        key=item.key,
        question=item.question.id,
        number=part.number,
        name=part.name,
        points=points,
        earned=earned,
        visibility=visibility,
        held_out=test.check.held_out or visibility != "visible",
        verdict=verdict,
        output=part.output,
        cpu=part.cpu if test.check.runs_code else None,
        memory=memory,
        reference=theirs,
        hint=test.hint if at_fault else "",
    )


def _judge(item: Item, seen: Observation, reference: Observation | None) -> Verdict | list[Part]:
    check = item.test.check
    if seen.error:
        raise GraderError(seen.error)
    if check.needs_reference:
        if not reference:
            raise GraderError("this test needs a reference solution, and reference/ has none")
        if reference.error:
            raise GraderError(reference.error)
        if reference.failure:
            problem = reference.failure
            raise GraderError(f"The reference solution fails: {problem.message}\n{problem.detail}".strip())
    usable = reference and not reference.failure and not reference.error
    judged = check.judge(seen, reference.value if reference and usable else None, item.context)
    if not isinstance(judged, Verdict) and not (isinstance(judged, list) and judged):
        raise GraderError(f"the check `{check.key}` gave no verdict")
    return judged


def _excused(verdict: Verdict, reference: TestResult | None) -> Verdict:
    """A test that the reference fails too may itself be wrong, so it cannot count against a student."""
    if verdict.outcome in _BLAMELESS or not reference or not reference.failed:
        return verdict
    theirs = reference.verdict
    if theirs.measures:  # a threshold above the reference may be meant
        return replace(verdict, flags=[*verdict.flags, "The reference solution misses this threshold too."])
    shown = [f"Expected {theirs.expected}, got {theirs.actual}."] if theirs.expected is not None else []
    return grader_error(
        " ".join(["The reference solution fails this test too:", theirs.message, *shown, theirs.detail]).strip()
    )


def _credit(verdict: Verdict) -> Fraction:
    if verdict.credit is None:
        return Fraction(verdict.outcome == "passed")
    return clamp(Fraction(str(verdict.credit)))
