"""Would a right solution fail by chance? Each is graded on many seeds."""

import statistics
from collections import defaultdict
from collections.abc import Iterator

from ..assignment.assignment import Assignment
from ..checks.verdict import Measure
from ..formats.text import count, number
from ..grading.grader import Grader
from ..grading.result import Result
from .audit import grade_each, other_solutions
from .findings import Finding, errors, explain, label

MARGIN = 3  # standard deviations between a metric's mean and its threshold: a normal draw crosses once in 740
ENOUGH = 5  # fewer seeds say too little about a standard deviation


def spread(assignment: Assignment, grader: Grader, seeds: int) -> Iterator[Finding]:
    """Seeds 1 to `seeds`, so that `--seed` can repeat any failure."""
    solutions = other_solutions(assignment)
    measures = defaultdict[tuple[str, str], dict[str, list[Measure]]](dict)
    failures = defaultdict[str, dict[int, str]](dict)
    for seed in range(1, seeds + 1):
        drawn = Assignment(assignment.folder, seed)
        others = grade_each(grader, [(drawn, *solution) for solution in solutions.items()])
        for result in (grader.reference_result(drawn), *others):
            if problems := _problems(result):
                failures[result.student][seed] = problems[0]
            for test in result.tests:
                for measure in test.verdict.measures:
                    measures[label(test), measure.title].setdefault(result.student, []).append(measure)

    for (name, title), by_solution in measures.items():
        yield _metric(f"{name}, {title}", by_solution)
    for name, failed in failures.items():
        details = [f"--seed {seed}: {problem}" for seed, problem in failed.items()]
        yield Finding("FAIL", name, f"fails on {len(failed)} of {count(seeds, 'seed')}", details[:3])
    if not failures:
        yield Finding("ok", "seeds", f"every right solution passes every test on {count(seeds, 'seed')}")


def _problems(result: Result) -> list[str]:
    return [explain(test) for test in result.tests if test.failed] + errors(result)


def _metric(subject: str, by_solution: dict[str, list[Measure]]) -> Finding:
    first = next(iter(by_solution.values()))[0]
    width, lines, risky = max(map(len, by_solution)), [], False
    for name, measures in by_solution.items():
        values = [measure.value for measure in measures]
        mean, deviation = statistics.fmean(values), statistics.stdev(values) if len(values) > 1 else 0
        line = f"{name:<{width}}  {number(min(values))} to {number(max(values))}"
        line += f", mean {number(mean)}, sd {number(deviation)}"
        if missed := sum(not measure.met for measure in measures):
            risky, line = True, f"{line}; misses it on {missed} of {count(len(values), 'seed')}"
        elif first.threshold is not None and deviation:
            margin = abs(mean - first.threshold) / deviation
            line += f"; {margin:.1f} sd clear"
            if margin < MARGIN and len(values) >= ENOUGH:
                risky, line = True, f"{line}, and under {MARGIN} some seed will miss it"
        lines.append(line)
    if first.threshold is None:
        return Finding("note", subject, "no threshold", lines)
    goal = f"needs {'at least' if first.higher_is_better else 'at most'} {number(first.threshold)}"
    if risky:
        return Finding("FAIL", subject, f"{goal}, which a right solution can miss by chance", lines)
    return Finding("ok", subject, goal, lines)
