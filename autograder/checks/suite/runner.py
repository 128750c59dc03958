"""The worker's part: start pytest, pass its messages to the student's process, and start both again if either ends."""

import contextlib
import gc
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from ...errors import GraderError
from ...formats.files import Files, write_folder
from ...languages.failure import Failure, StudentError
from ...languages.python.language import import_files
from ...languages.student import Student
from ...sandbox.scratch import remove
from ...values import codec
from ...values.base import BadValue
from ...values.text import cut
from .protocol import Case, Link, Plan, Ran, problem_for
from .remote import codec as remote_codec
from .remote import containers, equality, folder, handles, side, student_side

_UNPROVIDED = "Only the suite can import {0}.py. If solutions need it too, add `provided: [{0}.py]` to spec.yaml."


@contextlib.contextmanager
def _pytest() -> Iterator[Link]:
    """A process to run pytest in: a fork where that is safe, since importing pytest takes longer than running it."""
    if sys.platform != "linux" or threading.active_count() > 1:
        path = os.pathsep.join([str(Path(__file__).parents[3]), *filter(None, sys.path)])
        with subprocess.Popen(
            [sys.executable, "-m", f"{__package__}.session"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=Path(__file__).parents[3],
            env={**os.environ, "PYTHONPATH": path, "PYTHONHASHSEED": "0"},
        ) as process:
            assert process.stdout and process.stdin
            try:
                yield Link(process.stdout, process.stdin)
            finally:
                process.kill()
        return
    from . import session

    down, up = os.pipe(), os.pipe()
    if not (pid := os.fork()):
        gc.freeze()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.close(down[1])
        session.run(Link(os.fdopen(down[0], "rb"), os.fdopen(up[1], "wb")))
    os.close(down[0])
    os.close(up[1])
    with os.fdopen(up[0], "rb") as incoming, contextlib.suppress(BrokenPipeError), os.fdopen(down[1], "wb") as outgoing:
        try:
            yield Link(incoming, outgoing)
        finally:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def _failed(failure: Failure, given: str = "") -> Ran:
    return Ran(failure.kind, failure.message, failure.detail, given, unusable=failure.unusable)


class SuiteRunner:
    """Runs one suite on one submission. `files` are those of the suite's working folder."""

    def __init__(self, student: Student, plan: Plan, files: Files) -> None:
        self.student, self.plan, self.files = student, plan, files
        self.cases: list[Case] = []
        self.results: dict[str, Ran] = {}
        self.uncollected: dict[str, Ran] = {}  # by the file or class that could not be collected; "" for all
        self._running: str | None = None
        self._notes: list[str] = []

    def run(self) -> None:
        self._session(None, self.uncollected)
        while waiting := [case for case in self.cases if case.key not in self.results]:
            visibility = min((case.visibility for case in waiting), key=lambda name: name != "visible")
            wanted = {case.key for case in waiting if case.visibility == visibility}
            problems: dict[str, Ran] = {}
            self._session(wanted, problems)
            if not wanted & self.results.keys():
                self.results |= {key: problem_for(key, problems) for key in wanted}

    def _session(self, wanted: set[str] | None, problems: dict[str, Ran]) -> None:
        root = os.path.realpath(tempfile.mkdtemp(prefix="autograder-suite-"))
        student, self._running, self._notes, self._unimported = self.student, None, [], dict[str, str]()
        student.output = ""
        try:
            write_folder(root, self.files)
            with _pytest() as link:
                link.send(self.plan._replace(root=root, wanted=wanted))
                student.start_unprepared()
                student.install(containers, handles, remote_codec, folder, side, equality, student_side)
                student.call(student_side.serve, list(self.plan.packages), self.plan.provided, self.plan.own)
                ending = self._listen(link, problems)
        except StudentError as error:
            ending = _failed(error.failure)
        finally:
            remove(root)
        try:
            student.stop()
        except StudentError as error:  # the final accounts, which cannot say which test passed the limit
            ending = ending or _failed(error.failure)
        if ending:
            ending.notes, ending.output = self._notes, student.output.rpartition("\0")[2]
            if ending.outcome == "not run":  # the deadline has passed for all the rest too
                self.results = {case.key: ending for case in self.cases} | self.results
            if self._running:
                self.results[self._running] = ending
            else:
                problems.setdefault("", ending)
        for where, module in self._unimported.items():
            problems[where] = self._import_failure(module) or problems[where]
        for ran in problems.values():
            missing = re.search(r"No module named '(\w+)'", ran.detail)
            if missing and missing[1] not in self.plan.own and f"{missing[1]}.py" in self.files:
                ran.notes = [_UNPROVIDED.format(missing[1])]

    def _listen(self, link: Link, problems: dict[str, Ran]) -> Ran | None:
        """Serve pytest until it ends. Returns why, if that was not because it had finished."""
        student, collected = self.student, False
        while True:
            try:
                message = link.receive()
            except (EOFError, pickle.UnpicklingError):
                student.lasting = False
                advice = "Look for a result that is huge, never ends or never comes."
                return Ran("timeout", f"Timed out: the test did not finish with what your code gave it. {advice}")
            match message:
                case "student", text:
                    reply = self._pass_on(text)
                    with contextlib.suppress(BrokenPipeError):
                        link.send(reply)
                case "note", note:
                    self._notes = list(dict.fromkeys([*self._notes, note]))
                case "collected", cases:
                    student.renew()
                    self.cases, collected = self.cases or cases, True
                case "uncollected", where, ran, account, module:
                    problems[where] = self._explained(ran, account)
                    self._unimported |= {where: module} if module else {}
                case "start", key:
                    self._running, self._notes = key, []
                case "done", ran, account:
                    assert self._running
                    ran.cpu = student.renew()
                    self.results[self._running], self._running = self._explained(ran, account), None
                    if ran.outcome == "memory":  # what it filled may still be full
                        return None
                case "unreadable", reason:
                    return Ran("crash", "What your code gave could not be read.", cut(reason, 300))
                case "unsendable", reason:
                    return Ran("limit", "The test's input could not be passed to your code.", reason)
                case "broken", reason:
                    raise GraderError(reason)
                case "finished", complaint:
                    stopped = Ran("exception", "The tests were stopped before they could finish.", complaint)
                    return stopped if self._running or not collected else None

    def _pass_on(self, text: str) -> str:
        reply = self.student.exchange(text)
        if not isinstance(reply, str):
            self.student.refuse(reply)
        return reply

    def _explained(self, ran: Ran, account: object) -> Ran:
        """An exception that came from the student's own lines is told as in any other test."""
        ran.notes = self._notes
        if isinstance(account, bytes):
            try:
                failure = self.student.explain(codec.loads(account))
            except BadValue:
                self.student.fail("garbled")
            if failure.kind != "exception" or re.search(r"^  File ", failure.detail, re.M):
                ran.outcome, ran.message, ran.detail = failure.kind, failure.message, failure.detail
        return ran

    def _import_failure(self, module: str) -> Ran | None:
        """Import it alone, in a process that has seen no input and so can say all that went wrong."""
        try:
            self.student.start_unprepared()
            import_files(self.student, [module.replace(".", "/") + ".py"])
            self.student.stop()
        except StudentError as error:
            return _failed(error.failure)
        return None
