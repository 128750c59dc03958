"""Gets observations: from an export's frozen copies, from the cache, or else from the executor."""

from collections.abc import Iterable
from concurrent.futures import Executor, Future

from ..assignment.assignment import Assignment
from ..checks.context import FROZEN
from ..checks.verdict import Observation
from ..errors import WallError, describe
from ..formats.files import Files, digest_files
from .cache import Cache
from .digests import run_digests
from .observations import decode, frozen_path
from .task import Deadline, Task, groups, perform


class Run:
    """One submission's observations, some of which may still be on their way."""

    def __init__(self, cache: Cache, keys: dict[str, str]) -> None:
        self.cache, self.keys = cache, keys
        self.seen: dict[str, Observation] = {}
        self.waiting: dict[Future[dict[str, bytes]], list[str]] = {}
        self.ran = 0  # tests that were not stored

    def result(self) -> dict[str, Observation]:
        while self.waiting:
            future = next(iter(self.waiting))
            tests = self.waiting.pop(future)
            try:
                encoded = future.result()
            except WallError:
                raise
            except Exception as error:
                lost = Observation(error=f"A worker failed. {describe(error)}", lasting=False)
                self.seen |= dict.fromkeys(tests, lost)
                continue
            self.seen |= {test: decode(data) for test, data in encoded.items()}
            self.cache.put([(self.keys[test], encoded[test]) for test in tests if self.seen[test].lasting])
        return self.seen


class Runner:
    def __init__(self, executor: Executor, cache: Cache, confined: bool, secrets: tuple[str, ...]) -> None:
        self.executor, self.cache = executor, cache
        self.confined, self.secrets = confined, secrets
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
        workers: int = 1,
        role: str = "",
        fresh: bool = False,
        deadline: Deadline | None = None,
    ) -> Run:
        """Share the tests among so many `workers`. `role` names one of the course's own solutions."""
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
        for batch in _batches(assignment, missing, workers):
            task = Task(assignment.folder, assignment.seed, files, batch, self.confined, self.secrets, deadline)
            run.waiting[self.executor.submit(perform, task)] = batch
        return run


def _batches(assignment: Assignment, tests: list[str], workers: int) -> list[list[str]]:
    """Each worker that takes part in a group prepares it. The slowest go first, so that all finish together."""
    if workers == 1:
        return [tests] if tests else []
    if assignment.whole_runs:  # a notebook is most of the work, and would be run by each
        return groups(assignment, tests)
    slowest_first = sorted(tests, key=lambda test: -assignment.items[test].test.limits.time)
    shares = (group[start::workers] for group in groups(assignment, slowest_first) for start in range(workers))
    return [share for share in shares if share]
