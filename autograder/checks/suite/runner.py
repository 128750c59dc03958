"""Runs pytest on one submission, once for each visibility, and again for the tests that are left if it is cut short."""

import re
import time

from msgspec.structs import replace

from ...formats.files import Files
from ...languages.failure import StudentError
from ...languages.python.language import import_files
from ...languages.student import Student
from ...sandbox.process import Stopped
from . import processes
from .listener import Listener
from .messages import Case, Garbled
from .protocol import Plan
from .results import TAMPERED, Ran, problem_for

_UNPROVIDED = "Only the suite can import {0}.py. If solutions need it too, add `provided: [{0}.py]` to spec.yaml."
# A submission can add tests, through a list of parameters. So a whole suite has a limit too.
_MOST_TURNS = 500  # times what one test may wait
_MOST_TEXT = 4 << 20  # characters of output and details, after which each test keeps only their start
_OVERRUN = "Timed out: the suite as a whole took too long with your code, so this test was not reached."


class SuiteRunner:
    """`files` are those of the suite's working folder."""

    def __init__(self, student: Student, plan: Plan, files: Files) -> None:
        self.student, self.plan, self.files = student, plan, files
        self.cases: list[Case] = []
        self.results: dict[str, Ran] = {}
        self.uncollected: dict[str, Ran] = {}
        self._until = time.monotonic() + _MOST_TURNS * student.limits.waiting
        self._imports: dict[str, Ran | None] = {}
        self._text = 0

    def run(self) -> None:
        self.uncollected = {where: self._brief(ran) for where, ran in self._session(None).items()}
        while waiting := [case for case in self.cases if case.key not in self.results]:
            visibility = min((case.visibility for case in waiting), key=lambda name: name != "visible")
            wanted = {case.key for case in waiting if case.visibility == visibility}
            if time.monotonic() > self._until:
                self.student.lasting = False
                problems = {"": Ran("timeout", _OVERRUN)}
            else:
                problems = self._session(wanted)
            if not wanted & self.results.keys():
                for key in wanted:
                    self._keep(key, problem_for(key, problems))

    def _session(self, wanted: set[str] | None) -> dict[str, Ran]:
        """Returns the problems that kept tests from running."""
        plan = self.plan._replace(wanted=wanted)
        heard = Listener(self.student, plan)
        ending = self._listen(heard)
        self.cases = self.cases or heard.cases or []
        problems = heard.problems
        if heard.tampered:
            message = "Your code changed how the tests work, so their results cannot be trusted."
            self.results = {case.key: Ran("wrong", message, notes=[TAMPERED]) for case in self.cases}
            return {"": Ran("wrong", message, notes=[TAMPERED])}
        for key, ran in heard.results.items():
            self._keep(key, ran)
        if ending:
            ending.notes, ending.output = heard.notes, self.student.output.rpartition("\0")[2]
            if ending.outcome == "not run":  # the deadline has passed for all the rest too
                self.results = {case.key: Ran(ending.outcome, ending.message) for case in self.cases} | self.results
            if heard.running and heard.running != plan.canary:
                self._keep(heard.running, ending)
            else:
                problems.setdefault("", ending)
        for where, module in heard.unimported.items():
            problems[where] = self._import_failure(module) or problems[where]
        for ran in problems.values():
            missing = re.search(r"No module named '(\w+)'", ran.detail)
            if missing and missing[1] not in plan.own and f"{missing[1]}.py" in self.files:
                ran.notes = [_UNPROVIDED.format(missing[1])]
        return problems

    def _listen(self, heard: Listener) -> Ran | None:
        """Run both processes to their end. Returns why, if that came early."""
        student = self.student
        student.output = ""
        start = processes.together if self.plan.canary else processes.apart
        try:
            try:
                with start(student, heard.plan, self.files) as suite:
                    ending = heard.listen(suite, self._until)
            except Stopped as stopped:
                ending = heard.halted(stopped.cause)
            except Garbled as error:
                ending = heard.halted("garbled")
                ending.detail = str(error)[:300]
        except StudentError as error:
            ending = Ran.of(error.failure)
        try:
            student.stop()
        except StudentError as error:  # the final accounts, which cannot say which test passed the limit
            ending = ending or Ran.of(error.failure)
        return ending

    def _keep(self, key: str, ran: Ran) -> None:
        self.results[key] = self._brief(ran)

    def _brief(self, ran: Ran) -> Ran:
        self._text += len(ran.output) + len(ran.detail) + len(ran.given) + sum(map(len, (*ran.notes, *ran.equality)))
        if self._text > _MOST_TEXT:
            return replace(ran, output="", detail=ran.detail[:100], given=ran.given[:100], notes=[], equality={})
        return ran

    def _import_failure(self, module: str) -> Ran | None:
        """Import it alone, in a process that has seen no input and so can say all that went wrong."""
        file = module.replace(".", "/") + ".py"
        ours = module.partition(".")[0] in self.plan.own
        named = file in self.plan.files or file.replace(".py", "/__init__.py") in self.plan.files
        if ours and (named or "." not in module) and module not in self._imports and len(self._imports) < 20:
            self._imports[module] = None
            try:
                self.student.start_unprepared()
                import_files(self.student, [file])
                self.student.stop()
            except StudentError as error:
                self._imports[module] = Ran.of(error.failure)
        return self._imports.get(module)
