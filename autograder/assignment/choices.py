"""An entry of `files` that leaves the student a choice: `hello.c or hello.py`, `*.c or *.cpp`, or `*`."""

import functools
import posixpath
from collections.abc import Collection

from ..formats.notebooks import ENDING as NOTEBOOK

ANY = "*"


@functools.cache
def options(entry: str) -> list[str]:
    """The names that it allows. `*.c` stands for any name with that ending."""
    if entry == ANY:
        from .host import registry

        return [ANY + ending for ending in registry(None).languages if ending != NOTEBOOK]
    parts = [part.strip() for part in entry.split(" or ")]
    return parts if all(posixpath.splitext(part)[1] for part in parts) else [entry]


def is_choice(entry: str) -> bool:
    return entry.startswith(ANY) or len(options(entry)) > 1


def fits(name: str, option: str) -> bool:
    if option.startswith(ANY):
        return name.endswith(option[1:]) and "/" not in name and not name.startswith(".")
    return name == option


def picked(entries: list[str], files: Collection[str], provided: Collection[str] = ()) -> list[str]:
    """For each entry, the name that these files have for it. One that they lack stays as it is written."""

    def pick(entry: str) -> str:
        if not is_choice(entry):
            return entry
        own = [name for name in files if name not in provided and name not in entries]
        return next((name for option in options(entry) for name in own if fits(name, option)), entry)

    return list(map(pick, entries))


def described(entry: str) -> str:
    """As a message names it."""
    if entry.startswith(ANY):
        return f"source file ({', '.join(option.removeprefix(ANY) for option in options(entry))})"
    return entry


def check(entries: list[str]) -> None:
    """Raises ValueError for a `*` that cannot mean anything."""
    for position, entry in enumerate(entries):
        for option in options(entry) if entry != ANY else ["*.any"]:
            if ANY in option and (position or posixpath.splitext(option)[0] != ANY):
                raise ValueError(
                    f"`files` cannot have {entry}. Only its first entry may have any name, written as * or as *.c."
                    " A student's other files are used without being listed"
                )
