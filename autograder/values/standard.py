"""The standard library's types, apart from those that the codec has a form of its own for."""

from functools import partial
from typing import Any

from .base import BadValue, Opaque, ValueType, require


def _opaque(kind: str, text: str) -> Opaque:
    require(str, kind, text)
    return Opaque(kind, text)


def _complex(real: float, imaginary: float) -> complex:
    require(float, real, imaginary)
    return complex(real, imaginary)


def _bounds(value: range | slice) -> list[object]:
    return [value.start, value.stop, value.step]


def _decimal(text: str) -> object:
    import decimal

    require(str, text)
    return decimal.Decimal(text)


def _fraction(top: int, bottom: int) -> object:
    import fractions

    require(int, top, bottom)
    if min(top.bit_length(), bottom.bit_length()) > 50_000:  # reducing takes quadratic time
        raise BadValue("a fraction in it has more than 15,000 digits")
    return fractions.Fraction(top, bottom)


def _timedelta(days: int, seconds: int, microseconds: int) -> object:
    import datetime

    require(int, days, seconds, microseconds)
    return datetime.timedelta(days, seconds, microseconds)


def _moment_parts(value: Any) -> list[object]:
    zone = getattr(value, "tzinfo", None)
    return [value.isoformat(), getattr(value, "fold", 0), getattr(zone, "key", None)]


def _moment(kind: str, text: str, fold: int, zone: str | None) -> object:
    import datetime

    moment = getattr(datetime, kind).fromisoformat(text)
    if zone:
        import zoneinfo

        moment = moment.replace(tzinfo=zoneinfo.ZoneInfo(zone))
    return moment.replace(fold=1) if fold else moment


OPAQUE = ValueType("opaque", ("autograder.Opaque",), lambda value: [value.kind, value.text], _opaque)
STANDARD = [
    ValueType("complex", ("builtins.complex",), lambda value: [value.real, value.imag], _complex),
    ValueType("range", ("builtins.range",), _bounds, range),
    ValueType("slice", ("builtins.slice",), _bounds, slice),
    ValueType("decimal", ("decimal.Decimal",), lambda value: [str(value)], _decimal),
    ValueType("fraction", ("fractions.Fraction",), lambda value: [value.numerator, value.denominator], _fraction),
    ValueType(
        "timedelta", ("datetime.timedelta",), lambda span: [span.days, span.seconds, span.microseconds], _timedelta
    ),
    ValueType("date", ("datetime.date",), _moment_parts, partial(_moment, "date")),
    ValueType("time", ("datetime.time",), _moment_parts, partial(_moment, "time")),
    ValueType("datetime", ("datetime.datetime",), _moment_parts, partial(_moment, "datetime")),
]
