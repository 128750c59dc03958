"""Finds the holes in an assignment's tests, with no known mistakes to go by."""

import contextlib
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

import msgspec

from ...assignment.assignment import Assignment, Item
from ...assignment.spec import Inherited
from ...formats.files import Files
from ...formats.text import count
from ...grading.grader import Grader
from ...sandbox.wall import Wall
from ..findings import Finding
from .changes import Change, changes
from .code import ReferenceCode, count_turns
from .inputs import Values, scripts
from .lazy import lazy_solutions, learnt_by_heart
from .search import Search, Suggestion
from .trials import Trial, survivors
from .typed import TypedSearch
from .watched import Watched, most_turns, watch

Advance = Callable[[float], object]
Progress = Callable[[str, int], contextlib.AbstractContextManager[Advance]]

MOST_CHANGES = 60
_MOST_SECONDS = 30_000  # of the tests' time limits, over all the changes: long limits are a sign of slow tests
_MOST_LISTED = 8
_TURNS_FOR_AN_INPUT = 10_000  # of `while` loops, past which a program's input is taken to be outside the task
_NOT_OF_BEHAVIOUR = ("source", "student_tests", "written")


def attack(assignment: Assignment, grader: Grader, most: int | None, progress: Progress) -> Iterator[Finding]:
    """For a reference that passes. `most` is how many small changes to try."""
    code = ReferenceCode(assignment)
    items = {key: item.test for key, item in assignment.items.items() if item.test.give_points is not True}
    tests = [key for key, test in items.items() if test.check.runs_code and test.check.key not in _NOT_OF_BEHAVIOUR]
    in_python = [key for key in tests if assignment.language(items[key])[1][:1] in ([name] for name in code.names)]
    if len(in_python) < len(tests):
        left = count(len(tests) - len(in_python), "test")
        yield Finding("note", "attack", f"it leaves out {left}: only .py files are attacked")
    if not in_python:
        return
    watched = watch(assignment, grader, code, in_python)
    if unfit := [key for key in in_python if key not in watched]:
        yield Finding("note", "attack", "it leaves out tests that the reference fails once it is rewritten", unfit)
    if watched:
        yield from _lazy(assignment, grader, code, watched, progress)
        if most is None:
            most = min(MOST_CHANGES, int(_MOST_SECONDS // sum(items[key].limits.time for key in watched)))
        yield from _small_changes(assignment, grader, code, watched, most, progress)


def _lazy(
    assignment: Assignment, grader: Grader, code: ReferenceCode, watched: dict[str, Watched], progress: Progress
) -> Iterator[Finding]:
    solutions = list(lazy_solutions(assignment, code, watched))
    with progress("Lazy solutions", len(solutions)) as advance:
        passed = survivors(assignment, grader, [solution.trial for solution in solutions], advance, strict=True)
    deeds: dict[str, list[str]] = {}
    for solution in (solutions[at] for at in passed):
        deeds.setdefault(solution.question, []).append(solution.deed)
    for question, found in deeds.items():
        ways = ", or that ".join(dict.fromkeys(found))
        yield Finding(
            "warn", f"question {question}", f"it is all earned by a solution that {ways}. Add a test that it fails"
        )
    if solutions and not deeds:
        yield Finding("ok", "lazy solutions", "none that does no work earns a whole question")
    if questions := [question for question in learnt_by_heart(assignment, watched) if question not in deeds]:
        summary = f"one that answers only the visible examples earns all of {', '.join(questions)}"
        yield Finding("note", "lazy solutions", f"{summary}. Add hidden or generated cases")


def _small_changes(
    assignment: Assignment,
    grader: Grader,
    code: ReferenceCode,
    watched: dict[str, Watched],
    most: int,
    progress: Progress,
) -> Iterator[Finding]:
    every = changes(code.trees(), with_main=any(assignment.items[key].test.check.key == "program" for key in watched))
    chosen = [every[at] for at in sorted(Random(0).sample(range(len(every)), min(most, len(every))))]
    if not chosen:
        return
    turns = most_turns(assignment, grader, code, watched)
    trials = []
    for change in chosen:
        tests = [key for key, seen in watched.items() if seen.runs(change.function)]
        trials.append(Trial(_changed(code, change, turns), tests))
    with progress("Small changes", len(trials)) as advance:
        passed = survivors(assignment, grader, trials, advance, strict=False)
    with progress("Looking for inputs", len(passed)) as advance:
        holes = _holes(assignment, grader, code, watched, [(chosen[at], trials[at].tests) for at in passed], advance)

    caught, shown = len(chosen) - len(passed), sum(map(len, holes.values()))
    summary = f"the tests catch {caught} of {len(chosen)} ({100 * caught // len(chosen)}%)"
    if len(chosen) < len(every):
        summary += f", drawn from {len(every)}"
    if unknown := len(passed) - shown:
        summary += f"; {unknown} may make no difference, since no input was found that shows one"
    yield Finding("note" if holes else "ok", "small changes", summary)
    for test, found in holes.items():
        lines = [f"reference/{change.file}:{change.line}: {change.text}" for change in found[:_MOST_LISTED]]
        lines += [f"and {len(found) - _MOST_LISTED} more"] if found[_MOST_LISTED:] else []
        summary = f"the tests miss {count(len(found), 'change')} to the reference"
        item = assignment.items[test.test]
        advice = f"Add to the tests of {item.question.id}"
        if item.question.points is not None:
            advice += ", and see that it gets some of the points"
        pasted = test.yaml(_settings(item, watched[test.test]))
        yield Finding("note", "survivor", summary, [*lines, f"{advice}:", pasted])


def _settings(item: Item, seen: Watched) -> dict[str, Any]:
    """What a test made from this one's inputs needs of its own: to run as it does, and to keep them as secret."""
    test, question = item.test, item.question
    differing = [key for key in Inherited.__struct_fields__ if getattr(test, key) != getattr(question, key)]
    found = {key: msgspec.to_builtins(getattr(test, key)) for key in (*differing, "setup", "provided")}
    if test.visibility == "visible" and (test.is_held_out or not all(seen.calls.values())):
        found["visibility"] = "hidden"
    return {key: value for key, value in found.items() if value not in ("", [], None)}


def _changed(code: ReferenceCode, change: Change, turns: int | None = None) -> Files:
    trees = code.trees()
    change.apply(trees)
    if turns:
        count_turns(trees, turns)
    return code.written(trees)


def _holes(
    assignment: Assignment,
    grader: Grader,
    code: ReferenceCode,
    watched: dict[str, Watched],
    missed: list[tuple[Change, list[str]]],
    advance: Advance,
) -> dict[Suggestion, list[Change]]:
    """Tests to add, each with the changes that it catches. `missed` has the tests that reach each change."""
    found: dict[Suggestion, list[Change]] = {}
    if not missed:
        return found
    trees, bounded = code.trees(), code.trees()
    count_turns(bounded, _TURNS_FOR_AN_INPUT)
    others = [files for solution in assignment.solutions for files in solution.forms]
    with contextlib.closing(Wall(grader.runner.confined, (*grader.runner.secrets, str(assignment.folder)))) as wall:
        calls = Search(assignment, wall, trees, [assignment.reference, *others], scripts(assignment, trees, watched))
        typed = TypedSearch(assignment, wall, Values(trees), [code.written(bounded), *others], list(watched))
        for change, tests in missed:
            test = calls.test_for(_changed(code, change), tests or list(watched))
            if test := test or typed.test_for(_changed(code, change, 10 * _TURNS_FOR_AN_INPUT)):
                found.setdefault(test, []).append(change)
            advance(1)
    return found
