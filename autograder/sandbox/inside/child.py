"""One test's process: import the student's file, then do what the judge asks and send back what came of it.

Nothing here is trusted. Student code can rewrite all of it, and gains only the power to choose its own
answers, which it had anyway.
"""

import builtins
import marshal
import os
import random
import sys
import types
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

from . import values

if sys.platform != "win32":
    import resource

SEED = 0
CORES = 2  # what os.cpu_count() says, so that a pool has one size on every machine


class Channel:
    """Length-prefixed messages to and from the judge."""

    def __init__(self, incoming: int, outgoing: int) -> None:
        self.incoming, self.outgoing, self.owner = incoming, outgoing, os.getpid()

    def receive(self) -> bytes:
        return self._read(int.from_bytes(self._read(4), "big"))

    def send(self, message: bytes) -> None:
        for stream in (sys.stdout, sys.__stdout__, sys.__stderr__):
            try:  # noqa: SIM105 - contextlib is not loaded here
                stream.flush()  # type: ignore[union-attr]
            except Exception:  # the student may have closed or replaced it
                pass
        if os.getpid() != self.owner:  # a copy that the student forked, and let return
            os._exit(0)
        rest = memoryview(len(message).to_bytes(4, "big") + message)
        while rest:
            rest = rest[os.write(self.outgoing, rest) :]

    def _read(self, size: int) -> bytes:
        parts = []
        while size:
            parts.append(os.read(self.incoming, min(size, 1 << 20)) or os._exit(0))
            size -= len(parts[-1])
        return b"".join(parts)


class Packages:
    """Finds the packages that the assignment allows; site-packages itself is never on the path."""

    def __init__(self, places: dict[str, str]) -> None:
        self.places = places

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [self.places[name]]) if name in self.places else None


class Scope(dict[str, Any]):
    """The names of a test, then those of the student's first file, the built-ins, and the other files."""

    files: list[str] = []

    def __missing__(self, name: str) -> Any:
        for file in self.files:
            names = vars(load(file))
            if name in names:
                return names[name]
            if hasattr(builtins, name):
                break
        raise KeyError(name)


class Tee:
    """A stream that also keeps the start of what is written to it."""

    def __init__(self, stream: Any) -> None:
        self.stream, self.kept = stream, bytearray()

    def write(self, text: str) -> Any:
        if len(self.kept) < 1 << 20:
            self.kept += text[: 1 << 20].encode(errors="replace")
        return self.stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


scope = Scope(__name__="__main__")
loaded: dict[str, types.ModuleType] = {}
home = ""
channel: Channel


def prepare(places: dict[str, str], preload: list[str]) -> None:
    """Make this interpreter look like a plain `python` started in the working folder."""
    import site

    global home
    home = os.getcwd()
    site.setquit()
    site.sethelper()
    os.cpu_count = lambda: CORES
    sys.setrecursionlimit(sys.getrecursionlimit() + 10)
    sys.dont_write_bytecode = True
    sys.meta_path.append(Packages(places))
    for name in preload:
        try:
            __import__(name)
        except ImportError:  # the student's own import will meet the same error, and report it
            continue
    random.seed(SEED)  # the server never draws, so every child starts from here
    if generator := sys.modules.get("numpy.random"):
        generator.seed(SEED)
    for name in [name for name in sys.modules if name.partition(".")[0] == __package__]:
        del sys.modules[name]


def rehearse() -> None:
    """Play a test of our own a few times, before any fork.

    Python builds tables and rewrites bytecode on first use. Each child would repeat that, and copy every page
    that it touched.
    """
    global channel
    channel, path = Channel(*os.pipe()), os.path.join(home, "rehearsal.py")
    with open(path, "w") as source:
        source.write("def add(a, b):\n    return a + b\n")
    call = marshal.dumps(compile("add(a, b)", "", "eval"))
    requests = [
        ["begin", ["rehearsal.py"], ["rehearsal"], [[resource.RLIMIT_CORE, 0]], bytecode("rehearsal.py")],
        ["run", None, call, {"a": [1.5], "b": ["c"]}],
        ["interact", None, call, False],
    ]
    for _ in range(20):
        for request in requests:
            channel.send(values.dumps(request))
            channel.send(answer(channel.receive()))
            channel.receive()
        del sys.path[0], sys.modules["rehearsal"], loaded["rehearsal.py"], scope["a"], scope["b"]
    os.close(channel.incoming)
    os.close(channel.outgoing)
    os.unlink(path)


