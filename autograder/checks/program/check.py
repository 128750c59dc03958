"""The check: it makes the runs, and holds each to what is expected."""

import json
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import msgspec
from msgspec import UNSET

from ...errors import GraderError
from ...languages.failure import Failure, StudentError
from ...languages.programs import Ran
from ...languages.student import Student
from ...values.base import Incomparable
from ..base import Remark
from ..context import Context
from ..verdict import Observation, Part, Verdict
from . import dialogue
from .expected import Expected, together, wrong_file, wrong_status
from .explain import compare, decoded, shown
from .inputs import Content, File, Input, located, text_of
from .keys import MAX_BYTES, Keys
from .runs import packed, run_once

_MOST_KEPT = 32 << 20  # bytes of output, over all the inputs of a test


class Program(Keys, kw_only=True):
    """Runs the file as a program, gives it input, and compares what it prints and writes."""

    key = "program"
    shorthand = "stdout"
    scoring_fields = ("stdout", "dialogue", "compare", "ignore_case", "tolerance", "status")
    imports_ahead = False

    @property
    def needs_reference(self) -> bool:  # type: ignore[override]
        return self._prints_as_reference or None in self._written.values()

    def judge_output(self, given: Input, expected: str, printed: str) -> Verdict:
        """Override this where several outputs are right. `given` has `stdin` and `args`."""
        return compare(expected, printed, self._style)

    def prepare(self, context: Context) -> None:
        self._inputs(context)

    def inputs_of_run(self, context: Context) -> Iterator[object]:
        yield from super().inputs_of_run(context)
        if self.folder:  # whose outputs are judged as they come, and not kept
            yield self._style, self.status
        yield self.dialogue and dialogue.typed_lines(self.dialogue)
        yield self.stdout if not isinstance(self.stdout, str) else UNSET

    def run(self, student: Student, context: Context) -> Any:
        if not student.code.names:
            raise GraderError("a `program` test needs a file of a known language among the spec's `files`")
        if self.folder:
            return self._run_folder(student, context)
        inputs, size = self._inputs(context), 0
        kept: list[object] = student.keep([])
        for given in inputs:
            run = run_once(student, self._invocation(given, context), given is inputs[-1])
            kept.append(packed(run))
            student.output = run.output if run.failure or len(inputs) == 1 else ""
            size += sum(map(len, [*run.ran.turns, *run.ran.files.values(), *run.ran.readings]))
            if run.failure:
                raise StudentError(run.failure)
            if size > _MOST_KEPT and given is not inputs[-1]:
                raise StudentError(Failure("limit", f"Too much output: over {_MOST_KEPT >> 20} MiB for these inputs."))
        return kept

    def judge(self, seen: Observation, reference: Any, context: Context) -> Verdict | list[Part]:
        if self.folder:
            return self._judge_folder(seen, context)
        inputs = self._inputs(context)
        if not seen.value:
            assert seen.failure
            return Verdict.of(seen.failure)
        expected = context.materials.once(("expected", context.test), lambda: self._expected(reference, context))
        verdicts = []
        for at, values in enumerate(seen.value):
            failure = seen.failure if at == len(seen.value) - 1 else None
            verdicts.append(self._judge_run(inputs[at], expected[at], Ran(*values), failure))
        return verdicts[0] if len(inputs) == 1 else together(verdicts)

    def review(self, reference: Observation, context: Context) -> Iterator[Remark]:
        provided = {(Path(name).name, data) for name, data in context.files.provided_for(context.test).items()}
        names = {name for name, _ in provided}
        for path in self._answer_files(context):
            if path.name in names and (path.name, path.read_bytes()) in provided:
                yield Remark("FAIL", f"{path.name} is expected of the program, and `provided` gives it to the program")
                break
        if context.comparison.tolerance.relative and self.tolerance is None:
            yield Remark("note", "its numbers are compared as text. To allow a gap, put `tolerance` inside `program`")

    def _answer_files(self, context: Context) -> list[Path]:
        stated = [content for content in (self.stdout, *self._written.values()) if isinstance(content, File)]
        in_folder = [given.answer for given in self._inputs(context) if given.answer]
        return [context.materials.path(content.file) for content in stated] + in_folder

    def _expected(self, reference: Any, context: Context) -> list[Expected]:
        def stated(content: Content) -> str:
            return text_of(located(content, context.materials))

        def of(ran: Ran) -> Expected:
            printed = None if self.stdout is UNSET else stated(self.stdout)
            if self._prints_as_reference and not context.ignore_printing:
                printed = decoded(ran.turns[0])
            files = {name: decoded(data) for name, data in ran.files.items()}
            files |= {name: stated(content) for name, content in self._written.items() if content is not None}
            return Expected(printed, self._status(ran.status if self._prints_as_reference else 0), files)

        if not self.needs_reference:
            return [of(Ran([]))] * len(self._inputs(context))
        runs = [Ran(*values) for values in reference]
        expected = list(map(of, runs))
        for name in self._written:
            if not any(name in one.files for one in expected):
                raise GraderError(f"In `{context.test}`, the reference does not write {name}")
            if any(len(ran.files.get(name, b"")) > MAX_BYTES for ran in runs) and self._written[name] is None:
                raise GraderError(f"In `{context.test}`, the reference's {name} is too large. Give it as a `file`")
        is_idle = not any((one.printed or "").strip() or one.files or one.status not in ("0", None) for one in expected)
        if is_idle and self._prints_as_reference:
            raise GraderError(f'In `{context.test}`, the reference prints nothing. If that is meant, say `stdout: ""`')
        return expected

    def _judge_run(self, given: Input, expected: Expected, ran: Ran, failure: Failure | None) -> Verdict:
        verdict = self._judge_printed(given, expected, ran, failure)
        if verdict.outcome == "passed" and ran.status is not None:
            verdict = wrong_file(expected, ran, self._style) or wrong_status(expected.status, ran.status) or verdict
        if verdict.outcome != "passed":
            verdict.given = verdict.given or given.describe()
        return verdict

    def _judge_printed(self, given: Input, expected: Expected, ran: Ran, failure: Failure | None) -> Verdict:
        if self.dialogue:
            try:
                verdict = dialogue.judge(self.dialogue, ran, bool(failure), self._style, self.prompts)
            except Incomparable as doubt:
                return Verdict.of_doubt(doubt)
            if failure and verdict.outcome == "passed":
                verdict = Verdict.of(failure)
                session = dialogue.session(self.dialogue, ran, len(ran.turns))
                gap = "\n\n" if verdict.detail.startswith(" ") else "\n"  # or its calls would look like output
                verdict.detail = f"{session}{gap}{verdict.detail}".strip()
            return verdict
        if failure:
            verdict = Verdict.of(failure)
            verdict.actual = shown(decoded(ran.turns[0])) or None
            return verdict
        if expected.printed is None:
            return Verdict("passed")
        verdicts = []
        for printed in (ran.turns[0], *ran.readings):
            verdict = self.judge_output(given, expected.printed, decoded(printed))
            if not isinstance(verdict, Verdict):
                raise GraderError(f"{type(self).__name__}.judge_output must return a Verdict")
            if verdict.outcome == "passed":
                return verdict
            verdicts.append(verdict)
        return verdicts[0]

    def _run_folder(self, student: Student, context: Context) -> list[list[object]]:
        """Outputs may be too large to keep, so each is judged here, still outside the student's process."""
        inputs, kept = self._inputs(context), list[list[object]]()
        for given in inputs:
            assert given.answer
            run = run_once(student, self._invocation(given, context), given is inputs[-1])
            if run.failure and run.failure.unusable:
                student.output = run.output
                raise StudentError(run.failure)
            verdict = self._judge_run(given, Expected(text_of(given.answer), self._status(0), {}), run.ran, run.failure)
            kept.append([_as_text(verdict), "" if verdict.outcome == "passed" else run.output, run.cpu])
        return kept

    def _judge_folder(self, seen: Observation, context: Context) -> list[Part]:
        names = [f"{context.test.partition('/')[2]}/{given.name}" for given in self._inputs(context)]
        if seen.failure:
            return [Part(name=name, verdict=Verdict.of(seen.failure), output=seen.output) for name in names]
        return [
            Part(name=name, verdict=_from_text(text), output=output, cpu=cpu)
            for name, (text, output, cpu) in zip(names, seen.value, strict=True)
        ]


def _as_text(verdict: Verdict) -> str:
    return json.dumps(msgspec.to_builtins(verdict, enc_hook=str))


def _from_text(text: str) -> Verdict:
    return msgspec.convert(json.loads(text), Verdict, str_keys=True, dec_hook=lambda _, credit: Fraction(str(credit)))
