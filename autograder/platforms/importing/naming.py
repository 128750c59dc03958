"""Which files some code uses, as far as reading it can tell."""

import posixpath
import re
from collections.abc import Collection, Iterable

from .packages import imported

_STRING_OR_COMMENT = re.compile(r""""([^"\n]{0,300})"|'([^'\n]{0,300})'|^[ \t]*[%!](.*)|#.*""", re.M)
_WRITER = r"""\.(?:savefig|savez?|savetxt|to_[a-z]+)\(\s*{0}\s*[,)]|open\(\s*{0}\s*,\s*(?:mode *= *)?["'][wx]"""


def is_within(name: str, places: Iterable[str]) -> bool:
    """Whether it is one of these, or lies in one."""
    return any(f"{name}/".startswith(f"{posixpath.normpath(place)}/") for place in places)


def mentions(text: str, name: str) -> bool:
    return name in text and bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-])", text))


def named_by(code: str, names: Collection[str], whole_folders: bool) -> set[str]:
    """With `whole_folders`, code that names a folder and no file in it uses all that the folder holds."""
    paths = _paths(code)
    modules = imported([code])
    packages = {name.partition("/")[0] for name in names if name.endswith(".py")} & modules
    folders = {re.split(r"/?[*{%]", path)[0] for path in paths} if whole_folders else set()
    found = set()
    for name in names:
        parts = name.split("/")
        stem, ending = posixpath.splitext(parts[-1])
        is_imported = (name == f"{stem}.py" and stem in modules) or (len(parts) > 1 and parts[0] in packages)
        in_pieces = len(parts) > 1 and parts[-1] in paths and parts[0] in {path.partition("/")[0] for path in paths}
        by_stem = ending != ".py" and stem in paths and any(path.endswith(ending) and "{" in path for path in paths)
        in_folder = any("/".join(parts[:end]) in folders for end in range(1, len(parts))) and ending != ".py"
        if is_imported or ((name in paths or in_pieces or by_stem or in_folder) and not is_written(code, name)):
            found.add(name)
    return found


def _paths(code: str) -> set[str]:
    """Its strings and the words of its shell lines, as paths. Comments do not count."""
    paths = set()
    for double, single, command in _STRING_OR_COMMENT.findall(code):
        for text in filter(None, [double, single, *command.split()]):
            path = text.rpartition(":///")[2].replace("\\", "/")  # as in sqlite:///data/a.db
            paths.add(posixpath.normpath(path or "."))
    return paths


def is_written(code: str, name: str) -> bool:
    """Whether it is left from a run, so that providing it would do a student's work."""
    quoted = rf"""["'](?:\./)?{re.escape(name)}["']"""
    spellings = [quoted, *re.findall(rf"(\w+) *= *{quoted}", code)]
    writes = [found.start() for spelling in spellings for found in re.finditer(_WRITER.format(spelling), code)]
    reads = re.search(rf"(?:read\w*|load\w*)\(\s*(?:{'|'.join(spellings)})", code)
    return bool(writes) and not (reads and reads.start() < min(writes))
