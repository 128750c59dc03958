"""Gets observations: from an export's frozen copies, from the cache, or else from the executor."""

from collections.abc import Iterable
from concurrent.futures import Executor, Future
from pathlib import Path

from ..checks.context import FROZEN
from ..checks.verdict import Observation
from ..errors import WallError, describe
from ..formats.files import Files, digest, digest_files
from ..spec.assignment import Assignment
from .cache import Cache, run_digests
from .task import Task, decode, perform


def frozen_path(folder: Path, role: str, test: str) -> Path:
    return folder / FROZEN / f"seen-{digest([role, test])[:24]}.json"


class Run:
    """One submission's observations, some of which may still be on their way."""

    def __init__(self, cache: Cache, keys: dict[str, str]) -> None:
        self.cache, self.keys = cache, keys
        self.seen: dict[str, Observation] = {}
        self.waiting: dict[Future[list[bytes]], list[str]] = {}
        self.ran = 0  # tests that were not stored

    def result(self) -> dict[str, Observation]:
        while self.waiting:
            future = next(iter(self.waiting))
            tests = self.waiting.pop(future)
            try:
                encoded = dict(zip(tests, future.result(), strict=True))
            except WallError:
                raise
            except Exception as error:
                self.seen |= dict.fromkeys(tests, Observation(error=f"A worker failed. {describe(error)}"))
                continue
            self.seen |= {test: decode(data) for test, data in encoded.items()}
            self.cache.put([(self.keys[test], encoded[test]) for test in tests if self.seen[test].lasting])
        return self.seen


class Runner:
    def __init__(
        self,
        executor: Executor,
        cache: Cache,
        confined: bool,
        secrets: tuple[str, ...],
        deadline: float | None,
    ) -> None:
        self.executor, self.cache = executor, cache
        self.confined, self.secrets, self.deadline = confined, secrets, deadline
        self._digests: dict[Assignment, dict[str, str]] = {}

    def digests(self, assignment: Assignment) -> dict[str, str]:
        if assignment not in self._digests:
            self._digests[assignment] = run_digests(assignment, self.confined)
        return self._digests[assignment]

    def start(
        self,
        assignment: Assignment,
        files: Files,
        tests: Iterable[str],
        *,
        spread: bool = True,
        role: str = "",
        fresh: bool = False,
    ) -> Run:
        """`spread` gives each test to the next free worker. `role` names one of the course's own solutions."""
        digests, content = self.digests(assignment), digest_files(files)
        run = Run(self.cache, {test: digests[test][:32] + content[:32] for test in tests})
        frozen = role and (assignment.folder / FROZEN).is_dir()
        missing = []
        for test, key in run.keys.items():
            if frozen and (path := frozen_path(assignment.folder, role, test)).exists():
                run.seen[test] = decode(path.read_bytes())
            elif not fresh and (stored := self.cache.get(key)):
                run.seen[test] = decode(stored)
            elif files:
                missing.append(test)
        run.ran = len(missing)
        if spread and not self.deadline:  # the slowest first, so that the workers finish together
            missing.sort(key=lambda test: -assignment.items[test].test.limits.time)
        for batch in [[test] for test in missing] if spread else [missing] if missing else []:
            task = Task(assignment.folder, assignment.seed, files, batch, self.confined, self.secrets, self.deadline)
            run.waiting[self.executor.submit(perform, task)] = batch
        return run
