"""Grades submissions: the one path that every command takes."""

import functools
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ..assignment import host
from ..assignment.assignment import Assignment
from ..assignment.variants import Variant
from ..checks.verdict import Observation
from ..errors import GraderError, UsageError
from ..languages.failure import Failure
from ..languages.notebook.notes import notes_on
from ..sandbox.wall import shares_folders
from ..submission.submission import Submission
from .cache import Cache
from .diagnosis import Suspect, diagnose
from .pool import Pool, cores
from .questions import with_question_rules
from .reference import Reference
from .result import Result, TestResult, fingerprint
from .runner import Run, Runner
from .task import Deadline


class _Started(NamedTuple):
    assignment: Assignment
    submission: Submission
    run: Run
    each_alone: bool


def ungraded(student: str, assignment: str, seed: int, problem: str = "", error: str = "") -> Result:
    """The result of work that no assignment could be found, or loaded, for."""
    stamp = fingerprint(seed)
    return Result(
        student=student, assignment=assignment, title=assignment, seed_fingerprint=stamp, problem=problem, error=error
    )


class Grader:
    """Use it in a `with` block. With a `deadline`, in seconds since the epoch, tests not reached by then say so."""

    def __init__(
        self,
        *,
        jobs: int | None = None,
        cache: Path | None = None,
        confined: bool = True,
        secrets: Iterable[Path] = (),
        executor: Executor | None = None,
        deadline: float | None = None,
        whole_notebooks: bool = True,
    ) -> None:
        self.jobs = 1 if confined and not executor and shares_folders() else jobs or cores()
        self.deadline = deadline
        self.whole_notebooks = whole_notebooks  # if not, their cells run only as far as the last test
        hidden = tuple(str(path.resolve()) for path in (*secrets, *host.installed().sources))
        self.runner = Runner(executor or Pool(self.jobs), Cache(cache), confined, hidden)
        self._references: dict[Assignment, Reference] = {}
        self._suspects: dict[tuple[Assignment, str], list[Suspect]] = {}

    def __enter__(self) -> "Grader":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self.runner.executor.shutdown(cancel_futures=error is not None)
        self.runner.cache.close()

    def grade(self, assignment: Assignment, submission: Submission, fresh: bool = False) -> Result:
        return next(self.grade_all([(assignment, submission)], spread=True, fresh=fresh))[1]

    def grade_all(
        self,
        submissions: Iterable[tuple[Assignment, Submission]],
        spread: bool = False,
        fresh: bool = False,
        meanwhile: Callable[[], object] = tuple,
        each_alone: bool = False,
    ) -> Iterator[tuple[Submission, Result]]:
        """Results as they finish, with few submissions in memory at once.

        `spread` shares each submission's tests among the workers, which suits a handful of submissions.
        `fresh` runs them even if they are in the cache.
        `meanwhile` is called once, when the workers first have all that they can be given.
        `each_alone` leaves out what one test's failure costs others, by `all_or_nothing` and `requires`.
        """
        pending: list[_Started] = []
        room, meanwhile = 4 * self.jobs, functools.cache(meanwhile)
        for assignment, submission in submissions:
            try:
                run = self._start(assignment, submission, spread, fresh)
                pending.append(_Started(assignment, submission, run, each_alone))
            except GraderError as error:
                yield submission, self.result(assignment, submission, [], str(error))
            if len(pending) > room:
                meanwhile()
            yield from self._finished(pending, room)
        if pending:
            meanwhile()
        yield from self._finished(pending, room=0)

    def reference(self, assignment: Assignment, spread: bool = True) -> Reference:
        if assignment not in self._references:
            assignment.make_data()  # now, so that workers that are yet to be forked inherit it
            self._references[assignment] = Reference(self.runner, assignment, self.jobs if spread else 1)
        return self._references[assignment]

    def reference_result(self, assignment: Assignment) -> Result:
        submission = Submission("reference", assignment.reference)
        try:
            reference = self.reference(assignment)
        except GraderError as error:
            return self.result(assignment, submission, [], str(error))
        tests = []
        for key in assignment.items:
            tests += reference.results.get(key) or reference.score(key, _nothing_run(assignment, key, submission))
        return self.result(assignment, submission, tests)

    def mistakes(self, assignment: Assignment, question: str) -> Iterator[tuple[str, Variant, Run]]:
        """Start every form of each mistake that may show in a question: its role, the mistake, and its run."""
        tests = [key for key in _runnable(assignment) if assignment.items[key].question.id == question]
        for mistake in assignment.mistakes:
            if mistake.question in (None, question):
                for form, files in enumerate(mistake.forms):
                    role = f"mistake {mistake.name} {form}"
                    yield role, mistake, self.runner.start(assignment, files, tests, workers=self.jobs, role=role)

    def result(
        self, assignment: Assignment, submission: Submission, tests: list[TestResult], error: str = ""
    ) -> Result:
        patterns = {test.verdict.attachments for test in tests} - {""}
        return Result(
            student=submission.student,
            assignment=assignment.name,
            title=assignment.spec.title,
            seed_fingerprint=fingerprint(assignment.seed),
            questions={item.question.id: item.question.title for item in assignment.items.values()},
            tests=tests,
            problem=submission.problem,
            error=error,
            notes=list(submission.notes),
            remarks=list(submission.remarks),
            files=submission.files,
            attachments={name: data for pattern in patterns for name, data in submission.matching(pattern).items()},
            reference_files=assignment.reference,
            confined=self.runner.confined,
        )

    def _start(self, assignment: Assignment, submission: Submission, spread: bool, fresh: bool) -> Run:
        self.reference(assignment, spread)
        if self.deadline:
            return self._start_against_time(assignment, submission, self.deadline)
        workers = self.jobs if spread else 1
        tests = [*_runnable(assignment), *(assignment.whole_runs if self.whole_notebooks else ())]
        return self.runner.start(assignment, submission.files, tests, workers=workers, fresh=fresh)

    def _start_against_time(self, assignment: Assignment, submission: Submission, end: float) -> Run:
        """Give every test a short turn first, so that many endless ones cannot keep a quick one from its points.

        What finishes in its turn is then in the cache. The rest gets its full limit, the cheapest first.
        """
        seen = self.reference(assignment).seen
        costs = {key: seen[key].cpu if key in seen else 0 for key in _runnable(assignment)}
        tests = sorted(costs, key=costs.__getitem__)
        share = (end - time.time()) / (2 * len(tests) or 1)
        turns = {key: max(share, 4 * cost) for key, cost in costs.items()}
        whole = assignment.whole_runs
        self.runner.start(assignment, submission.files, tests + whole, deadline=Deadline(end, turns)).result()
        tests.sort(key=lambda key: assignment.items[key].test.limits.time)
        return self.runner.start(assignment, submission.files, tests + whole, deadline=Deadline(end))

    def _finished(self, pending: list[_Started], room: int) -> Iterator[tuple[Submission, Result]]:
        while pending:
            for started in [one for one in pending if all(future.done() for future in one.run.waiting)]:
                pending[:] = [other for other in pending if other is not started]
                yield started.submission, self._scored(*started)
            if len(pending) <= room:
                return
            running = [[future for future in one.run.waiting if not future.done()] for one in pending]
            if all(running):
                wait([futures[-1] for futures in running], return_when=FIRST_COMPLETED)

    def _scored(self, assignment: Assignment, submission: Submission, run: Run, each_alone: bool) -> Result:
        seen, reference = run.result(), self.reference(assignment)
        tests = []
        for key in assignment.items:
            tests += reference.score(key, seen.get(key) or _nothing_run(assignment, key, submission))
        extra = {}
        try:
            if submission.files:
                tests = self._diagnosed(assignment, tests)
        except UsageError as error:  # a stale mistake costs a hint, not a grade; `check` reports it
            extra["mistakes_error"] = str(error)
        lasting = all(one.lasting for one in (*seen.values(), *reference.seen.values()))
        result = replace(self.result(assignment, submission, tests), ran=run.ran, lasting=lasting, extra=extra)
        result = _with_notebooks(result, assignment, seen)
        return result if each_alone else with_question_rules(result, assignment)

    def _diagnosed(self, assignment: Assignment, tests: list[TestResult]) -> list[TestResult]:
        for question in dict.fromkeys(test.question for test in tests if test.failed):
            tests = diagnose(tests, question, self._suspects_for(assignment, question))
        return tests

    def _suspects_for(self, assignment: Assignment, question: str) -> list[Suspect]:
        if (assignment, question) not in self._suspects:
            reference, suspects = self.reference(assignment), []
            for _, mistake, run in list(self.mistakes(assignment, question)):
                seen = run.result()
                suspects.append(Suspect(mistake, [test for key in seen for test in reference.score(key, seen[key])]))
            self._suspects[assignment, question] = suspects
        return self._suspects[assignment, question]


def _runnable(assignment: Assignment) -> list[str]:
    return [key for key, item in assignment.items.items() if item.test.check.runs_code]


def _with_notebooks(result: Result, assignment: Assignment, seen: dict[str, Observation]) -> Result:
    """With what their cells showed, and a note on those that failed."""
    runs = {assignment.runs[key].test.name: seen[key].value for key in assignment.whole_runs if key in seen}
    shown = {file: run for file, run in runs.items() if run}
    notes = [note for file in shown for note in notes_on(file, result.files[file], shown[file])]
    return replace(result, shown=shown, notes=[*result.notes, *notes]) if shown else result


def _nothing_run(assignment: Assignment, test: str, submission: Submission) -> Observation:
    """For a test that runs no code, or a submission that has none."""
    if not assignment.items[test].test.check.runs_code:
        return Observation()
    return Observation(failure=Failure("missing", submission.problem or "Nothing was submitted."))
