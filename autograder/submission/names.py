"""The names that a wanted file may arrive under."""

import re
from collections.abc import Iterable

# What browsers, file managers and learning platforms add to the name of a second copy.
COPY = re.compile(r"([ +_]?\(\d+\)|-\d+|-[0-9a-f]{8}-[0-9a-f-]{27}| \d+|( -)? copy){1,5}(?=\.\w+$)")
NOT_THE_WORK = re.compile(r"(selfcheck|setup|conftest|__init__|test_.*|.*_tests?)\.py")


def copies(files: Iterable[str], wanted: str) -> dict[str, list[str]]:
    """The files that could be the wanted one, by the folder that would then be the submission's top."""
    found: dict[str, list[str]] = {}
    ending = f"/{wanted.lower()}"
    for name in files:
        for spelling in (f"/{name.lower()}", COPY.sub("", f"/{name.lower()}")):
            if spelling.endswith(ending):
                top = "".join(f"{part}/" for part in name.split("/")[: -ending.count("/")])
                found.setdefault(top, []).append(name)
                break
    return {top: [top + wanted] if top + wanted in names else names for top, names in found.items()}
