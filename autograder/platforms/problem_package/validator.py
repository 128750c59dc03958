"""The default validator's flags, as keys of `program`."""

import math
from typing import Any

from ...errors import UsageError

_GAPS = {
    "float_tolerance": ("relative", "absolute"),
    "float_relative_tolerance": ("relative",),
    "float_absolute_tolerance": ("absolute",),
}


def keys_for(flags: list[str], where: str) -> dict[str, Any]:
    keys: dict[str, Any] = {"compare": "tokens", "ignore_case": True}
    rest = iter(flags)
    for flag in rest:
        if flag == "case_sensitive":
            keys.pop("ignore_case", None)
        elif flag == "space_change_sensitive":
            keys["compare"] = "tokens_and_spaces"
        elif flag in _GAPS:
            gap = number(next(rest, ""), f"{flag}, for {where},")
            keys["tolerance"] = keys.get("tolerance", {}) | dict.fromkeys(_GAPS[flag], gap)
        else:
            raise UsageError(f"The default validator has no flag '{flag}', which the package gives for {where}.")
    return keys


def number(text: object, what: str) -> float:
    try:
        if 0 <= (value := float(str(text))) < math.inf:
            return value
    except ValueError:
        pass
    raise UsageError(f"{what} must be a number of 0 or more, not '{text}'.")
