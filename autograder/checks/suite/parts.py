"""A suite's run into a result for each of the tests that the reference ran."""

from collections import Counter
from fractions import Fraction
from typing import Any, cast

import msgspec

from ...errors import GraderError
from ...formats.text import number
from ..verdict import Observation, Outcome, Part, Rank, Verdict, clamp
from .messages import Case
from .protocol import COMPARED, THREADS
from .results import Ran, Run, discerning, problem_for

_AGREEABLE = (
    "It passed by the student's own `==`, which found every {} equal to every other. The reference's tells them apart."
)


def parts(suite: str, seen: Observation, reference: Any) -> list[Part]:
    collected, theirs, uncollected = msgspec.convert(reference, Run)
    for where, ran in uncollected.items():
        reasons = "\n".join(filter(None, [ran.message, ran.given, ran.detail, *ran.notes]))
        raise GraderError(f"{where or suite} cannot be run on the reference solution. {reasons}")
    cases = [case for case in collected if theirs[case.key].outcome != "skipped"]
    if not cases:
        raise GraderError(f"{suite} has no tests" + (" that the reference does not skip" if collected else ""))

    if seen.failure:
        own, results, problems = [], {}, {"": Ran(seen.failure.kind, seen.failure.message, seen.failure.detail)}
    else:
        own, results, problems = msgspec.convert(seen.value, Run)
    keys = {case.name: case.key for case in own}  # where a set gives the parameters, their order varies
    by_name = keys.keys() == {case.name for case in collected}
    weighted = any(case.weight is not None for case in cases)
    sound, reference_sound = discerning(results), discerning(theirs)
    made = []
    for case, name in zip(cases, _names(cases), strict=True):
        ran = results.get(keys[case.name] if by_name else case.key) or problem_for(case.key, problems)
        weight = Fraction(case.weight or 0) if weighted else Fraction(not case.board)
        verdict = _verdict(case, ran, theirs[case.key], weight, seen.value is reference)
        compared = theirs[case.key].equality.keys()
        if verdict.outcome == "passed" and compared and compared <= reference_sound:
            verdict.flags += [_AGREEABLE.format(kind) for kind in sorted(ran.equality.keys() - sound)]
        if case.visibility != "visible" and "[" in case.name:
            verdict.given = f"{case.name}\n{verdict.given}".rstrip()
        made.append(
            Part(
                name=name,
                verdict=verdict,
                weight=weight,
                points=weight if weighted else None,
                number=case.number,
                visibility=case.visibility,
                output="" if case.excuse else ran.output,
                cpu=ran.cpu,
            )
        )
    return made


def _names(cases: list[Case]) -> list[str]:
    """The shortest names that tell the tests apart."""
    one_file = len({case.name.partition("::")[0] for case in cases}) == 1
    titles = Counter(case.title for case in cases)
    return [
        case.title if case.title and titles[case.title] == 1 else _public_name(case).split("::", one_file)[-1]
        for case in cases
    ]


def _public_name(case: Case) -> str:
    """A parameter's id is usually its value, so a held-out test has its place among its function's instead."""
    if case.visibility == "visible" or "[" not in case.name:
        return case.name
    function, _, place = case.key.rpartition(" ")
    return f"{function} (case {place})"


def _verdict(case: Case, ran: Ran, theirs: Ran, weight: Fraction, of_reference: bool) -> Verdict:
    if ran.outcome in ("skipped", ""):
        return Verdict("wrong", "This test was skipped with your code, though not with the reference solution.")
    verdict = Verdict(
        cast(Outcome, ran.outcome), ran.message, given=ran.given, detail=ran.detail, unusable=ran.unusable
    )
    if ran.outcome == "wrong":
        verdict.wrong = {0: ran.detail}
    if ran.score is not None and weight:
        verdict.credit = clamp(Fraction(ran.score) / weight)
        if ran.outcome == "passed" and verdict.credit < 1:
            if theirs.score is None or Fraction(ran.score) < Fraction(theirs.score):  # full credit may be out of reach
                verdict.outcome = "wrong"
            verdict.message = f"Partly right: {number(verdict.credit * weight)} of {number(weight)}."
    if case.board and ran.rank is not None:
        verdict.ranks = [Rank(case.board[0], ran.rank, "asc" if case.board[1] == "asc" else "desc")]
    if case.excuse and verdict.outcome != "passed" and not ran.unusable and not of_reference:
        verdict.message, verdict.given, verdict.detail = case.excuse, "", ""
    if verdict.outcome != "passed" and not of_reference:  # it might have passed under plain pytest
        verdict.flags = [note for note in ran.notes if note not in (COMPARED, THREADS)]
    elif verdict.outcome != "passed":
        verdict.detail = "\n".join(filter(None, [verdict.detail, *(f"Note: {note}" for note in ran.notes)]))
    return verdict
