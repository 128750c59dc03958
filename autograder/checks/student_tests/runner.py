"""In the worker: runs a student's tests on each target, both in new processes, and passes their calls between them."""

import re
from typing import NamedTuple

from ...errors import GraderError
from ...formats.files import Files, digest_files
from ...languages.connection import Code
from ...languages.failure import Failure, StudentError
from ...languages.preparation import Preparation
from ...languages.python.language import Python
from ...languages.student import Student
from ...sandbox.runtime import Runtime
from ...values.text import cut
from ..context import Context
from ..suite import boot
from .inside import target as serving
from .inside import wire
from .targets import Target, module_name, shared_names

_SESSION = f"{__package__}.session"


class Outcome(NamedTuple):
    """How the tests did on one target."""

    passed: int = 0  # tests
    kind: str = ""  # of failure, if there was one
    message: str = ""
    detail: str = ""


class _WithPytest(Python):
    def runtime(self, code: Code) -> Runtime:
        runtime = self.runtime_for(code.packages, code.files, ("pytest",))
        return runtime._replace(set_up=boot.set_up_beside, arguments=(_SESSION, *runtime.start_up()))


class _Serving(Python):
    """Every target starts from one server, so that nothing in a process tells which it is."""

    def __init__(self, reference: Target) -> None:
        self._reference = reference

    def runtime(self, code: Code) -> Runtime:
        return self.runtime_for(code.packages, self._reference.files)


class Runner:
    def __init__(self, student: Student, context: Context, tests: str, targets: list[Target]) -> None:
        self.student, self.context, self.tests, self.targets = student, context, tests, targets
        self.names = context.materials.once(("names under test", context.test), lambda: shared_names(targets))
        self.provided = context.files.provided_for(context.test)
        own = {name: data for name, data in student.code.files.items() if module_name(name) not in self.names}
        self.code = student.code._replace(files=own, names=[tests])

    def result(self) -> tuple[Outcome, bool, list[str]]:
        """How they did on the right solutions; whether that was the reference; and the mistakes that they miss."""
        theirs = self.provided | self.context.files.reference
        if all(theirs.get(name) == data for name, data in self.code.files.items()):  # as in each of mistakes/
            return self.context.materials.once(("the reference's tests", self.context.test), self._run)
        return self._run()

    def _run(self) -> tuple[Outcome, bool, list[str]]:
        order = [self.targets[0], *self.targets]  # the reference twice, against tests that fail at random
        self.context.materials.random(f"targets of {digest_files(self.code.files)}").shuffle(order)
        outcomes: dict[str, Outcome] = {}
        missed = set()
        for target in order:
            outcome = self._run_on(target)
            if target.is_right and (outcome.kind or not outcome.passed):
                return self._first_failure(target, outcome)
            if target.is_right:
                outcomes[target.name] = outcome
            elif not outcome.kind:
                missed.add(target.name)
        wrong = (target.name for target in self.targets if not target.is_right)
        return outcomes["reference"], True, [name for name in wrong if name in missed]

    def _first_failure(self, target: Target, outcome: Outcome) -> tuple[Outcome, bool, list[str]]:
        """That on the reference, if they fail on that too."""
        promised = shared_names([one for one in self.targets if one.is_right])
        lost = {name for module, names in promised.items() for name in names if name not in self.names[module]}
        if asked := lost & set(re.findall(r"name ['`](\w+)", outcome.detail)):
            raise GraderError(f"The tests use `{min(asked)}`, which one of mistakes/ does not define.")
        if target is not self.targets[0] and (usual := self._run_on(self.targets[0])).kind:
            return usual, True, []
        return outcome, target is self.targets[0], []

    def _run_on(self, target: Target) -> Outcome:
        data: Files = {name: data for name, data in target.files.items() if not name.endswith(".py")}
        served = self.code._replace(files=data | self.provided, names=[], types={})
        solution = self._process(_Serving(self.targets[0]), served)
        tests = self._process(_WithPytest(), self.code)
        try:
            try:
                self._load(solution, target)
                return self._converse(tests, solution)
            finally:
                _stop(tests, solution)
        except StudentError as error:
            if error.failure.kind == "not run":
                raise
            return _cut_short(error.failure)
        finally:
            if target.is_right:
                self.student.cpu = max(self.student.cpu, tests.cpu, solution.cpu)
                self.student.memory = max(self.student.memory, tests.memory, solution.memory)
                self.student.lasting &= tests.lasting and solution.lasting

    def _process(self, language: Python, code: Code) -> Student:
        return Student(Preparation(self.student.wall, language, code), self.student.limits, self.student.deadline)

    def _load(self, solution: Student, target: Target) -> None:
        try:
            solution.start_unprepared()
            solution.install(wire, serving)
            solution.call(serving.load, target.modules, self.names)
        except StudentError as error:
            if error.failure.kind == "not run":
                raise
            why = error.failure.detail or error.failure.message
            raise GraderError(f"{target.name} cannot be imported, so tests cannot be run on it: {why}") from None

    def _converse(self, tests: Student, solution: Student) -> Outcome:
        tests.start_unprepared()
        message = tests.exchange([_SESSION, "run", self.tests, self.names])
        while True:
            match message:
                case ["ask", bytes(question)]:
                    message = tests.exchange(_answer(solution, question))
                case ["value", [int(passed), []]]:
                    return Outcome(min(passed, 1 << 30))
                case ["value", [int(), [str(name), str(place), str(said)]]]:
                    where = ", at ".join(filter(None, [cut(name, 200), cut(place, 200)]))
                    return Outcome(0, "wrong", "", f"{where or self.tests}\n{cut(said, 2000)}")
                case _:
                    tests.refuse(message)


def _answer(solution: Student, question: bytes) -> object:
    try:
        return solution.call(serving.answer, question)
    except StudentError as error:  # whose words could hold a line of the solution
        message = "Their calls took the solution past a limit. Look for an endless loop, or try smaller inputs."
        raise StudentError(Failure(error.failure.kind, message)) from None


def _stop(tests: Student, solution: Student) -> None:
    try:
        tests.stop()
    finally:
        solution.stop()


def _cut_short(failure: Failure) -> Outcome:
    return Outcome(0, failure.kind, failure.message, failure.detail)
