"""The keys of `program`, and the runs that they ask for."""

from pathlib import Path
from typing import Annotated, Any

from msgspec import UNSET, Meta, UnsetType

from ...formats.typed_yaml import FileName
from ...languages.programs import Invocation
from ..base import Check
from ..context import Context
from ..data import GeneratorName
from . import dialogue, draws
from .inputs import Content, Input, Inside, Listed, generated, in_folder, located
from .style import Gap, Mode, Style, Within

MAX_BYTES = 1 << 20  # that a program may print, or write to a file, beyond twice what a file says is expected
_APART = (
    ("dialogue", "stdin", "inputs", "generator", "folder"),
    ("stdout", "dialogue", "inputs", "generator", "folder"),
)
Status = Annotated[str, Meta(pattern=r"^([-+]?\d+|nonzero)$", extra={"meaning": "a whole number, `nonzero` or null"})]


class Keys(Check, kw_only=True):
    stdin: Annotated[Content, Meta(description="What is typed")] = ""
    stdout: Annotated[Content | UnsetType, Meta(description="What it should print; by default as the reference")] = (
        UNSET
    )
    dialogue: Annotated[str, Meta(description="A terminal session, with <<what is typed>>")] = ""
    inputs: Annotated[list[Listed], Meta(description="Inputs on which it should do as the reference does")] = []
    generator: Annotated[GeneratorName | None, Meta(description="A plugin's function that gives such inputs")] = None
    options: dict[str, Any] = {}
    folder: Annotated[FileName | None, Meta(description="A folder of .in and .ans files")] = None
    args: Annotated[list[str], Meta(description="Command-line arguments")] = []
    files: Annotated[dict[Inside, Content], Meta(description="Files for it to read")] = {}
    writes: Annotated[
        list[Inside] | dict[Inside, Content | None],
        Meta(description="Files that it should write, with their contents; by default as the reference's"),
    ] = {}
    random: Annotated[list[str], Meta(description="What Python's `random` gives first, such as `4 of 1..10`")] = []
    compare: Annotated[
        Mode,
        Meta(description="`lines` ignores spaces at the end of a line and empty lines at the end; `words`, all layout"),
    ] = "lines"
    ignore_case: bool = False
    tolerance: Annotated[
        Gap | Within | None, Meta(description="How far numbers may differ. One number is both relative and absolute")
    ] = None
    prompts: Annotated[bool, Meta(description="Whether prompts count as printed")] = True
    stderr: Annotated[bool, Meta(description="Whether what it writes to standard error counts as printed")] = False
    deep_stack: Annotated[bool, Meta(description="Whether its stack may grow as far as the memory limit")] = False
    status: Annotated[Status | UnsetType | None, Meta(description="The exit status, `nonzero`, or null for any")] = (
        UNSET
    )

    def __post_init__(self) -> None:
        for keys in _APART:
            given = [key for key in keys if getattr(self, key) or (key == "stdout" and self.stdout == "")]
            if len(given) > 1:
                raise ValueError(f"`{given[0]}` and `{given[1]}` cannot be used together")
        texts = {"stdout": self.stdout, "dialogue": self.dialogue, **self._written}
        for key, text in texts.items():
            if isinstance(text, str) and len(text.encode(errors="replace")) > MAX_BYTES // 2:
                raise ValueError(f"`{key}` is longer than {MAX_BYTES >> 11} KiB")
        if self.folder and self.writes:
            raise ValueError("`folder` and `writes` cannot be used together")
        if self.dialogue:
            dialogue.validate(self.dialogue, self._style)
            if not dialogue.ends(self.dialogue) and (self.writes or self.status not in (UNSET, None)):
                raise ValueError("`writes` and `status` need a dialogue in which the program ends")
        for draw in self.random:
            draws.parse(draw)

    @property
    def _style(self) -> Style:
        gap = self.tolerance
        within = Within(relative=gap, absolute=gap) if isinstance(gap, int | float) else gap
        return Style(self.compare, self.ignore_case, within)

    @property
    def _written(self) -> dict[str, Content | None]:
        return dict.fromkeys(self.writes) if isinstance(self.writes, list) else self.writes

    @property
    def _prints_as_reference(self) -> bool:
        return self.stdout is UNSET and not self.dialogue and not self.folder

    def _inputs(self, context: Context) -> list[Input]:
        materials = context.materials

        def own(listed: Listed) -> Input:
            files = {name: located(data, materials) for name, data in listed.files.items()}
            return Input(located(listed.stdin, materials), listed.args, files)

        def make() -> list[Input]:
            shared = own(Listed(stdin=self.stdin, args=self.args, files=self.files))
            if self.folder:
                found = in_folder(materials.path(self.folder), self.folder)
            elif self.generator:
                made = materials.generate(self.generator, context.test, self.options)
                found = list(map(own, generated(made, self.generator)))
            else:
                found = list(map(own, self.inputs))
            found = [one._replace(args=shared.args + one.args, files=shared.files | one.files) for one in found]
            return found or [shared]

        return materials.once(("inputs", context.test), make)

    def _invocation(self, given: Input, context: Context) -> Invocation:
        def most(content: Content | Path | UnsetType | None) -> int:
            path = located(content, context.materials) if isinstance(content, Content) else content
            return MAX_BYTES + (2 * path.stat().st_size if isinstance(path, Path) else 0)

        return Invocation(
            arguments=given.args,
            typed=given.feed(),
            most=most(given.answer or self.stdout),
            lines=dialogue.typed_lines(self.dialogue) if self.dialogue else None,
            prompts=self.prompts or bool(self.dialogue),
            with_errors=self.stderr,
            deep_stack=self.deep_stack,
            files=given.contents(),
            wanted={name: most(content) for name, content in self._written.items()},
            draws=list(map(draws.parse, self.random)),
        )

    def _status(self, usual: int | None) -> str | None:
        return str(usual) if self.status is UNSET else self.status
