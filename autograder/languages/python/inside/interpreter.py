"""The interpreter that a test runs in: import the student's file, and run the test's code among its names."""

import builtins
import contextlib
import faulthandler
import io
import marshal
import os
import signal
import site
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ....sandbox.inside import child
from ....sandbox.inside.channel import Channel
from ....values import codec, records
from ....values.base import BadValue, Opaque
from ....values.text import text_of
from . import equality, seeds

CORES = 2  # what os.cpu_count() says, so that a pool has one size on every machine
_IS_FUNCTION = 1  # CO_OPTIMIZED
_DISPLAY = {"max_rows": 60, "min_rows": 10, "max_columns": 0, "max_colwidth": 50, "precision": 6, "float_format": None}


class Packages:
    """Finds the packages that the assignment allows; site-packages itself is never on the path."""

    def __init__(self, places: dict[str, str]) -> None:
        self.places = places

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [self.places[name]]) if name in self.places else None

    def find_distributions(self, context: Any) -> Any:
        """For a package that asks for its own version."""
        from importlib import metadata

        search = metadata.DistributionFinder.Context(name=context.name, path=sorted(set(self.places.values())))
        return (
            found for found in metadata.MetadataPathFinder.find_distributions(search) if found.read_text("METADATA")
        )


class Scope(dict[str, Any]):
    """The names of a test, then those of the student's first file, the built-ins, and the other files."""

    files: list[str] = []
    homes: dict[str, str] = {}  # for a name that is never the student's: the module that it is, or `builtins`
    shared = False  # whether what a test sets or deletes is the first file's

    def __missing__(self, name: str) -> Any:
        if home := self.homes.get(name):
            if home == "builtins":
                raise KeyError(name)
            package = __import__(home)
            return package if name == home.partition(".")[0] else sys.modules[home]
        for file in self.files:
            names = vars(load(file))
            if name in names:
                return names[name]
            if hasattr(builtins, name):
                break
        raise KeyError(name)

    def __setitem__(self, name: str, value: object) -> None:
        if self.shared:
            setattr(load(self.files[0]), name, value)
        if not self.shared or name in self.homes:
            super().__setitem__(name, value)

    def __delitem__(self, name: str) -> None:
        if self.shared and vars(load(self.files[0])).pop(name, self) is not self:
            self.pop(name, None)
        else:
            super().__delitem__(name)

    def lend_to_classes(self, code: CodeType) -> None:
        """A class's body does not ask for a missing name, so fetch its names beforehand."""
        for inner in code.co_consts:
            if isinstance(inner, CodeType) and not inner.co_flags & _IS_FUNCTION:
                for name in inner.co_names:
                    with contextlib.suppress(KeyError):
                        super().__setitem__(name, self[name])


scope = Scope(__name__="__main__")
loaded: dict[str, ModuleType] = {}


def set_up(places: tuple[tuple[str, str], ...], preload: tuple[str, ...]) -> None:
    """Make a server look like a plain `python` started in the working folder."""
    site.setquit()
    site.sethelper()
    os.cpu_count = lambda: CORES
    sys.setrecursionlimit(sys.getrecursionlimit() + 20)
    sys.meta_path.append(Packages(dict(places)))
    seeds.install()
    for name in preload:
        try:
            __import__(name)
        except ImportError:  # the student's own import will meet the same error, and report it
            continue
    _warm_up()
    seeds.reset()  # the server never draws, so every child starts from here
    faulthandler.enable(2, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGXCPU, 2, all_threads=False, chain=True)


def _warm_up() -> None:
    """Play a test of our own a few times, before any fork.

    Python builds tables and rewrites bytecode on first use. Each child would repeat that, and copy every page
    that it touched.
    """
    channel = Channel(*os.pipe())
    with open("warm_up.py", "w") as source:
        source.write("def add(a, b):\n    return a + b\n")
    call = marshal.dumps(compile("add(a, b)", "", "eval"))
    requests = [
        [__name__, "begin", [], ["warm_up"], "", []],
        [__name__, "import_files", ["warm_up.py"]],
        [__name__, "run", None, call, [], {"a": [1.5], "b": ["c"]}],
        [__name__, "interact", None, call, [], False],
    ]
    for _ in range(12):
        for request in requests:
            channel.send(codec.dumps(request))
            channel.send(child.answer(channel.receive()))
            channel.receive()
        del sys.path[0], sys.modules["warm_up"]
        del loaded["warm_up.py"], scope["a"], scope["b"], scope["_"]
    scope.files = []
    os.close(channel.incoming)
    os.close(channel.outgoing)
    os.unlink("warm_up.py")


