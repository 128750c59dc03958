"""Tests that have to fail. A `same_process` suite gets a copy, which shows up a submission that disarms assertions."""

import unittest

import pytest


def _fails(case: unittest.TestCase) -> None:
    """Returns only if some assertion has let a falsehood pass."""
    for name in ("Equal", "AlmostEqual", "Is", "Greater", "GreaterEqual"):
        try:
            getattr(case, f"assert{name}")(1, 2)
        except AssertionError:
            continue
        return
    try:
        case.assertTrue(False)
    except AssertionError:
        assert pytest.approx(1) == 2


def test_one() -> None:
    _fails(unittest.TestCase())


def test_two() -> None:
    _fails(unittest.TestCase())


class Tests(unittest.TestCase):
    def test_one(self) -> None:
        _fails(self)

    def test_two(self) -> None:
        _fails(self)
