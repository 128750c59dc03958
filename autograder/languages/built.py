"""The prepare stage of a language that is built: once, in a process of its own, which leaves only files."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ..errors import GraderError
from ..formats.files import Files, digest, digest_files
from ..sandbox.inside import child, commands, streams
from ..sandbox.limits import Limits
from ..sandbox.scratch import PROGRAMS
from ..sandbox.wall import Wall
from ..values.text import cut
from . import toolchain
from .connection import Build, Code
from .failure import Failure, StudentError
from .inside import building
from .preparation import Preparation
from .student import Student
from .traces import Frame, own_file, place, without_folder

if TYPE_CHECKING:
    from ..sandbox.reuse import Idle
    from .base import Language

MEMORY = 2048  # MiB for a build, unless tests have more
MOST_BYTES = 40 << 20  # that a build may leave
_PRODUCTS = (".o", ".obj", ".gch", ".class", ".exe")
_ONLY_START_PROGRAMS = {child.enter, child.limit, commands.execute, streams.take}
_SHOWN = 3000
_ERROR = re.compile(r"^.{0,300}?(?:\berror\b|undefined reference|multiple definition)", re.M)
_PLACE = re.compile(r"([^\s:]{1,300}):(\d{1,9})\b")

_sound: set[object] = set()  # the toolchains that have built their sample
_latest: dict[str, Files | Failure] = {}  # the groups of a submission come one after another, and most build alike


class Built(Preparation):
    """Each test starts among the submitted files and those that the build wrote."""

    def __init__(self, wall: Wall, language: "Language", code: Code) -> None:
        super().__init__(wall, language, _without_products(code) if language.only_programs else code)
        self._outcome: Files | Failure | None = None
        self._idle: Idle | None = None
        self._remembered = False  # whether the folder can be put back as a test found it

    def start(self, student: Student) -> None:
        if self._outcome is None:
            self._outcome = self._built(student)
            if not isinstance(self._outcome, Failure):
                kept = {name: data for name, data in self.files.items() if name not in self._outcome}
                self.files = kept | self._outcome  # in this order, `make` finds nothing out of date
        if isinstance(self._outcome, Failure):
            failure, student.lasting = self._outcome, self._outcome.lasting
            if failure.kind == "not run":  # the next test has a turn of its own
                self._outcome = None
            raise StudentError(failure)
        student.built = self._outcome
        if self._idle and (process := self._idle.resume(student.limits, student.deadline)):
            student.process, self._idle = process, None
            return
        student.start_unprepared()
        self._remembered = self.wall.confined and not student.last and student.running.scratch.remember()

    def take_back(self, student: Student) -> bool:
        if not self._remembered or student.last or not student.called <= _ONLY_START_PROGRAMS:
            return False
        from ..sandbox.reuse import set_aside

        self._idle = set_aside(student.running, self.files)
        if self._idle:
            student.charge(student.running, self._idle.ending)
            student.process = None
        return bool(self._idle)

    def discard(self) -> None:
        if self._idle and self._idle.process.server.alive:
            self._idle.process.stop()
        self._idle, self._remembered = None, False

    def _built(self, student: Student) -> Files | Failure:
        code, limits = self._for_build(), _for_builds(student.limits)
        if not code.names:
            return {}
        settings = (type(self.language), self.wall.confined, limits, code.names, code.provided, code.build)
        key = digest([repr(settings), str(code.has_secrets), digest_files(code.files)])
        if key in _latest:
            return _latest[key]
        outcome = _build(Student(Preparation(self.wall, self.language, code), limits, student.deadline))
        if not isinstance(outcome, Failure):
            outcome = self._permitted(outcome)
        elif outcome.kind == "exception":
            self._require_sound_tools(limits, student.deadline)
        _latest.clear()
        if not isinstance(outcome, Failure) or outcome.lasting:
            _latest[key] = outcome
        return outcome

    def _for_build(self) -> Code:
        """Without a test's own files where they are only data, so that such tests share one build."""
        code, own = self.code, self.code.provided_to_test
        reads = (*self.language.endings, *self.language.includes)
        if code.build.command or not self.language.includes or any(name.endswith(reads) for name in own):
            return code
        files = {name: data for name, data in code.files.items() if name not in own}
        provided = tuple(name for name in code.provided if name not in own)
        return code._replace(files=files, provided=provided, provided_to_test=(), has_secrets=False)

    def _permitted(self, built: Files) -> Files:
        """A build cannot replace what is provided, or put a file where a test has a folder, or the reverse."""
        taken = {posixpath.join(self.folder, name) for name in self.code.provided} | _folders(self.files)
        return {
            name: data for name, data in built.items() if name not in taken and _folders([name]).isdisjoint(self.files)
        }

    def _require_sound_tools(self, limits: Limits, deadline: float | None) -> None:
        """A compiler that can build nothing must not cost a point, even if the reference is in another language."""
        trial = type(self.language), self.wall.confined, self.code.build.sanitize
        if not self.language.sample or trial in _sound:
            return
        file, source = self.language.sample
        code = Code({file: source.encode()}, [file], build=Build(sanitize=self.code.build.sanitize))
        outcome = _build(Student(Preparation(self.wall, self.language, code), limits, deadline))
        if not isinstance(outcome, Failure):
            _sound.add(trial)
        elif outcome.kind != "not run":
            packages = " ".join(dict.fromkeys(self.language.tools.values()))
            problem = f"Even the grader's own {file} cannot be built here. Is {packages} installed, and whole?"
            raise GraderError(f"{problem}\n{outcome.detail or outcome.message}")


