"""The installed packages that an assignment allows, and the modules that a server should load ahead."""

import functools
import os
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

_SLOW_PARTS = {"numpy": "numpy.random", "matplotlib": "matplotlib.pyplot", "plotly": "plotly.express"}
# What a package's everyday use needs, though it does not say so. Each is allowed with it, if it is installed.
_COMPANIONS = {
    "networkx": ("numpy", "scipy"),
    "pandas": ("jinja2", "matplotlib", "openpyxl", "scipy", "tabulate"),
    "seaborn": ("scipy",),
    "torch": ("numpy",),
}
# Loaded all together or not at all, so that a class needs few kinds of server.
_COMMON = (
    *("copy", "csv", "dataclasses", "datetime", "decimal", "fractions"),
    *("heapq", "inspect", "pathlib", "pprint", "statistics", "string"),
)
_IMPORTS_COMMON = re.compile(rb"(?m)^[ \t]{0,40}(?:import|from) [^\n]{0,200}?\b(?:%s)\b" % "|".join(_COMMON).encode())


class Installed(NamedTuple):
    places: dict[str, str]  # the folder that holds each top-level name
    paths: list[str]
    versions: dict[str, str]


@functools.cache
def installed(packages: tuple[str, ...]) -> Installed:
    """The allowed packages that are installed, with all that they require."""
    found = Installed({}, [], {})
    if not packages:
        return found
    from importlib import metadata

    from packaging.utils import canonicalize_name

    waiting = [provider for name in packages for provider in _providers(name)]
    while waiting:
        name = canonicalize_name(waiting.pop())
        distribution = next(iter(metadata.distributions(name=name)), None)
        if name in found.versions or not distribution:
            continue
        found.versions[name] = distribution.version
        root = str(distribution.locate_file(""))
        listing = distribution.read_text("RECORD") or distribution.read_text("top_level.txt") or name.replace("-", "_")
        for top in sorted(set(re.findall(r"^[\w][^/,\n]*", listing, re.M)) - {"__pycache__"}):
            found.paths.append(os.path.join(root, top))
            found.places[top.partition(".")[0]] = root
        waiting += [*_required(distribution.requires or []), *_COMPANIONS.get(name, ())]
    return found


def _providers(module: str) -> list[str]:
    from importlib import metadata, util

    if any(metadata.distributions(name=module)):
        return [module]
    return metadata.packages_distributions().get(module, []) if util.find_spec(module) else []


def _required(lines: list[str]) -> Iterator[str]:
    """The names of the requirements that hold on this machine, without any extra."""
    from packaging.requirements import Requirement

    for requirement in map(Requirement, lines):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            yield requirement.name


def companions(packages: tuple[str, ...]) -> set[str]:
    """Those that are installed here."""
    versions = installed(packages).versions
    return {companion for name in versions for companion in _COMPANIONS.get(name, ()) if companion in versions}


def preloads(packages: tuple[str, ...], files: Mapping[str, bytes]) -> tuple[str, ...]:
    """What a server should load for this submission, so that it need not. Each module slows every fork."""
    sources = [data for name, data in files.items() if name.endswith(".py")]
    named = {name for name in packages if any(name.encode() in source for source in sources)}
    if named and "numpy" in installed(packages).places:
        named.add("numpy")
    common = _COMMON if named or any(map(_IMPORTS_COMMON.search, sources)) else ()
    return (*common, *(_SLOW_PARTS.get(name, name) for name in sorted(named)))
