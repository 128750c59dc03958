"""A submission whose required file lies in a folder such as `src/`, with other things beside that.

Its files are named from that folder. Those outside it have names such as `(beside src)/data/words.txt`.
"""

import re
from collections.abc import Mapping

_BESIDE = re.compile(r"\(beside ([^/]+)\)/(.+)", re.S)


def beside(folder: str, name: str) -> str:
    return f"(beside {folder.replace('/', ' > ')})/{name}"


def laid_out(files: Mapping[str, bytes]) -> tuple[str, Mapping[str, bytes]]:
    """The folder that the student's code starts in, or "" for the top, and the files as they were submitted."""
    matches = {name: match for name in files if (match := _BESIDE.fullmatch(name))}
    folders = {match[1] for match in matches.values()}
    if len(folders) != 1:
        return "", files
    folder = folders.pop().replace(" > ", "/")
    if {"", ".", ".."} & set(folder.split("/")):  # a student could have given a folder such a name
        return "", files
    outside = {match[2]: files[name] for name, match in matches.items() if not match[2].startswith(f"{folder}/")}
    return folder, outside | {f"{folder}/{name}": data for name, data in files.items() if name not in matches}
