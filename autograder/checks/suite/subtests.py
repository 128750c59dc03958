"""Which case of a test failed. pytest says so only from version 9, and only once the failure has been reported."""

import contextlib
import unittest
from collections.abc import Iterator
from typing import Any

import pytest

from ...values.text import cut, text_of

_failed: list[tuple[BaseException, str]] = []  # the innermost case first
_open: list[tuple[tuple[object, ...], dict[str, object]]] = []  # the message and parameters of each running subtest


def install() -> None:
    _follow(unittest.TestCase, "subTest")
    if fixture := getattr(pytest, "Subtests", None):
        _follow(fixture, "test")


def case_of(error: BaseException) -> str:
    """The message and parameters of the subtests that it was raised in."""
    return next((cut(case, 600) for raised, case in _failed if raised is error), "")


def forget() -> None:
    _failed.clear()


def _follow(owner: type, name: str) -> None:
    original = getattr(owner, name)

    @contextlib.contextmanager
    def subtest(self: object, /, *message: object, **parameters: Any) -> Iterator[object]:
        with original(self, *message, **parameters) as entered:
            _open.append((message, parameters))
            try:
                yield entered
            except BaseException as error:
                _failed.append((error, ", ".join(_labels())))
                raise
            finally:
                _open.pop()

    setattr(owner, name, subtest)


def _labels() -> Iterator[str]:
    for message, parameters in _open:
        yield from (text_of(part, str) for part in message)
        yield from (f"{name}={text_of(value)}" for name, value in parameters.items())