def begin(caps: list[list[int]], own: list[str], folder: str, types: list[tuple[str, bytes]]) -> None:
    """Take on the limits, and put the submission on the path. `own` are the names of its modules."""
    child.limit(caps)
    for name, code in types:
        records.added[name] = FunctionType(marshal.loads(code), {"__builtins__": builtins})
    outer = child.home
    for _ in folder.split("/") if folder else ():
        outer = os.path.dirname(outer)
        sys.path.append(outer)
    for name in own:  # the student's `random.py` wins over the library's, as under plain python
        if name in sys.modules and name not in sys.builtin_module_names:
            del sys.modules[name]
    sys.path.insert(0, child.home)
    sys.argv = [""]


def share_names() -> None:
    scope.shared = True


def forget_test() -> None:
    """For a process that outlives a test."""
    scope.shared = False
    scope.clear()
    scope["__name__"] = "__main__"


def import_files(files: list[str]) -> bool:
    """Import the first. Returns False if that changed something that a fork would lose, and the judge cannot see."""
    before = _surroundings()
    sys.argv = files[:1]
    scope.files = files
    load(files[0])
    seeds.restart("test")
    return _surroundings() == before


def _surroundings() -> object:
    if sys.platform != "linux":
        return None
    timers = list(map(signal.getitimer, (signal.ITIMER_REAL, signal.ITIMER_VIRTUAL, signal.ITIMER_PROF)))
    try:
        return timers, [os.fstat(descriptor).st_ino for descriptor in (0, 1, 2)]
    except OSError:
        return None


def load(file: str) -> ModuleType:
    if file not in loaded:
        name = file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        path = f"{child.home}{os.sep}{file}"
        if "/" in file or name in sys.modules or not os.access(path, os.R_OK) or os.access(path[:-3], os.F_OK):
            __import__(name)
        else:
            _execute(name, path)
        loaded[file] = sys.modules[name]
        equality.guard(loaded[file], scope)
    return loaded[file]


def _execute(name: str, path: str) -> None:
    """Import a plain file without searching for it, which would double the cost of a small submission."""
    module = sys.modules[name] = ModuleType(name)
    module.__file__, module.__package__ = path, ""
    module.__spec__ = ModuleSpec(name, SourceFileLoader(name, path), origin=path)
    try:
        with io.FileIO(path) as source:
            code = compile(source.readall(), path, "exec")
        exec(code, vars(module))
    except BaseException:
        sys.modules.pop(name, None)
        raise


def run(
    statements: bytes | None, expression: bytes | None, test_names: list[list[str]], names: dict[str, object]
) -> object:
    for name, home in test_names:
        scope.homes[name] = home
    scope.update(names)
    if statements:
        code = marshal.loads(statements)
        scope.lend_to_classes(code)
        exec(code, scope)
    return eval(marshal.loads(expression), scope) if expression else None


def interact(
    statements: bytes | None, expression: bytes | None, test_names: list[list[str]], with_repr: bool
) -> object:
    """As at the prompt: the value, the name of its class, and its reprs."""
    value = run(statements, expression, test_names, {})
    kind = type(value).__name__
    if value is not None:
        scope["_"] = value
    if value is None or (not with_repr and type(value).__module__ in ("builtins", "numpy")):
        return [value, kind, []]
    texts = [text_of(value), *_without_display_options(value)]
    try:
        codec.dumps(value, raw=True)
    except BadValue:  # it holds itself, say, and its repr will have to do
        value = Opaque(kind, texts[0])
    return [value, kind, texts]


def _without_display_options(value: object) -> list[str]:
    pandas = sys.modules.get("pandas")
    if not pandas or not hasattr(pandas, "option_context"):
        return []
    with pandas.option_context(*(part for name, usual in _DISPLAY.items() for part in (f"display.{name}", usual))):
        return [text_of(value)]
