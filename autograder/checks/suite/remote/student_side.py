"""The student's end. Like all else in that process, it is not trusted."""

import io
import os
import sys
import types
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, NoReturn

from ....sandbox.inside import child
from ....values import codec
from ....values.base import BadValue
from . import children, disk, equality
from .codec import IMMUTABLE, Codec
from .folder import Content, Folder
from .handles import Mirror, is_handle, vars_of
from .side import PASS_ON, Side, bound, parameters

_MOST_PRINTED = 8 << 20  # bytes passed on with one message
_WRITES = {"os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.system", "subprocess.Popen", "sqlite3.connect"}
_ABSENT = object()


def imported(module: str, name: str = "") -> Any:
    __import__(module)
    found = sys.modules[module]
    for part in filter(None, name.split(".")):
        found = getattr(found, part)
    return found


class Recorder(io.FileIO):
    """Standard output or error, with a copy for the suite."""

    def __init__(self, descriptor: int, side: "StudentSide") -> None:
        super().__init__(descriptor, "w", closefd=False)
        self.side = side

    def write(self, data: Any) -> int:
        size = super().write(data)
        self.side.printed += size
        if self.side.printed < _MOST_PRINTED:
            self.side.effects.append(("print", self.fileno(), bytes(data[:size])))
        return size


class StudentSide(Side):
    def __init__(self, common: list[str], provided: list[str], own: list[str]) -> None:
        super().__init__(2, common, provided, Folder(child.home))
        self.common -= set(own)
        self.printed, self.writes, self.logs = 0, False, False
        self.unpatched: dict[tuple[int, str], object] = {}
        self.streams = [io.TextIOWrapper(io.BufferedWriter(Recorder(n, self)), "utf-8", newline="") for n in (1, 2)]
        sys.stdout, sys.stderr = self.streams
        warnings.simplefilter("always")
        warnings.showwarning = lambda text, kind, *_: self.effects.append(("warn", kind, str(text)))
        self._top = disk.stat(child.home).st_mtime_ns, disk.listdir(child.home)
        sys.addaudithook(self._audit)

    def serve(self) -> NoReturn:
        """Answers the call that started it, and goes on. Between questions this holds the lock, so that a thread's
        callback waits until the suite is listening.
        """
        self.lock.acquire()
        child.channel.send(codec.dumps(["value", None]))
        data = child.channel.receive()[1:]
        while True:
            question = self.read(data)[1:]
            self.lock.release()
            answer = self.answer(question)
            self.lock.acquire()
            del question
            data = self.write(answer, last=True)
            del answer
            data = self.exchange(data)

    def exchange(self, data: bytes) -> bytes:
        child.channel.send(PASS_ON + data)
        return child.channel.receive()[1:]

    def give_up(self, error: BaseException, sending: bool) -> NoReturn:
        reason = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
        refused = sending and isinstance(error, BadValue | RecursionError)
        child.channel.send(codec.dumps(["refused", reason] if refused else ["raised", child.describe(error)]))
        os._exit(1)

    def account(self, error: BaseException) -> object:
        return codec.dumps(child.describe(error))

    def _audit(self, event: str, details: Any) -> None:
        """The folder is not watched until something is about to be written."""
        if not self.writes and (event in _WRITES or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR))):
            self.writes = True
            list(self.folder.changes(self.folder.walk("")))

    def _notice_unheard(self) -> None:
        """A library that is written in C, such as PyTorch, can make a file without a word to Python."""
        changed, entries = self._top
        if not self.writes and disk.stat(child.home).st_mtime_ns != changed:
            self.writes = True
            list(self.folder.changes(name for entry in entries for name in self.folder.walk(entry)))

    def _log(self, record: Any) -> None:
        try:
            self.effects.append(("log", record.name, record.levelno, record.getMessage()))
        except Exception:  # its arguments do not fit, which `logging` forgives too
            return

    def accept(self, name: str, content: Content) -> None:
        self.folder.put(name, content)

    def gather(self) -> Iterable[tuple[str, Content]]:
        for stream in (sys.stdout, sys.stderr, *self.streams):
            try:
                if type(stream) is io.TextIOWrapper:
                    stream.flush()
            except ValueError:  # closed, or detached to be wrapped anew
                continue
        self.printed = 0
        if not self.logs and (logging := sys.modules.get("logging")) and hasattr(logging, "shutdown"):
            self.logs, handler = True, logging.Handler()
            handler.emit = self._log
            if not logging.root.handlers:  # the suite's own loggers decide what is kept
                logging.root.setLevel(1)
            logging.root.addHandler(handler)
        self._notice_unheard()
        return self.folder.changes([*self.folder.walk(""), *reversed(self.folder.known)]) if self.writes else ()

    def affect(self, effect: str, *details: Any) -> None:
        match effect, details:
            case "test", ():
                os.write(1, b"\0")  # where this test's output starts, should the process not live to pass it on
            case "call", (module, function, arguments):
                imported(module, function)(*arguments)
            case "patch", (place, name, value):
                target = imported(*place)
                self.unpatched.setdefault((id(target), name), vars(target).get(name, _ABSENT))
                setattr(target, name, value)
            case "unpatch", (place, name):
                target = imported(*place)
                before = self.unpatched.pop((id(target), name))
                delattr(target, name) if before is _ABSENT else setattr(target, name, before)

    def encode_object(self, value: Any) -> Any:
        if id(value) not in self.numbers and type(value).__module__.partition(".")[0] not in self.common:
            equality.remember(value)
        return super().encode_object(value)

    def build(self, tag: str, fields: list[Any]) -> Any:
        if tag == "named":
            found = imported(*fields[1:])
            return found if isinstance(found, type) or id(found) in self.numbers else self.keep(fields[0], found)
        if tag == "pickled":
            return imported("pickle").loads(fields[0])
        if tag == "class":
            imported(fields[0])
        return Codec.build(self, tag, fields)

    def attribute(self, target: Any, name: str) -> Any:
        own = vars_of(target).setdefault("attributes", {}) if type(type(target)) is Mirror else {}
        if name == "__dict__" or name in own:
            return own if name == "__dict__" else own[name]
        return super().attribute(target, name)

    def assign(self, target: Any, name: str, value: object) -> None:
        """A decorator may label the function that it is given. The label stays on this side."""
        try:
            super().assign(target, name, value)
        except AttributeError:
            if not isinstance(target, types.FunctionType):
                raise
            target.__dict__[name] = value

    def subclass(self, *details: object) -> NoReturn:
        raise TypeError("a class that the tests define cannot be subclassed by your code")

    def perform(self, action: str, *arguments: Any) -> object:
        match action, arguments:
            case "special", (owner, name, target, given, options):
                if name == "__call__" and owner in (None, type(target)):
                    return target(*given, **dict(options))
                return bound(owner or type(target), name, target, type(target))(*given, **dict(options))
            case "getattr", (types.ModuleType() as module, "__dict__"):
                return {name: value for name, value in vars(module).items() if not name.startswith("__")}
            case "getattr", (target, name):
                return getattr(target, name)
            case "setattr", (target, name, value):
                method = isinstance(target, type) and is_handle(value) and isinstance(value, types.FunctionType)
                setattr(target, name, _function(value) if method else value)
            case "delattr", (target, name):
                delattr(target, name)
            case "apply", (module, function, given, options):
                return imported(module, function)(*given, **dict(options))
            case _:
                return _ACTIONS[action](*arguments)
        return None


