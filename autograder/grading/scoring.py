"""Observations and the spec into points. Nothing here runs any code of a student's."""

from fractions import Fraction

from ..checks.verdict import OPEN, Observation, Part, Verdict, clamp
from ..errors import GraderError, describe
from ..spec.assignment import Item
from .result import TestResult


def grader_error(reason: str) -> Verdict:
    return Verdict("error", "Grader error: this is not your fault. Please tell the course staff.", detail=reason)


def score(
    item: Item, seen: Observation, reference: Observation | None, theirs: list[TestResult] | None = None
) -> list[TestResult]:
    """One test's results. `theirs` are the reference's own, to set beside them."""
    test, check = item.test, item.test.check
    try:
        judged = _judge(item, seen, reference)
    except (Exception, SystemExit) as error:
        judged = grader_error(describe(error))
    whole = isinstance(judged, Verdict)
    parts = (
        [Part(name=test.name, verdict=judged, output=seen.output, cpu=seen.cpu)]
        if isinstance(judged, Verdict)
        else judged
    )
    weights = sum(part.weight for part in parts)
    by_name = {result.name: result for result in theirs or ()}
    results = []
    for position, part in enumerate(parts, 1):
        points = item.context.points
        if not whole:
            share = part.weight / weights if weights else Fraction(1, len(parts))
            points = part.points if test.points is None and part.points is not None else points * share
        other, visibility = by_name.get(part.name), part.visibility or test.visibility
        verdict = _excused(part.verdict, other)
        result = TestResult(
            key=item.key,
            question=item.question.id,
            number=part.number or (item.number if whole else f"{item.number}.{position}"),
            name=part.name,
            points=points,
            earned=None if verdict.outcome in OPEN else points * _credit(verdict),
            visibility=visibility,
            held_out=check.held_out or visibility != "visible",
            verdict=verdict,
            output=part.output,
            cpu=part.cpu if check.runs_code else None,
            reference=other,
        )
        if result.failed and verdict.outcome not in ("missing", "not run"):
            result.hint = test.hint
            if test.flag:
                verdict.flags = [*verdict.flags, verdict.message]
            if test.deduct and result.earned is not None:
                result.earned -= test.deduct / len(parts)
        results.append(result)
    return results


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
    if verdict.outcome in ("passed", "missing", "not run", *OPEN) or not reference or not reference.failed:
        return verdict
    theirs = reference.verdict
    if theirs.measures:  # a threshold above the reference may be meant
        verdict.flags = [*verdict.flags, "The reference solution misses this threshold too."]
        return verdict
    shown = [f"Expected {theirs.expected}, got {theirs.actual}."] if theirs.expected is not None else []
    return grader_error(
        " ".join(["The reference solution fails this test too:", theirs.message, *shown, theirs.detail]).strip()
    )


def _credit(verdict: Verdict) -> Fraction:
    if verdict.credit is None:
        return Fraction(verdict.outcome == "passed")
    return clamp(Fraction(str(verdict.credit)))
