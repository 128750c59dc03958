"""Stops a test from passing on an `__eq__` that says yes without looking."""

import sys
from types import FunctionType, ModuleType
from typing import Any

_NO_STATE = {"isinstance", "type", "__class__", "NotImplemented"}
_LOOKS = ("BINARY", "CONTAINS", "FORMAT", "GET_ITER", "UNPACK")


def guard(module: ModuleType, test_names: object) -> None:
    for kind in list(vars(module).values()):
        if issubclass(type(kind), type) and kind.__module__ == module.__name__ and _is_blind(kind):
            _guard(kind, test_names)


def _is_blind(kind: type) -> bool:
    method = vars(kind).get("__eq__")
    if type(method) is not FunctionType or method.__closure__:
        return False
    if not set(method.__code__.co_names) <= _NO_STATE | {kind.__name__}:
        return False
    import dis

    return not any(step.opname.startswith(_LOOKS) for step in dis.get_instructions(method))


def _guard(kind: Any, test_names: object) -> None:
    method = kind.__eq__

    def equal(self: object, other: object) -> object:
        answer = method(self, other)
        asked_by_test = sys._getframe(1).f_globals is test_names
        if answer is True and asked_by_test and getattr(self, "__dict__", {}) != getattr(other, "__dict__", {}):
            raise AssertionError(f"{kind.__name__}.__eq__ calls different objects equal, without looking at them")
        return answer

    kind.__eq__ = equal
