"""Which of an upload's files a student chose, where an entry of `files` leaves a choice."""

import posixpath
import re
from collections.abc import Iterable

from ..assignment.choices import ANY, options
from ..formats.files import Files
from .names import COPY, NOT_THE_WORK, copies


def candidates(entry: str, files: Files, given: Iterable[str], starter: Files, asked: Iterable[str]) -> dict[str, str]:
    """Each file that could be meant, and the name that it would be graded under.

    `given` and `asked` name the files that are provided, and that are asked for by name.
    """
    allowed = options(entry)
    found = {name: option for option in allowed for names in copies(files, option).values() for name in names}
    work = _edited(found, files, starter)
    if work:
        return work
    taken = {posixpath.basename(name).lower() for name in (*given, *asked)}
    others = {}
    for name in files:
        base = posixpath.basename(name)
        option = _by_ending(base.removesuffix(".txt"), allowed)
        if option and name not in found and not base.startswith(".") and COPY.sub("", base.lower()) not in taken:
            others[name] = _named(base.removesuffix(".txt"), option)
    likely = {name: as_ for name, as_ in others.items() if not NOT_THE_WORK.fullmatch(posixpath.basename(name).lower())}
    return _edited(likely, files, starter) or found or likely or (others if entry.startswith(ANY) else {})


def _edited(found: dict[str, str], files: Files, starter: Files) -> dict[str, str]:
    """A handout may have a starter in each language, of which the student changes one."""
    untouched = {tuple(data.split()) for data in starter.values()}
    sizes = 2 * max(map(len, starter.values()), default=0)
    return {n: as_ for n, as_ in found.items() if len(files[n]) > sizes or tuple(files[n].split()) not in untouched}


def _by_ending(name: str, allowed: list[str]) -> str | None:
    ending = posixpath.splitext(name)[1]
    by_ending = {posixpath.splitext(option)[1]: option for option in reversed(allowed)}
    return by_ending.get(ending) or by_ending.get(ending.lower())


def _named(base: str, option: str) -> str:
    if not option.startswith(ANY):
        return option
    return re.sub(r"^\W|[^\w .+()-]", "_", posixpath.splitext(base)[0])[:60] + option[1:]
