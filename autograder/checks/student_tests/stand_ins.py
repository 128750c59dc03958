"""In the student's process: modules and objects that pass each use on to the target."""

import sys
import threading
from collections import deque
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

from ...sandbox.inside import child
from ...values import codec
from .inside import wire

UNSAID = "(the grader passes on an exception's type, and not its message)"

_names: dict[str, list[str]] = {}
_handles: dict[int, "Handle | Class"] = {}
_classes: dict["Class", int] = {}
_exceptions: dict[tuple[str, str], type[BaseException]] = {}
_lock = threading.Lock()


class Handle:
    """An object of the target's."""

    __slots__ = ("_number",)
    _number: int

    def __getattr__(self, name: str) -> Any:
        return _public(self, name)

    def __setattr__(self, name: str, value: object) -> None:
        _ask("set", self, name, value)

    def __instancecheck__(self, instance: object) -> bool:
        return isinstance(instance, Handle) and _ask("isinstance", self, instance)

    def __copy__(self) -> Any:
        return _ask("copy", self)

    def __deepcopy__(self, memo: object) -> Any:
        return _ask("deepcopy", self)

    def __enter__(self) -> Any:
        return _ask("enter", self)

    def __exit__(self, *_: object) -> None:
        _ask("exit", self)


class CallableHandle(Handle):
    __slots__ = ()

    def __call__(self, /, *arguments: object, **options: object) -> Any:
        return _ask("call", self, tuple(options), *arguments, *options.values())


class Class(type):
    """A public class of the target's. It is a class here too, so that `type(x) is Stack` holds."""

    def __getattr__(cls, name: str) -> Any:
        return _public(cls, name)

    def __setattr__(cls, name: str, value: object) -> None:
        _ask("set", cls, name, value)

    def __call__(cls, /, *arguments: object, **options: object) -> Any:
        return _ask("call", cls, tuple(options), *arguments, *options.values())

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Handle) and _ask("isinstance", cls, instance)

    def __subclasscheck__(cls, other: type) -> bool:
        return other in _classes and _ask("issubclass", cls, other)

    def __bool__(cls) -> bool:
        return True


def _public(subject: object, name: str) -> Any:
    if name.startswith("_") or name == "pytestmark":
        raise AttributeError(f"`{name}` is private: tests can use only public attributes")
    return _ask("get", subject, name)


def _special(action: str) -> Callable[..., Any]:
    def method(self: object, *arguments: object) -> Any:
        try:
            return _ask(action, self, *arguments)
        except NotPlain:
            if action in wire.COMPARISONS:  # with `pytest.approx`, say, which then has its own turn
                return NotImplemented
            raise

    return method


for _action in (*wire.OPERATIONS, *wire.REFLECTED, *wire.CONVERSIONS):
    setattr(Handle, f"__{_action}__", _special(_action))
for _action in ("len", "iter", "reversed", "getitem", "contains"):  # as an enum has
    setattr(Class, f"__{_action}__", _special(_action))


class NotPlain(TypeError):
    pass


def _fill(module: ModuleType) -> None:
    names = _names.get(module.__name__, [])

    def attribute(name: str) -> Any:
        if name not in names:
            raise AttributeError(f"the course's {module.__name__}.py has no public name `{name}`")
        return _ask("name", module.__name__, name)

    vars(module).update(__all__=names, __getattr__=attribute)


def install(names: dict[str, list[str]]) -> None:
    _names.update(names)
    wire.Importer(_names, _fill).install()


def _ask(action: str, *arguments: Any) -> Any:
    question = codec.dumps([action, *(wire.pack(argument, _own) for argument in arguments)])
    with _lock:
        child.channel.send(codec.dumps(["ask", question], raw=True))
        reply = codec.loads(child.channel.receive())
    ending, result, changed, printed = codec.loads(reply, build=True)
    sys.stdout.write(printed)
    for at, node in changed:
        _update(arguments[at], wire.unpack(node, _theirs))
    if ending == "raised":
        _raise(_exception(result))
    return arguments[result] if ending == "argument" else wire.unpack(result, _theirs)


def _raise(kind: type[BaseException]) -> NoReturn:
    error = kind.__new__(kind)
    error.args = (UNSAID,)
    raise error


def _update(argument: Any, new: Any) -> None:
    if isinstance(argument, dict | set):
        argument.clear()
        argument.update(new)
    elif isinstance(argument, deque):
        argument.clear()
        argument.extend(new)
    else:
        argument[:] = new


def _own(value: object) -> list[Any]:
    if isinstance(value, Handle):
        return ["object", value._number]
    if isinstance(value, Class) and value in _classes:
        return ["object", _classes[value]]
    what = "a class" if isinstance(value, type) else "a function" if callable(value) else f"a {type(value).__name__}"
    raise NotPlain(f"a test can pass only plain values and the solution's own objects, not {what}")


def _theirs(tag: str, *details: Any) -> Any:
    if tag == "exception":
        return _exception(*details)
    number = details[0]
    if number not in _handles:
        _handles[number] = _class(*details) if tag == "class" else _object(*details)
    return _handles[number]


def _class(number: int, module: str, name: str, makes_callables: bool) -> Class:
    made = Class(name, (CallableHandle if makes_callables else Handle,), {"__module__": module, "__slots__": ()})
    _classes[made] = number
    return made


def _object(number: int, is_callable: bool, public_class: list[Any] | None) -> Handle:
    kind = _theirs(*public_class) if public_class else CallableHandle if is_callable else Handle
    made: Handle = object.__new__(kind)
    object.__setattr__(made, "_number", number)
    return made


def _exception(lineage: list[list[str]]) -> type[BaseException]:
    """The class itself if it is a library's, and else one of its name that derives from the next."""
    module, name = lineage[0]
    if (module, name) not in _exceptions:
        known = None if module in _names else getattr(_library(module), name, None)
        _exceptions[module, name] = known or type(name, _bases(lineage[1:]), {"__module__": module})
    return _exceptions[module, name]


def _bases(lineage: list[list[str]]) -> tuple[type, ...]:
    bases: list[type] = []
    for at in range(len(lineage)):
        kind = _exception(lineage[at:])
        if not any(issubclass(base, kind) for base in bases):
            bases.append(kind)
    return tuple(bases)


def _library(name: str) -> ModuleType | None:
    try:
        return import_module(name)
    except ImportError:
        return None
