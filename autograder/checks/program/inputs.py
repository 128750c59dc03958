"""What one run of a program is given: from the spec, a generator or a folder."""

import codecs
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct

from ...errors import GraderError
from ...formats.files import walk
from ...formats.typed_yaml import FileName
from ...values.text import cut
from ..context import Materials
from .explain import decoded, shown

_PIECE = 1 << 20
_SHOWN, _SHOWN_LINES = 1000, 30  # characters and lines of an input. More would crowd out what went wrong
Inside = Annotated[
    str,
    Meta(
        pattern=r"^(?!(.*/)?\.\.?(/|$))[^\\/:]+(/[^\\/:]+)*$",
        extra={"meaning": "a file name inside the working folder"},
    ),
]


class File(Struct, frozen=True, forbid_unknown_fields=True):
    """The contents of one of the assignment's files."""

    file: FileName


Content = str | File


class Listed(Struct, kw_only=True, forbid_unknown_fields=True):
    """One input. Its arguments and files come after those of the test."""

    shorthand = "stdin"

    stdin: Content = ""
    args: list[str] = []
    files: dict[Inside, Content] = {}


class Input(NamedTuple):
    """A text is in a file where it is given as a Path."""

    typed: str | Path
    args: list[str]
    files: dict[str, str | Path]
    name: str = ""  # in a folder of tests
    answer: Path | None = None

    @property
    def stdin(self) -> str:
        return text_of(self.typed) if isinstance(self.typed, Path) else _ended(self.typed)

    def feed(self) -> bytes | Iterator[bytes]:
        if isinstance(self.typed, Path) and self.typed.stat().st_size > _PIECE >> 4:
            return _pieces(self.typed)
        return b"".join(_pieces(self.typed)) if isinstance(self.typed, Path) else self.stdin.encode()

    def contents(self) -> dict[str, bytes | Iterator[bytes]]:
        return {name: _raw(data) if isinstance(data, Path) else data.encode() for name, data in self.files.items()}

    def describe(self) -> str:
        parts = [f"Arguments: {self.args}"] if self.args else []
        parts.append(_start(self.typed, _SHOWN))
        parts += [f"In {name}:\n{_start(data, _SHOWN // 2)}" for name, data in list(self.files.items())[:5]]
        return cut("\n".join(filter(None, parts)), 2 * _SHOWN)


def located(content: Content, materials: Materials) -> str | Path:
    if isinstance(content, str):
        return content
    if (path := materials.path(content.file)).is_dir():
        raise GraderError(f"{content.file} is a folder, and `file` must name a file")
    return path


def generated(made: Any, generator: str) -> list[Listed]:
    try:
        cases = msgspec.convert(
            [{"stdin": case} if isinstance(case, str) else case for case in made or ()], list[Listed]
        )
    except (msgspec.ValidationError, TypeError) as error:
        wanted = "texts, or dicts with any of `stdin`, `args` and `files`"
        raise GraderError(f"the generator {generator} must give {wanted}: {error}") from None
    if not cases or isinstance(made, str):
        raise GraderError(f"the generator {generator} gave no list of inputs")
    return cases


def in_folder(folder: Path, name: str) -> list[Input]:
    """Each NAME.in, with NAME.ans or else NAME.out, and NAME.args and NAME.files/ if they are there."""
    names = [inner for inner in walk(folder) if ".files/" not in inner]
    if odd := [inner for inner in names if inner.lower().endswith(".in") and not inner.endswith(".in")]:
        raise GraderError(f"{name}/{odd[0]} would be left out: write its ending in small letters")
    stems = sorted((inner.removesuffix(".in") for inner in names if inner.endswith(".in")), key=_in_order)
    if lone := sorted({inner.removesuffix(".ans") for inner in names if inner.endswith(".ans")} - set(stems)):
        raise GraderError(f"{name}/{lone[0]}.ans has no {lone[0]}.in beside it")
    if not stems:
        raise GraderError(f"{name} is not a folder with .in files in it")
    return [_case(folder, stem, name) for stem in stems]


def _in_order(stem: str) -> list[str]:
    """2 comes before 10."""
    return [part.zfill(30) if part.isdigit() else part for part in re.split(r"(\d+)", stem)]


def _case(folder: Path, stem: str, name: str) -> Input:
    answers = [path for ending in ("ans", "out") if (path := folder / f"{stem}.{ending}").is_file()]
    if not answers:
        raise GraderError(f"{name}/{stem}.in has no {stem}.ans beside it")
    arguments, files = folder / f"{stem}.args", folder / f"{stem}.files"
    try:
        args = shlex.split(text_of(arguments)) if arguments.is_file() else []
    except ValueError as error:
        raise GraderError(f"{name}/{stem}.args: {error}") from None
    return Input(folder / f"{stem}.in", args, {inner: files / inner for inner in walk(files)}, stem, answers[0])


def text_of(content: str | Path) -> str:
    if isinstance(content, str):
        return content.replace("\r\n", "\n")
    return decoded(b"".join(_pieces(content, ends_line=False)))


def _ended(text: str) -> str:
    return text if text.endswith("\n") or not text else f"{text}\n"


def _start(content: str | Path, most: int) -> str:
    text = content if isinstance(content, str) else decoded(next(_pieces(content), b""))
    start = "\n".join(text[:most].split("\n")[:_SHOWN_LINES]).rstrip("\n")
    if not text[len(start) :].strip():
        return shown(start, most)
    size = len(content.encode()) if isinstance(content, str) else content.stat().st_size
    return f"{shown(start, most)}\n… [{size:,} bytes in all]"


def _raw(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while piece := file.read(_PIECE):
            yield piece


def _pieces(path: Path, ends_line: bool = True) -> Iterator[bytes]:
    """Text as UTF-8 with plain line breaks, however an editor saved it. Any other file as it is."""
    with path.open("rb") as file:
        start = file.read(1 << 16)
    is_wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if b"\0" in start and not is_wide:
        yield from _raw(path)
        return
    last = "\n"
    with path.open(encoding="utf-16" if is_wide else "utf-8-sig", errors="surrogateescape") as text:
        while piece := text.read(_PIECE):
            yield piece.encode(errors="surrogateescape")
            last = piece[-1]
    if ends_line and last != "\n":
        yield b"\n"
