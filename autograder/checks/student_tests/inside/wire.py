"""Plain values cross as copies. Any other object stays where it is, and a number stands for it."""

import sys
from collections import Counter, OrderedDict, deque
from collections.abc import Callable, Collection
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from ....values import table
from ....values.base import MAX_DEPTH, package_of

_SCALARS = (type(None), bool, int, float, str, bytes, bytearray)
_SEQUENCES: dict[str, Any] = {kind.__name__: kind for kind in (list, tuple, set, frozenset, deque)}
_MAPPINGS: dict[str, Any] = {kind.__name__: kind for kind in (dict, Counter, OrderedDict)}
_VIEWS = tuple(map(type, ({}.keys(), {}.values(), {}.items())))

_ARITHMETIC = ("add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor")
COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
OPERATIONS = (*COMPARISONS, *_ARITHMETIC, "neg", "pos", "abs", "invert", "getitem", "setitem", "delitem", "contains")
REFLECTED = tuple(f"r{name}" for name in _ARITHMETIC)
CONVERSIONS = ("len", "iter", "next", "reversed", "bool", "int", "float", "round", "str", "repr", "format", "hash")


def pack(value: Any, other: Callable[[object], list[Any]], depth: int = 0) -> Any:
    """`other` gives the tag and the details for an object that is not plain."""
    kind = type(value)
    if kind in _SCALARS:
        return value
    if depth > MAX_DEPTH // 3:
        raise ValueError("a value is nested too deeply, or contains itself")
    if package_of(kind) in ("builtins", "collections"):
        if isinstance(value, dict):
            tag = kind.__name__ if kind in _MAPPINGS.values() else "dict"
            return [tag, *(pack(part, other, depth + 1) for pair in value.items() for part in pair)]
        if kind in _VIEWS or kind in _SEQUENCES.values():
            return ["list" if kind in _VIEWS else kind.__name__, *(pack(item, other, depth + 1) for item in value)]
    return ["value", value] if table.type_of(kind) else other(value)


def unpack(node: Any, other: Callable[..., object]) -> Any:
    if type(node) is not list:
        return node
    tag, *rest = node
    if tag == "value":
        return rest[0]
    if tag in _MAPPINGS:
        items = [unpack(item, other) for item in rest]
        return _MAPPINGS[tag](dict(zip(items[::2], items[1::2], strict=True)))
    if tag in _SEQUENCES:
        return _SEQUENCES[tag](unpack(item, other) for item in rest)
    return other(tag, *rest)


def can_change(value: object) -> bool:
    return type(value) in (list, set, deque, bytearray, *_MAPPINGS.values()) or type(value).__name__ == "ndarray"


class Importer:
    """Gives these modules, and the packages that hold them, without any file. `fill` makes each one's contents."""

    def __init__(self, names: Collection[str], fill: Callable[[ModuleType], object]) -> None:
        self.names, self.exec_module = names, fill

    def install(self) -> None:
        for name in self.names:
            sys.modules.pop(name, None)
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        is_package = any(other.startswith(f"{name}.") for other in self.names)
        loader: Any = self
        return ModuleSpec(name, loader, is_package=is_package) if is_package or name in self.names else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None
