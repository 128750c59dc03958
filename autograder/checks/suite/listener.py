"""The worker's part in one run of pytest: pass its questions to the student's process, and note what it reports."""

import re
import time

from ...errors import GraderError
from ...languages.failure import stopped
from ...languages.student import Student
from ...sandbox.process import Cause, Process, Stopped
from ...values import codec
from ...values.base import BadValue
from ...values.text import cut
from . import messages
from .messages import Account, Case, Collected, Done, End, Garbled, Message, Note, Reason, Start, Uncollected
from .protocol import CHATTY, MOST_NOTES, ORDER, Plan
from .remote.side import PASS_ON
from .results import Ran

_MOST_PROBLEMS = 1000  # files that cannot be collected
_MANY_TURNS = 20_000
_CANARIES = 2  # that run before any other test, and as many after
_HOARDED = "Out of memory: the test could not hold what your code gave it."
_WORDS: dict[Reason, tuple[str, str]] = {
    "": ("", ""),
    "passed": ("passed", ""),
    "skipped": ("skipped", ""),
    "assertion": ("wrong", "Wrong answer."),
    "error": ("wrong", "The test could not use what your code gave it."),
    "import": ("wrong", "The tests could not import all that they need from your code."),
    "memory": ("memory", _HOARDED),
    "waiting": ("timeout", "Timed out: your program did not end within the time that the test gives it."),
}


class Listener:
    """Each test starts once, and only then are the limits renewed, so no series of messages goes on for ever."""

    def __init__(self, student: Student, plan: Plan) -> None:
        self.student, self.plan = student, plan
        self.cases: list[Case] | None = None
        self.results: dict[str, Ran] = {}
        self.problems: dict[str, Ran] = {}  # by the file or class that could not be collected
        self.unimported: dict[str, str] = {}  # the student's module that was the cause, likewise
        self.running: str | None = None
        self.notes: list[str] = []
        self.tampered = False
        self._waiting: set[str] = set()
        self._canaries = self._turns = self._problems = 0

    def listen(self, suite: Process, until: float) -> Ran | None:
        """Serve pytest until it ends. Returns why, if that was not because it had finished."""
        renewed = time.monotonic()
        while True:
            data = suite.receive()
            if data.startswith(PASS_ON) and not self.plan.canary:
                suite.send(self._pass_on(data))
                self._turns += 1
                if self._turns == _MANY_TURNS:
                    self.take(Note(CHATTY))
                continue
            message = messages.decode(data)
            if isinstance(message, End):
                return self._ended(message)
            self.take(message)
            if self.tampered:
                return None
            if isinstance(message, Done):
                now = time.monotonic()
                if message.account.reason == "memory" or now > until:  # what it filled may still be full
                    return None
                if now - renewed > 0.1 and not self.plan.canary:  # measuring takes longer than a short test
                    suite.renew()
                    renewed = now

    def take(self, message: Message) -> None:
        """Raises Garbled if it may not come now."""
        match message:
            case Note(text) if len(self.notes) <= MOST_NOTES:
                self.notes = [*self.notes, text]
            case Uncollected(where, account, module) if self._problems < _MOST_PROBLEMS:
                self._problems += 1
                self.problems[where] = self._explained(account)
                self.unimported |= {where: module} if module else {}
            case Collected(cases) if self.cases is None:
                self.student.renew()
                first = min((case.visibility for case in cases), key=ORDER.index, default="")
                self.cases = cases
                self._waiting = set(self.plan.wanted or (case.key for case in cases if case.visibility == first))
            case Start(key) if self.running is None and self.cases is not None:
                self._start(key)
            case Done() if self.running is not None:
                self._done(self.running, message)
            case _:
                raise Garbled(f"{type(message).__name__} came out of turn")

    def halted(self, cause: Cause) -> Ran:
        """pytest's process ended, or passed a limit."""
        if self.plan.canary:
            self.student.fail(cause)
        if cause == "deadline":
            self.student.lasting = False
            return Ran.of(stopped(cause, 0, self.student.limits, 0))
        if cause == "memory":
            return Ran("memory", _HOARDED)
        if cause == "garbled":
            return Ran("crash", "What your code gave could not be read.")
        if cause in ("disk", "processes"):
            return Ran("limit", "The test passed a limit of its own with what your code gave it.", f"Limit: {cause}.")
        self.student.lasting = False
        advice = "Look for a result that is huge, never ends or never comes."
        return Ran("timeout", f"Timed out: the test did not finish with what your code gave it. {advice}")

    def _start(self, key: str) -> None:
        if self.plan.canary and key == self.plan.canary and self._canaries < 2 * _CANARIES:
            self._canaries += 1
        elif key in self._waiting:
            self._waiting.remove(key)
            self.tampered |= bool(self.plan.canary) and self._canaries < _CANARIES
        else:
            raise Garbled("a test started that was not asked for")
        self.running, self.notes, self._turns = key, [], 0

    def _done(self, key: str, message: Done) -> None:
        ran = self._explained(message.account)
        ran.output, ran.score, ran.rank, ran.equality = message.output, message.score, message.rank, message.equality
        ran.cpu = self.student.renew()
        if key != self.plan.canary:
            self.results[key] = ran
        elif ran.outcome == "passed":
            self.tampered = True
        self.running = None

    def _ended(self, message: End) -> Ran | None:
        if message.why == "unreadable":
            return Ran("crash", "What your code gave could not be read.", cut(message.text, 300))
        if message.why == "unsendable":
            return Ran("limit", "The test's input could not be passed to your code.", message.text)
        if message.why == "broken" and not self.plan.canary:  # a student cannot be let claim a grader error
            raise GraderError(message.text)
        early = Ran("exception", "The tests were stopped before they could finish.", message.text)
        return early if self.running or self.cases is None else None

    def _pass_on(self, data: bytes) -> bytes:
        """The worker does not read these. Each side reads the other's, within its own limits."""
        try:
            self.student.running.send(data)
            reply = self.student.running.receive()
        except Stopped as ending:
            self.student.fail(ending.cause)
        if not reply.startswith(PASS_ON):
            self.student.refuse(self._value(reply))
        return reply

    def _value(self, data: bytes) -> object:
        try:
            return codec.loads(data[:200_000])
        except BadValue:
            self.student.fail("garbled")

    def _explained(self, account: Account) -> Ran:
        """An exception that came from the student's own lines is told as in any other test."""
        ran = Ran(*_WORDS[account.reason], account.detail, account.given, notes=self.notes)
        if account.reason == "waiting":  # by the clock, so a busy machine may be the cause
            self.student.lasting = False
        if account.raised:
            failure = self.student.explain(self._value(account.raised.encode()))
            if failure.kind != "exception" or re.search(r"^  File ", failure.detail, re.M):
                ran.outcome, ran.message, ran.detail = failure.kind, failure.message, failure.detail
        return ran
