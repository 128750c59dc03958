"""Looks for a script on which a changed reference differs from every right solution, and writes it as a test."""

import ast
import contextlib
import functools
import json
import re
import textwrap
import zlib
from collections.abc import Callable, Generator, Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from ...assignment.assignment import Assignment, Item
from ...checks.base import Check
from ...checks.example import Example
from ...checks.verdict import Observation
from ...formats.files import Files
from ...languages.failure import StudentError
from ...languages.python.language import interact
from ...languages.student import Student
from ...sandbox.wall import Wall
from ...values.base import Incomparable
from ...values.compare import first_opaque
from .code import Trees
from .inputs import Script
from .inside import steps

_LINES, _ENDLESS = 5_000, 100_000  # that a right solution may run for one script, and that a wrong one may
_SECONDS = 5  # for all the scripts, against what a count of lines does not see
_MOST_ENDINGS = 2  # of a process, before its other scripts are given up
_MOST_TRIED = 5  # tests for one change
_LONG = 400  # characters of a result


class _Step(NamedTuple):
    value: Any = None
    shown: str = ""  # at the prompt
    printed: str = ""
    raised: tuple[str, ...] = ()


class Suggestion(NamedTuple):
    test: str  # the key of the one whose inputs were varied
    name: str
    check: str  # as YAML

    def yaml(self, settings: dict[str, Any]) -> str:
        name = self.name if len(self.name) <= 70 else f"{self.name[:60]}... {zlib.crc32(self.check.encode()) % 1000}"
        keys = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in {"name": name, **settings}.items()]
        return "- " + textwrap.indent("\n".join([*keys, self.check]), "  ").lstrip()


def _as_example(test: str, transcript: str) -> Suggestion:
    typed = [line[4:] for line in transcript.splitlines() if re.match(r">>> (?!import |from )", line)]
    return Suggestion(test, "; ".join(typed), f"example: |\n{textwrap.indent(transcript, '  ')}")