def _import(name: str, again: bool) -> object:
    if again:
        sys.modules.pop(name, None)
    return imported(name)


def _drain(iterator: Iterator[object]) -> object:
    """The next items, each with the exception that came in its place."""
    batch: list[tuple[object, object]] = []
    try:
        while len(batch) < 500:
            batch.append((next(iterator), None))
    except Exception as error:
        batch.append((None, error))
    return tuple(batch)


def _as_plain(value: Any, *kinds: type) -> object:
    """A value of one of these types that the object says it equals, in a tuple; or an empty one."""
    for kind in kinds:
        try:
            endless = hasattr(value, "__iter__") and not hasattr(value, "__len__") and kind not in (str, *IMMUTABLE)
            if not endless and not hasattr(value, "__next__") and value == (plain := kind(value)):
                return (plain,)
        except Exception:
            continue
    return ()


def _function(callback: Any) -> Any:
    return callback and (lambda *arguments, **options: callback(*arguments, **options))


def _subclass(name: str, bases: tuple[type, ...], members: Any, options: Any) -> type:
    wrappers = {"property": property, "classmethod": classmethod, "staticmethod": staticmethod, "function": lambda f: f}

    def fill(namespace: dict[str, Any]) -> None:
        for key, kind, parts in members:
            namespace[key] = wrappers[kind](*map(_function, parts)) if kind else parts  # type: ignore[operator]

    return types.new_class(name, bases, dict(options), fill)


_ACTIONS: dict[str, Any] = {
    "import": _import,
    "member": bound,
    "signature": parameters,
    "drain": _drain,
    "as plain": _as_plain,
    "agrees": equality.agrees,
    "tells apart": equality.tells_apart,
    "subclass": _subclass,
    "start": children.Child,
}


def serve(common: list[str], provided: list[str], own: list[str]) -> NoReturn:
    StudentSide(common, provided, own).serve()
