"""A folder of cloned repositories, each named `ASSIGNMENT-LOGIN`, as GitHub Classroom and its like make them."""

import os
import re
from collections.abc import Iterable

from ..submission.tree import Node, OnDisk


def logins(source: str, nodes: list[Node], assignments: Iterable[str]) -> dict[Node, str]:
    """The assignment's part is known from the source's name, from an assignment's, or from what all clones share."""
    folders = [node for node in nodes if node.is_folder]
    slugs = [source.removesuffix("-submissions")] if source.endswith("-submissions") else []
    slugs += sorted(assignments, key=len, reverse=True)
    clones = [node.name for node in folders if isinstance(node, OnDisk) and os.path.exists(f"{node.path}/.git")]
    if len(clones) > 1:
        slugs.append(os.path.commonprefix(clones).rpartition("-")[0])
    patterns = ["[-_ ]?".join(re.findall(r"[^\W_]+", slug)) for slug in slugs]
    named = re.compile(f"(?:{'|'.join(filter(None, patterns)) or '(?!)'})-(.+)", re.I | re.S)
    found = {node: match[1] for node in folders if (match := named.fullmatch(node.name))}
    return found if 2 * len(found) > len(folders) else {}