class Search:
    """`right` are the reference's files, and then those of the other right solutions."""

    def __init__(self, assignment: Assignment, wall: Wall, trees: Trees, right: list[Files], scripts: list[Script]):
        self.assignment, self.wall, self.right = assignment, wall, right
        nodes = (node for tree in trees.values() for node in ast.walk(tree))
        raised = (getattr(node.exc, "func", node.exc) for node in nodes if isinstance(node, ast.Raise))
        self._meant = {getattr(kind, "id", None) or getattr(kind, "attr", "") for kind in raised}
        runs = self._run(right[0], scripts, _unless_random)
        self._answers = {script: done for script, done in runs if done and self._is_fit(done)}
        for files in right[1:]:  # where right solutions differ, the task leaves the answer open
            runs = self._run(files, list(self._answers), _performed)
            alike = {script for script, done in runs if self._difference(script, done) is None}
            self._answers = {script: done for script, done in self._answers.items() if script in alike}
        self._found: list[Script] = []

    def test_for(self, files: Files, tests: list[str]) -> Suggestion | None:
        """From the scripts of these tests. One that has served for another change is tried first."""
        usable = dict.fromkeys([*self._found, *(script for script in self._answers if script.test in tests)])
        with contextlib.closing(self._run(files, list(usable), _performed)) as runs:
            differing = []
            for script, done in runs:
                if (at := self._difference(script, done)) is not None:
                    differing.append((script, at, "Endless" in done[-1].raised))
                    if len(differing) == _MOST_TRIED or differing[-1][2]:
                        break
        for script, at, is_endless in differing:
            item, transcript = self.assignment.items[script.test], self._transcript(script, at)
            if self._tells_apart(item, transcript, None if is_endless else files):
                self._found.append(script)
                return _as_example(item.key, transcript)
        return None

    def _is_fit(self, done: list[_Step]) -> bool:
        """An exception that the reference does not raise itself is taken to mean an input outside the task."""
        if done[-1].raised and done[-1].raised[0] not in self._meant:
            return False
        return not any(first_opaque(step.value) or len(step.shown + step.printed) > _LONG for step in done)

    def _difference(self, script: Script, done: list[_Step]) -> int | None:
        """The first step that goes otherwise than for the reference."""
        context = self.assignment.items[script.test].context
        for at, (usual, step) in enumerate(zip(self._answers[script], done, strict=False)):
            if usual.raised or step.raised:
                return None if usual.raised and usual.raised[0] in step.raised else at
            with contextlib.suppress(Incomparable):
                if not context.comparison.same(usual.value, step.value):
                    return at
            if usual.printed != step.printed and usual.printed and not context.ignore_printing:
                return at
        return None

    def _transcript(self, script: Script, last: int) -> str:
        """Up to that step, or to the next that shows something."""
        lines = []
        for at, (source, step) in enumerate(zip(script.steps, self._answers[script], strict=False)):
            lines.append(">>> " + source.replace("\n", "\n... "))
            shown = (
                f"Traceback (most recent call last):\n{step.raised[0]}" if step.raised else step.printed + step.shown
            )
            lines += [line or "<BLANKLINE>" for line in shown.splitlines()]
            if at >= last and shown:
                break
        return "\n".join(lines)

    def _tells_apart(self, item: Item, transcript: str, wrong: Files | None) -> bool:
        """As the test that it would be, each time in a new process."""
        try:
            check = Example(transcript=transcript)
        except ValueError:
            return False

        run = functools.partial(observe, self.assignment, self.wall, item, check)
        usual = run(self.right[0])

        def outcome(seen: Observation) -> str:
            return check.judge(seen, usual.value, item.context).outcome

        if usual.failure or any(outcome(seen) != "passed" for seen in (usual, *map(run, self.right[1:]))):
            return False
        return wrong is None or outcome(run(wrong)) not in ("passed", "unsettled")

    def _run(
        self, files: Files, scripts: list[Script], perform: Callable[[Student, Script], list[_Step]]
    ) -> Generator[tuple[Script, list[_Step]], None, None]:
        """Scripts that start alike share a process."""
        groups: dict[object, list[Script]] = {}
        for script in scripts:
            item = self.assignment.items[script.test]
            start = item.test.file, *self.assignment.setup(item), *self.assignment.provided_to(item.test)
            groups.setdefault(start, []).append(script)
        for group in groups.values():
            item, waiting = self.assignment.items[group[0].test], iter(group)
            for _ in range(_MOST_ENDINGS):
                with _student(self.assignment, self.wall, item, files) as student, contextlib.suppress(StudentError):
                    student.start()
                    yield from ((script, perform(student, script)) for script in waiting)
                    break


def observe(assignment: Assignment, wall: Wall, item: Item, check: Check, files: Files) -> Observation:
    """Run another check in a test's place."""
    with _student(assignment, wall, item, files) as student:
        try:
            return Observation(check.run(student, item.context))
        except StudentError as error:
            return Observation(student.kept, error.failure)


@contextlib.contextmanager
def _student(assignment: Assignment, wall: Wall, item: Item, files: Files) -> Iterator[Student]:
    language, code = assignment.code(item.test, files)
    limits = replace(item.test.limits, time=_SECONDS)
    with language.preparation(wall, code) as preparation:
        student = Student(preparation, limits, setup=assignment.setup(item))
        try:
            yield student
        finally:
            with contextlib.suppress(StudentError):
                student.stop()


def _unless_random(student: Student, script: Script) -> list[_Step]:
    """The reference's steps; none if it draws at random, since a right solution may draw otherwise."""
    before = student.call(steps.chance)
    done = _performed(student, script, _LINES)
    return done if student.call(steps.chance) == before else []


def _performed(student: Student, script: Script, lines: int = _ENDLESS) -> list[_Step]:
    """Up to the first exception. Raises StudentError if the process ends."""
    done: list[_Step] = []
    student.call(steps.allow, lines)
    for source in script.steps:
        try:
            value, _, texts = interact(student, source, with_repr=True)
        except StudentError as error:
            if not error.failure.raised:
                raise
            student.take_printed()
            return [*done, _Step(raised=error.failure.raised)]
        done.append(_Step(value, texts[0] if texts else "", student.take_printed() or ""))
    return done
