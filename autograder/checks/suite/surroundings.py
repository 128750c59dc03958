"""What a test changes around the student's code: patches, seeds and the environment. The student's process follows."""

import builtins
import functools
import os
import sys
import threading
import types
from collections.abc import Callable, Iterator
from typing import Any

from .protocol import ATTACHED, AUTOGRAD, THREADS
from .remote.handles import is_handle
from .remote.side import Side

_DOCTEST = "doctest would run the student's docstrings in the suite's process. Use an `example` test or `same_process`."
# Given a handle, these run in the student's process. Some would otherwise read or evaluate what the student chose.
_FORWARDED = {
    "dataclasses": ("fields", "asdict", "astuple", "replace"),
    "inspect": ("getsource", "getsourcelines", "findsource", "get_annotations"),
    "typing": ("get_type_hints",),
}
_ABSENT = object()


class Surroundings:
    def __init__(self, side: Side, seed: int, note: Callable[[str], None]) -> None:
        self.side, self.seed, self.note = side, seed, note
        self.argv = sys.argv
        self.got_tracked = False  # whether the student has given a tensor that requires a gradient
        self.serving = 0  # callbacks under way
        self._originals: dict[tuple[Any, str], object] = {}
        self._sent: dict[tuple[Any, str], object] = {}
        self._environment = self._current = dict(os.environ)
        self._raw = dict(vars(os.environ)["_data"])  # much quicker to compare than os.environ
        self.threads: set[object] = set()  # those of this test that have made a call
        for target, name in ((builtins, "input"), (builtins, "open"), (builtins, "print"), (sys, "argv")):
            self.watch(target, name, vars(target)[name])
        self.watch(sys, "stdin", sys.stdin)

    def watch(self, target: object, name: str, original: object) -> None:
        """Have the student's copy of a library's module or class follow this attribute."""
        if is_handle(target) or (target is sys and name in ("stdout", "stderr", "path", "modules")):
            return
        if isinstance(target, type | types.ModuleType) and self.side.place(target):
            self._originals.setdefault((target, name), original)

    def threaded(self) -> None:
        if len(self.threads) < 2:
            self.threads.add(threading.current_thread())
            if len(self.threads) == 2:
                self.note(THREADS)

    def changes(self) -> Iterator[tuple[object, ...]]:
        for key, original in self._originals.items():
            value = vars(key[0]).get(key[1], original)
            if type(value).__module__ == "_pytest.capture":
                value = original
            if value is not self._sent.get(key, original):
                self._sent[key] = value
                place = self.side.place(key[0]), key[1]
                yield ("unpatch", *place) if value is original else ("patch", *place, value)
        if vars(os.environ)["_data"] != self._raw:
            self._raw, before, self._current = dict(vars(os.environ)["_data"]), self._current, dict(os.environ)
            for name in (before.keys() | self._current.keys()) - {"PYTEST_CURRENT_TEST"}:
                if (text := self._current.get(name)) != before.get(name):
                    if text == self._environment.get(name) or text is None:  # the judge's own values stay here
                        yield "call", "os", "environ.pop", (name, None)
                    else:
                        yield "call", "os", "environ.__setitem__", (name, text)

    def adapters(self) -> dict[str, Callable[[Any], None]]:
        """What to do to each of these modules once it is imported."""
        return {
            **dict.fromkeys(_FORWARDED, self._forward),
            "random": lambda module: self._repeat(module, "seed"),
            "numpy.random": lambda module: self._seed(module, "seed"),
            "torch": self._follow_torch,
            "sys": lambda module: self._repeat(module, "setrecursionlimit"),
            "unittest.mock": self._follow_mock,
            "_pytest.monkeypatch": self._follow_monkeypatch,
            "doctest": self._refuse_doctest,
            "sqlite3": self._guard_sqlite,
        }

    def _forward(self, module: Any) -> None:
        def forwarding(name: str, function: Any) -> Any:
            @functools.wraps(function)
            def forward(target: object, /, *arguments: object, **options: object) -> object:
                if is_handle(target) or type(target).__module__.startswith(__package__):
                    return self.side.apply(module.__name__, name, target, *arguments, **options)
                return function(target, *arguments, **options)

            return forward

        for name in _FORWARDED[module.__name__]:
            setattr(module, name, forwarding(name, getattr(module, name)))

    def _seed(self, module: Any, name: str) -> None:
        getattr(module, name)(self.seed % 2**32)
        self._repeat(module, name)

    def _follow_torch(self, module: Any) -> None:
        def differentiating(*_: object, **__: object) -> None:
            if self.got_tracked:
                self.note(AUTOGRAD)

        self._seed(module, "manual_seed")
        _before(module.autograd, "backward", differentiating)
        _before(module.autograd, "grad", differentiating)

    def _repeat(self, module: Any, name: str) -> None:
        """Have each call of this function made in the student's process too."""

        def repeat(*arguments: object, **options: object) -> None:
            if module.__name__.partition(".")[0] in self.side.common:
                self.side.effects.append(("call", module.__name__, name, (*arguments, *options.values())))

        _before(module, name, repeat)

    def _follow_mock(self, module: Any) -> None:
        _before(module._patch, "get_original", lambda patch: self._patching(patch.getter(), patch.attribute))

    def _follow_monkeypatch(self, module: Any) -> None:
        def patching(
            _: object, target: object, name: Any = None, value: object = _ABSENT, raising: bool = True
        ) -> None:
            if isinstance(target, str):
                name, target = module.derive_importpath(target, raising)
            self._patching(target, name)

        _before(module.MonkeyPatch, "setattr", patching)

    def _patching(self, target: Any, name: str) -> None:
        if type(target) is types.ModuleType or (isinstance(target, type) and not is_handle(target)):
            self.watch(target, name, vars(target).get(name, _ABSENT))

    def _guard_sqlite(self, module: Any) -> None:
        """SQL can open files, and Python never hears of it."""
        original = module.connect

        def authorize(action: int, file: str | None, *_: object) -> Any:
            if action != module.SQLITE_ATTACH or not self.serving or file in ("", ":memory:"):
                return module.SQLITE_OK
            self.note(ATTACHED)
            return module.SQLITE_DENY

        @functools.wraps(original)
        def connect(*arguments: object, **options: object) -> object:
            connection = original(*arguments, **options)
            connection.set_authorizer(authorize)
            return connection

        module.connect = module.dbapi2.connect = sys.modules["_sqlite3"].connect = connect  # type: ignore[attr-defined]

    def _refuse_doctest(self, module: Any) -> None:
        def refuse(*_: object, **__: object) -> None:
            raise RuntimeError(_DOCTEST)

        _before(module.DocTestFinder, "find", refuse)


def _before(owner: object, name: str, first: Callable[..., object]) -> None:
    function = getattr(owner, name)

    @functools.wraps(function)
    def both(*arguments: object, **options: object) -> object:
        first(*arguments, **options)
        return function(*arguments, **options)

    setattr(owner, name, both)