def bytecode(file: str) -> bytes | None:
    """A file compiled, for the judge to hand to this student's later tests unopened. None if it has a fault."""
    try:
        with open(path := os.path.join(home, file), "rb") as source:
            return marshal.dumps(compile(source.read(), path, "exec"))
    except Exception:  # importing it will say what is wrong
        return None


def begin(files: list[str], own: list[str], caps: list[list[int]], code: bytes | None) -> None:
    """Take on the limits, and import the first of the student's files, whose `bytecode` may be given."""
    for kind, cap in caps:
        resource.setrlimit(kind, (cap, cap))
    for name in own:  # the student's `random.py` wins over the library's, as under plain python
        if name in sys.modules and name not in sys.builtin_module_names:
            del sys.modules[name]
    sys.path.insert(0, home)
    sys.argv = files[:1] or [""]
    scope.files = files
    for file in files[:1]:
        load(file, code)


def load(file: str, code: bytes | None = None) -> types.ModuleType:
    if file not in loaded:
        name = file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        if not code or "/" in file or name in sys.modules:
            __import__(name)
        else:  # the import system would double the cost of a small test
            module = sys.modules[name] = types.ModuleType(name)
            module.__file__ = path = home + os.sep + file
            module.__spec__ = ModuleSpec(name, None, origin=path)
            exec(marshal.loads(code), vars(module))
        loaded[file] = sys.modules[name]
    return loaded[file]


def run(statements: bytes | None, expression: bytes | None, names: dict[str, object]) -> object:
    scope.update(names)
    if statements:
        exec(marshal.loads(statements), scope)
    return eval(marshal.loads(expression), scope) if expression else None


def interact(statements: bytes | None, expression: bytes | None, with_repr: bool) -> object:
    """As at the prompt: the value, its repr and what was printed."""
    tee = sys.stdout = Tee(sys.stdout)
    try:
        value = run(statements, expression, {})
    finally:
        if sys.stdout is tee:
            sys.stdout = tee.stream
    if value is not None:
        scope["_"] = value
    return [value, values.text_of(value) if with_repr else "", tee.kept.decode()]


def install(source: str) -> None:
    """Run a check's own helper, which may add to ACTIONS."""
    exec(source, {"__name__": "helper", "child": this, "values": values})


def describe(error: BaseException) -> list[object]:
    """The exception's classes, its message, the missing name if any, and the frames in the folder."""
    frames, link = [], error.__traceback__
    while link:
        code = link.tb_frame.f_code
        frames.append((code.co_filename, link.tb_lineno or 0, code.co_name))
        link = link.tb_next
    message = values.text_of(error, str)
    if isinstance(error, SyntaxError) and error.filename:
        frames.append((error.filename, error.lineno or 0, "<module>"))
        message = values.text_of(error.msg, str)
    inside = [
        [file[len(home) + 1 :].replace(os.sep, "/"), line, function]
        for file, line, function in frames
        if file.startswith(home)
    ]
    name = getattr(error, "name", None)
    classes = [kind.__name__ for kind in type(error).__mro__]
    message = message.replace(home + os.sep, "")
    return [classes, message, name if type(name) is str else "", inside[:4] + inside[4:][-6:]]


ACTIONS: dict[str, Callable[..., object]] = {
    "bytecode": bytecode,
    "begin": begin,
    "run": run,
    "interact": interact,
    "install": install,
}
this = sys.modules[__name__]


def answer(request: bytes) -> bytes:
    action, *arguments = values.loads(request)
    try:
        return values.dumps(["value", ACTIONS[action](*arguments)])
    except values.BadValue as error:
        return values.dumps(["refused", str(error)])
    except BaseException as error:
        return values.dumps(["raised", describe(error)])


def serve(incoming: int, outgoing: int) -> None:
    """Answer requests until the judge ends this process."""
    global channel
    channel = Channel(incoming, outgoing)
    while True:
        channel.send(answer(channel.receive()))


def main() -> None:
    """The unconfined way in: a new interpreter, whose standard input and output become the channel."""
    incoming, outgoing = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    prepare(*values.loads(Channel(incoming, outgoing).receive()))
    serve(incoming, outgoing)