def _folders(names: Iterable[str]) -> set[str]:
    return {str(folder) for name in names for folder in PurePosixPath(name).parents}


def _without_products(code: Code) -> Code:
    """What the student built at home may be stale, or for another machine, and `make` would keep it."""

    def is_product(name: str) -> bool:
        return name not in code.provided and (name.endswith(_PRODUCTS) or code.files[name].startswith(PROGRAMS))

    kept = {name: data for name, data in code.files.items() if name in code.names or not is_product(name)}
    if code.build.command:  # which may count on a folder such as obj/
        emptied = _folders(code.files) - _folders(kept)
        kept |= {f"{folder}/.keep": b"" for folder in sorted(emptied)}
    return code._replace(files=kept)


def _for_builds(limits: Limits) -> Limits:
    usual = Limits()
    return Limits(
        time=limits.prepare,
        memory=max(limits.memory, MEMORY),
        processes=max(limits.processes, usual.processes),
        disk=max(limits.disk, usual.disk),
    )


def _build(builder: Student) -> Files | Failure:
    language, code = builder.language, builder.code
    try:
        try:
            builder.start_unprepared()
            builder.call(building.note_files)
            printed, status = (
                language.shell(builder, code.build.command) if code.build.command else language.make(builder)
            )
            builder.found_disk_full |= "No space left" in printed
            outcome = _failure(printed, status, code) if status else _gathered(builder)
        finally:
            builder.stop()
    except StudentError as error:
        outcome = _past_limit(error.failure, builder.limits)
    if not isinstance(outcome, Failure) or outcome.kind == "not run" or code.has_secrets:
        return outcome
    return replace(outcome, unusable=f"{code.names[0]} could not be built")


def _gathered(builder: Student) -> Files | Failure:
    files = builder.call(building.new_files, "", MOST_BYTES)
    if files is None:
        most = f"{MOST_BYTES >> 20} MiB or {building.MOST_FILES:,} files"
        return Failure("limit", f"The build left more than {most}.")
    if not isinstance(files, dict) or len(files) > building.MOST_FILES:
        builder.fail("garbled")
    files = {name: data for name, data in files.items() if _is_plain(name) and isinstance(data, bytes)}
    folders = _folders(files)
    return {name: data for name, data in files.items() if name not in folders}


def _is_plain(name: object) -> bool:
    """The judge writes these files, and their names come from behind the wall."""
    if not isinstance(name, str) or not name.isprintable() or len(name.encode()) > 1000 or re.search(r"[\\:]", name):
        return False
    return all(part not in ("", ".", "..") and len(part.encode()) < 256 for part in name.split("/"))


def _failure(printed: str, status: int, code: Code) -> Failure:
    first = _ERROR.search(printed)
    if first and first.start() > _SHOWN // 2:  # after many warnings
        printed = "…\n" + printed[first.start() :]
    text = without_folder(printed[: 10 * _SHOWN]).replace(toolchain.shared_folder(), "…").strip()
    first = _ERROR.search(text)
    found = _PLACE.findall(text[first.start() :].partition("\n")[0] if first else text.partition("\n")[0])
    frames = [Frame(own_file(path, code), int(line), "") for path, line in found]
    where = place(frames, code)
    message = f"{code.names[0]} could not be built." + (f" The first error is{where}." if where else "")
    return Failure(
        "exception", message, cut(text, _SHOWN) or f"The build ended with status {status}.", lasting=status > 0
    )


def _past_limit(failure: Failure, limits: Limits) -> Failure:
    messages = {
        "timeout": f"The build did not finish within {limits.time:g} s.",
        "memory": f"The build needed more than {limits.memory} MiB of memory.",
    }
    return replace(failure, message=messages.get(failure.kind, failure.message.replace("Your code", "The build")))
