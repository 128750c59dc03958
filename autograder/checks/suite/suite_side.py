"""The suite's end of the conversation: what it will believe of the student's objects."""

import builtins
import linecache
import logging
import numbers
import operator
import pickle
import re
import sys
import threading
import types
import warnings
from collections.abc import Iterable
from typing import Any, NoReturn, cast

from ...sandbox.inside.child import home
from ...values.text import cut, text_of
from . import audit, callbacks, programs
from .files import SuiteFolder
from .protocol import COMPARED, Link, Plan
from .remote import handles, whole
from .remote.codec import IMMUTABLE, SCALARS, is_plain_type, primitive
from .remote.folder import Content
from .remote.handles import COMPARISONS, PROTOCOL, is_handle
from .remote.side import Side
from .surroundings import Surroundings

# The student gets a copy of these modules' objects, and of the allowed packages': `DataFrame.eval` must not run here.
_COPIED = {"re", "uuid", "datetime", "zoneinfo", "array", "ipaddress", "operator", "pandas", "numpy"}
_DISTANCE = re.compile(r"\b(abs|fabs|round)\(.*-")
_NOT_MEMBERS = {"__classcell__", "__dict__", "__weakref__", "__classdictcell__", "__orig_bases__"}


class SuiteSide(Side):
    reads_ahead = True
    folder: SuiteFolder

    def __init__(self, plan: Plan, link: Link) -> None:
        super().__init__(1, plan.packages, plan.provided, SuiteFolder(home, plan, link.note))
        self.link, self.own, self.note = link, plan.own, link.note
        self.common -= set(plan.own)
        self.copied = {*_COPIED, *plan.packages} - set(plan.own)
        self.surroundings = Surroundings(self, plan.seed, self.note)
        self.granted: set[int] = set()  # the numbers of what the test passed, and the student may call back
        self.accounts: dict[int, object] = {}  # by id(): where the student's code raised each exception
        self.equality: dict[str, bool] = {}  # as in a Ran, for the running test
        self._discerning: set[str] = set()
        audit.install(self.folder)
        programs.install()

    def exchange(self, data: bytes) -> bytes:
        return self.link.ask(data)

    def give_up(self, error: BaseException, sending: bool) -> NoReturn:
        reason = cut(f"{type(error).__name__}: {text_of(error, str)}", 2000)
        self.link.end("end", "unsendable" if sending else "unreadable", reason)

    def raised(self, error: BaseException, account: object) -> BaseException:
        if self.numbers.get(id(error), 0) % 2 == 0:
            self.accounts[id(error)] = account
        return error

    def module_name(self, name: str) -> str:
        """pickle would import a class's module."""
        return name if name in sys.modules or name.partition(".")[0] in self.own else "submission"

    def gather(self) -> Iterable[tuple[str, Content]]:
        self.effects += self.folder.moves()
        self.effects += self.surroundings.changes()
        if sys.argv is not self.surroundings.argv:
            self.folder.name([sys.argv])
        return self.folder.outgoing()

    def accept(self, name: str, content: Content) -> None:
        self.folder.accept(name, content)

    def affect(self, effect: str, *details: Any) -> None:
        match effect, details:
            case "print", (1 | 2 as stream, bytes(data)):
                (sys.stdout if stream == 1 else sys.stderr).write(data.decode(errors="replace"))
            case "warn", (type() as kind, str(text)) if issubclass(kind, Warning):
                warnings.warn(kind(text), stacklevel=1)
            case "log", (str(name), int(level), str(text)):
                logging.getLogger(name).log(level, "%s", text)

    def members(self, kind: type) -> Iterable[str]:
        return PROTOCOL.intersection(vars(kind))

    def error_parts(self, error: BaseException) -> tuple[object, ...]:
        # A callback's failed assertion holds the answer. The exception is whole again when it comes back.
        secret = isinstance(error, AssertionError) or type(error).__module__.startswith("_pytest")
        if secret or type(error).__name__ == "Failed":
            return (), ()
        return error.args, (("filename", error.filename),) if getattr(error, "filename", None) else ()  # type: ignore[attr-defined]

    def encode_object(self, value: Any) -> Any:
        kind = type(value)
        if place := self.place(value):
            return ["named", self.export(value), *place]
        if kind.__module__.partition(".")[0] in self.copied and not isinstance(value, BaseException):
            return ["pickled", ["plain", pickle.dumps(value)]]
        if kind in (types.FrameType, types.TracebackType, types.CodeType):
            return None
        node = super().encode_object(value)
        if node[0] in ("object", "error", "mirror", "known"):
            self.granted.add(node[1])
        return node

    def encode(self, value: Any) -> Any:
        if issubclass(type(value), types.ModuleType) and type(value).__module__.startswith(__package__):
            value = value.__handle__
        return super().encode(value)

    def decode_all(self, nodes: list[Any]) -> list[Any]:
        values = super().decode_all(nodes)
        self.folder.private.hear(values)
        return values

    def decode(self, node: Any) -> Any:
        value = super().decode(node)
        if type(node) is list and node[0] in ("plain", "array", "whole"):
            self.folder.private.hear_inside(value)
        return value

    def fill(self, number: int, items: list[Any]) -> None:
        super().fill(number, items)
        if type(container := self.shared.containers[number]) not in (list, dict, set):
            self.folder.private.hear_inside(container)

    def build(self, tag: str, fields: list[Any]) -> Any:
        if tag == "path":
            self.folder.private.hear([f"{fields[0]}/"])
        value = super().build(tag, fields)
        if tag == "whole" and whole.is_tensor(value) and value.requires_grad:
            self.surroundings.got_tracked = True
        return value

    def find(self, number: int) -> Any:
        found = super().find(number)
        if type(found) in (type, type(numbers.Number)) and number not in self.granted and id(found) not in self.numbers:
            # Only the class of something that was passed: an open file does not lend the power to open files.
            return object if self.is_common(found) and not issubclass(found, BaseException) else found
        return found

    def perform(self, action: str, *arguments: Any) -> object:
        if action == "apply" and arguments[:2] in (("copy", "copy"), ("copy", "deepcopy"), ("builtins", "dir")):
            action, arguments = arguments[1], arguments[2]
        target = arguments[2 if action == "special" else 0]
        number = self.numbers.get(id(target)) or self.described.get(id(target))
        if number not in self.granted:
            raise TypeError("this cannot be done to an object that the tests passed")
        self.surroundings.serving += 1
        try:
            result = callbacks.perform(action, arguments, self.note)
        finally:
            self.surroundings.serving -= 1
        if type(result) is str and (target is builtins.input or _reads_stdin(target)):
            self.folder.name([result.strip()])  # what the test has typed
        return result

    def special(self, owner: object, name: str, target: Any, arguments: Any, options: dict[str, object]) -> Any:
        if threading.current_thread() is not threading.main_thread():
            self.surroundings.threaded()
        if name in COMPARISONS and not is_handle(arguments[0]):
            return self._compare(name, target, arguments[0])
        if name in ("__sub__", "__rsub__") and not is_handle(arguments[0]) and _measures(sys._getframe(2)):
            if not (plain := self._as_plain(target, arguments[0])):
                self.note(COMPARED)
                return NotImplemented
            return plain[0] - arguments[0] if name == "__sub__" else arguments[0] - plain[0]
        if name in ("__eq__", "__ne__", "__contains__"):
            self._probe("__contains__" if name == "__contains__" else "__eq__", target)
        self.folder.name([*arguments, *options.values()])
        result = super().special(owner, name, target, arguments, options)
        if type(result) is str and result in (".", ".."):
            self.folder.private.hear([f"{result}/"])
        if name in ("__eq__", "__ne__") and result is not NotImplemented:
            self._compared(target)
        return result

    def _compared(self, target: object) -> None:
        """An `==` that says yes to all of its class passes `Vec(1) + Vec(2) == Vec(3)` with no sum worked out."""
        name = type(target).__name__[:200]
        verdict = name in self._discerning or self.ask("tells apart", target)
        if verdict is True:
            self._discerning.add(name)
        if verdict is not None:
            self.equality[name] = verdict is True

    def _probe(self, name: str, target: object) -> None:
        if self.ask("agrees", name, target):
            claim = "equals" if name == "__eq__" else "contains"
            raise AssertionError(f"This {type(target).__name__} says that it {claim} anything at all.")

    def _as_plain(self, target: object, like: object) -> tuple[Any, ...]:
        """The student's object as a plain value. Its process learns the type of `like`, and no more."""
        if base := primitive(type(target)):
            return (IMMUTABLE[base](target) if base in IMMUTABLE else base(base.copy(target)),)
        if view := re.fullmatch("o?dict_(keys|items)", type(target).__name__):
            contents = list(cast(Iterable[Any], target))
            return (dict.fromkeys(contents).keys() if view[1] == "keys" else dict(contents).items(),)
        kind = primitive(type(like)) or type(like)
        kinds = (int, float, complex) if isinstance(like, numbers.Number) else (kind,)
        found = self.ask("as plain", target, *kinds) if like is not None and is_plain_type(kinds[0]) else ()
        return found if type(found) is tuple and found and not is_handle(found[0]) else ()

    def _compare(self, name: str, target: object, other: Any) -> Any:
        """A handle against what the test holds. That is never sent, and the student's word is never taken."""
        orders = name not in ("__eq__", "__ne__")
        plain = self._as_plain(target, other)
        if plain and not (orders and type(plain[0]) is str and not issubclass(type(target), str)):
            return getattr(operator, name)(plain[0], other)
        if other is not None and (type(other) in SCALARS or is_plain_type(type(other))):
            self.note(COMPARED)
        return NotImplemented

    def subclass(self, name: str, bases: tuple[type, ...], namespace: dict[str, Any], options: Any) -> Any:
        """A test's subclass of a student's class lives with the student. Its methods are callbacks."""
        mixins = [kind for base in bases if not is_handle(base) and not self.is_common(base) for kind in base.__mro__]
        if any(kind.__module__ == "unittest.case" for kind in mixins):
            self.note(callbacks.INHERITED)
            raise TypeError(callbacks.INHERITED)
        merged = {key: value for kind in mixins[-2::-1] if kind is not object for key, value in vars(kind).items()}
        members = tuple(_member(*item) for item in (merged | namespace).items() if item[0] not in _NOT_MEMBERS)
        theirs = tuple(base for base in bases if base not in mixins)
        made = self.ask("subclass", name, theirs, members, tuple(options.items()))
        if not isinstance(made, handles.Mirror):
            raise TypeError(f"{name} could not be derived from your class")
        if "__classcell__" in namespace:
            namespace["__classcell__"].cell_contents = made
        return made


def _reads_stdin(target: object) -> bool:
    return isinstance(target, types.BuiltinMethodType) and target.__self__ is sys.stdin


def _measures(caller: types.FrameType) -> bool:
    """Whether a subtraction is a way to compare, as in `assertAlmostEqual` and `abs(result - 0.3) < 1e-9`."""
    library = caller.f_globals.get("__name__", "").partition(".")[0] in ("unittest", "_pytest", "numpy")
    return library or bool(_DISTANCE.search(linecache.getline(caller.f_code.co_filename, caller.f_lineno)))


def _member(name: str, value: Any) -> tuple[str, str, object]:
    kind = type(value)
    if kind is property:
        return name, "property", (value.fget, value.fset, value.fdel)
    if kind in (classmethod, staticmethod):
        return name, kind.__name__, (value.__func__,)
    return (name, "function", (value,)) if kind is types.FunctionType else (name, "", value)
