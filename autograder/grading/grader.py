"""Grades submissions: the one path that every command takes."""

import fnmatch
import functools
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from pathlib import Path
from typing import NamedTuple

from ..checks.verdict import Observation
from ..errors import GraderError, UsageError
from ..formats.files import Files
from ..sandbox.failure import Failure
from ..sandbox.wall import shares_folders
from ..spec import host
from ..spec.assignment import Assignment
from ..spec.seed import fingerprint
from ..submission.match import Submission
from .cache import Cache
from .diagnosis import Suspect, diagnose
from .pool import Pool, cores
from .result import Result, TestResult
from .runner import Run, Runner
from .scoring import score


class Entry(NamedTuple):
    assignment: Assignment
    submission: Submission
    fresh: bool = False  # run it again even if it is in the cache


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
    ) -> None:
        self.jobs = 1 if confined and not executor and shares_folders() else jobs or cores()
        hidden = tuple(str(path.resolve()) for path in (*secrets, *host.installed().sources))
        self.runner = Runner(executor or Pool(self.jobs), Cache(cache), confined, hidden, deadline)
        self._references: dict[Assignment, Run] = {}
        self._theirs: dict[tuple[Assignment, str], list[TestResult]] = {}
        self._suspects: dict[tuple[Assignment, str], list[Suspect]] = {}

    def __enter__(self) -> "Grader":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self.runner.executor.shutdown(cancel_futures=error is not None)
        self.runner.cache.close()

    def grade(self, assignment: Assignment, submission: Submission) -> Result:
        return next(self.grade_all([Entry(assignment, submission)], spread=True))[1]

    def grade_all(
        self, entries: Iterable[Entry], spread: bool = False, meanwhile: Callable[[], object] = tuple
    ) -> Iterator[tuple[Entry, Result]]:
        """Results as they finish, with few submissions in memory at once.

        `spread` shares each submission's tests among the workers, which suits a handful of submissions.
        `meanwhile` is called once, when the workers first have all that they can be given.
        """
        pending: list[tuple[Entry, Run]] = []
        room, meanwhile = 4 * self.jobs, functools.cache(meanwhile)
        for entry in entries:
            try:
                pending.append((entry, self._start(entry, spread)))
            except GraderError as error:
                yield entry, self.blank(entry, error=str(error))
            if len(pending) > room:
                meanwhile()
            yield from self._finished(pending, room)
        meanwhile()
        yield from self._finished(pending, room=0)

    def reference(self, assignment: Assignment) -> Run:
        if assignment not in self._references:
            tests = [key for key, item in assignment.items.items() if item.test.check.runs_reference]
            self._references[assignment] = self.runner.start(assignment, assignment.reference, tests, role="reference")
        return self._references[assignment]

    def mistakes(self, assignment: Assignment, question: str) -> Iterator[tuple[str, Suspect, Run]]:
        """Start every form of each mistake that may show in a question: its role, and its run."""
        tests = [key for key in _runnable(assignment) if assignment.items[key].question.id == question]
        for mistake in assignment.mistakes:
            if mistake.question in (None, question):
                for form, files in enumerate(mistake.forms):
                    role = f"mistake {mistake.name} {form}"
                    yield role, Suspect(mistake, []), self.runner.start(assignment, files, tests, role=role)

    def _start(self, entry: Entry, spread: bool) -> Run:
        assignment, tests = entry.assignment, _runnable(entry.assignment)
        if assignment not in self._references:
            assignment.prepare()  # now, so that workers that are yet to be forked inherit its data
        reference = self.reference(assignment)
        if self.runner.deadline:  # the cheap tests first, so that as many as can be are reached
            cost = {key: seen.cpu for key, seen in reference.result().items()}
            tests.sort(key=lambda key: (assignment.items[key].test.limits.time, cost.get(key, 0)))
        return self.runner.start(assignment, entry.submission.files, tests, spread=spread, fresh=entry.fresh)

    def _finished(self, pending: list[tuple[Entry, Run]], room: int) -> Iterator[tuple[Entry, Result]]:
        while pending:
            for pair in [pair for pair in pending if all(future.done() for future in pair[1].waiting)]:
                pending[:] = [other for other in pending if other is not pair]
                yield pair[0], self._result(*pair)
            if len(pending) <= room:
                return
            running = [[future for future in run.waiting if not future.done()] for _, run in pending]
            if all(running):
                wait([futures[-1] for futures in running], return_when=FIRST_COMPLETED)

    def blank(self, entry: Entry, error: str = "") -> Result:
        """A result without its tests."""
        assignment, submission = entry.assignment, entry.submission
        return Result(
            student=submission.student,
            assignment=assignment.name,
            title=assignment.spec.title,
            seed_fingerprint=fingerprint(assignment.seed),
            questions={question.id: question.title for question in assignment.spec.questions},
            problem=submission.problem,
            error=error,
            notes=list(submission.notes),
            files=submission.files,
            reference_files=assignment.reference,
            confined=self.runner.confined,
        )

    def _result(self, entry: Entry, run: Run) -> Result:
        assignment, submission = entry.assignment, entry.submission
        result, seen = self.blank(entry), run.result()
        if not submission.files:
            nothing = Observation(failure=Failure("missing", submission.problem or "Nothing was submitted."))
            seen = dict.fromkeys(run.keys, nothing)
        result.tests, result.ran = self._score(assignment, seen, assignment.items), run.ran
        result.lasting = all(one.lasting for one in (*seen.values(), *self.reference(assignment).result().values()))
        for question in dict.fromkeys(test.question for test in result.tests if test.failed and submission.files):
            try:
                suspects = self._suspects_for(assignment, question)
            except UsageError as error:  # a stale mistake costs a hint, not a grade; `check` reports it
                result.extra["mistakes_error"] = str(error)
                break
            diagnose([test for test in result.tests if test.question == question], suspects)
        attach(result, submission)
        return result

    def _score(self, assignment: Assignment, seen: dict[str, Observation], tests: Iterable[str]) -> list[TestResult]:
        references, results = self.reference(assignment).result(), []
        for key in tests:
            item, reference = assignment.items[key], references.get(key)
            if reference and (assignment, key) not in self._theirs:
                self._theirs[assignment, key] = score(item, reference, reference)
            results += score(item, seen.get(key) or Observation(), reference, self._theirs.get((assignment, key)))
        return results

    def _suspects_for(self, assignment: Assignment, question: str) -> list[Suspect]:
        if (assignment, question) not in self._suspects:
            self._suspects[assignment, question] = [
                suspect._replace(tests=self._score(assignment, run.result(), run.keys))
                for _, suspect, run in list(self.mistakes(assignment, question))
            ]
        return self._suspects[assignment, question]


def attach(result: Result, submission: Submission) -> None:
    """Add the submitted files that staff need for marking."""
    for pattern in {test.verdict.attachments for test in result.tests} - {""}:
        result.attachments |= _matching(submission.files, pattern) or _matching(submission.beside, pattern)


def _runnable(assignment: Assignment) -> list[str]:
    return [key for key, item in assignment.items.items() if item.test.check.runs_code]


def _matching(files: Files, pattern: str) -> Files:
    return {name: data for name, data in files.items() if fnmatch.fnmatchcase(name.lower(), pattern.lower())}
