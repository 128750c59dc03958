"""What the student's own `==` makes of objects that the test did not compare."""

from typing import Any

_KEPT = 4  # of a class's first objects, and as many of its latest

_samples: dict[type, list[object]] = {}


def remember(value: object) -> None:
    kind = type(value)
    if kind.__eq__ is not object.__eq__ and not hasattr(kind, "__del__"):
        samples = _samples.setdefault(kind, [])
        samples.append(value)
        del samples[_KEPT:-_KEPT]


def tells_apart(value: Any) -> bool | None:
    """Whether it differs from some other object of its class that the suite was given. None if none were kept."""
    if type(value) not in _samples:
        return None
    try:
        return not all(value == other for other in _samples[type(value)])
    except Exception:
        return True


def agrees(name: str, value: Any) -> bool:
    """Whether it claims to equal, or to contain, an object that it has never seen."""
    try:
        return getattr(value, name)(object()) not in (False, None, NotImplemented)
    except Exception:
        return False
