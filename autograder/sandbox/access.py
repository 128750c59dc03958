"""What a child is given: its command line, its environment, its packages and the paths it may read."""

import functools
import glob
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from .inside.child import CORES

_SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib"),
    *("/usr/share/zoneinfo", "/usr/share/fonts", "/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types"),
    *("/dev/urandom", "/dev/random", "/dev/zero", "/proc/cpuinfo", "/sys/devices/system/cpu"),
)
_PRELOAD = {"numpy": "numpy.random", "matplotlib": "matplotlib.pyplot"}  # the parts that are slow to load
# Loaded all together or not at all, so that a class needs few kinds of server.
_COMMON = (
    "copy",
    "csv",
    "dataclasses",
    "datetime",
    "decimal",
    "fractions",
    "heapq",
    "inspect",
    "pathlib",
    "pprint",
    "statistics",
    "string",
)
_IMPORTS_COMMON = re.compile(rb"(?m)^[ \t]{0,40}(?:import|from) [^\n]{0,200}?\b(?:%s)\b" % "|".join(_COMMON).encode())
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
# The only settings that are passed on: without them, Python or BLAS may not work on this machine.
_MACHINE = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


class Installed(NamedTuple):
    places: dict[str, str]  # the folder that holds each top-level name
    paths: list[str]
    versions: dict[str, str]


def command(module: str) -> list[str]:
    """Start a module of `inside` with no site-packages, no checkout and no other part of ours on the path."""
    here = os.path.dirname(__file__)
    start = f"import sys; sys.path[0] = {here!r}; from inside.{module} import main; del sys.path[0]; main()"
    return [sys.executable, "-S", "-s", "-c", start]


def environment(home: str) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in _MACHINE if name in os.environ},
        **dict.fromkeys(_ONE_THREAD, "1"),
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), home),
        "PATH": os.path.dirname(sys.executable) + os.pathsep + os.defpath,
        "USER": "student",
        "TZ": "UTC",
        "LC_ALL": "C.UTF-8",
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",
        "PYTHON_CPU_COUNT": str(CORES),
        "MPLBACKEND": "Agg",
        "LD_BIND_NOW": "1",  # or every child would look the same C functions up again
    }


@functools.cache
def installed(packages: tuple[str, ...]) -> Installed:
    """The allowed packages that are installed, with all that they require."""
    found = Installed({}, [], {})
    if not packages:
        return found
    from importlib import metadata, util

    def providers(name: str) -> list[str]:
        if any(metadata.distributions(name=name)):
            return [name]
        return metadata.packages_distributions().get(name, []) if util.find_spec(name) else []

    waiting = [provider for name in packages for provider in providers(name)]
    while waiting:
        name = waiting.pop().lower().replace("_", "-")
        distribution = next(iter(metadata.distributions(name=name)), None)
        if name in found.versions or not distribution:
            continue
        found.versions[name], root = distribution.version, str(distribution.locate_file(""))
        listing = distribution.read_text("RECORD") or distribution.read_text("top_level.txt") or name
        for top in set(re.findall(r"^[\w][^/,\n]*", listing, re.M)) - {"__pycache__"}:
            found.paths.append(os.path.join(root, top))
            found.places[top.partition(".")[0]] = root
        needs = [need for need in distribution.requires or () if not re.search(r"\bextra\s*==", need)]
        waiting += [re.split(r"[^\w.-]", need)[0] for need in needs]
    return found


def preloads(packages: tuple[str, ...], files: Mapping[str, bytes]) -> tuple[str, ...]:
    """What a server should load for this submission, so that its tests need not. Each module slows every fork."""
    sources = [data for name, data in files.items() if name.endswith(".py")]
    named = {name for name in packages if any(name.encode() in source for source in sources)}
    if named and "numpy" in installed(packages).places:
        named.add("numpy")
    common = _COMMON if named or any(map(_IMPORTS_COMMON.search, sources)) else ()
    return (*common, *(_PRELOAD.get(name, name) for name in sorted(named)))


def needed(packages: tuple[str, ...]) -> list[str]:
    """Paths that a user must be able to read in order to run student code."""
    return [os.__file__, sys.executable, *filter(os.path.exists, installed(packages).paths)]


def grants(packages: tuple[str, ...], secrets: Iterable[str], home: str) -> list[tuple[str, str]]:
    """The Landlock rules. Other installed packages and the secrets are cut out of what holds them."""
    libraries = [os.path.join(sys.base_prefix, name) for name in ("lib", "lib64")]
    roots = {*_SYSTEM, *libraries, os.path.dirname(os.__file__), sys.executable, f"{sys.prefix}/pyvenv.cfg"}
    roots |= {path for path in os.environ.get("LD_LIBRARY_PATH", "").split(":") if path.endswith("/lib")}
    sites = [site for root in roots for site in glob.glob(f"{glob.escape(root)}/python*/*-packages")]
    closed = {os.path.realpath(path) for path in (*sites, *secrets, os.path.dirname(os.path.dirname(__file__)))}
    opened = {os.path.realpath(path) for path in (*roots, *installed(packages).paths)}
    readable = [(path, "read") for root in opened for path in _without(root, closed)]
    listable = [(path, "list") for path in {os.path.dirname(os.__file__), *installed(packages).places.values()}]
    return [*readable, *listable, (home, "write"), (os.devnull, "write")]


def _without(path: str, closed: set[str]) -> Iterator[str]:
    if path in closed:
        return
    inner = {other for other in closed if other.startswith(path + "/")}
    if not inner:
        yield path
        return
    for entry in os.scandir(path):
        if not entry.is_symlink():  # a rule on a link would open its target
            yield from _without(entry.path, inner)
