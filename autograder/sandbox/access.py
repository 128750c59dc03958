"""What a server is given: its command line, its environment and the paths that it may read."""

import glob
import os
import sys
from collections.abc import Iterable, Iterator

from .runtime import Runtime

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib"),
    *("/usr/libexec", "/usr/include", "/usr/local/include"),  # for a suite that runs `make`
    *("/usr/share/zoneinfo", "/usr/share/fonts", "/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types"),
    *("/dev/urandom", "/dev/random", "/dev/zero", "/proc/cpuinfo", "/sys/devices/system/cpu"),
    *("/etc/fonts", "/usr/share/fontconfig"),
)
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
# The only settings that are passed on: without them, the server or BLAS may not work on this machine.
_MACHINE = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


def command(module: str) -> list[str]:
    """Start a module of `inside`, with no site-packages on the path."""
    return [sys.executable, "-S", "-s", os.path.join(_PACKAGE, "sandbox", "inside", "__main__.py"), module]


def environment(runtime: Runtime, home: str) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in _MACHINE if name in os.environ},
        **dict.fromkeys(_ONE_THREAD, "1"),
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), home),
        "PATH": os.path.dirname(sys.executable) + os.pathsep + os.defpath,
        "USER": "student",
        "TZ": "UTC",
        "LC_ALL": "C.UTF-8",
        "LD_BIND_NOW": "1",  # or every child would look the same C functions up again
        **dict(runtime.environment),
    }


def needed(runtime: Runtime) -> list[str]:
    """Paths that a user must be able to read in order to run student code."""
    return [os.__file__, sys.executable, *filter(os.path.exists, runtime.readable)]


def grants(runtime: Runtime, secrets: Iterable[str], home: str) -> list[tuple[str, str]]:
    """The Landlock rules. Installed packages, this one too, and the secrets are cut out of what holds them."""
    roots = {*_SYSTEM, *_interpreter()}
    libraries = [root for root in roots if os.path.basename(root).startswith("lib")]
    sites = [site for root in libraries for site in glob.glob(f"{glob.escape(root)}/python*/*-packages")]
    opened = {os.path.realpath(path) for path in (*roots, *runtime.readable)}
    closed = set(map(os.path.realpath, sites)) - opened
    closed |= {os.path.realpath(path) for path in (*secrets, _PACKAGE)}
    readable = [(path, "read") for root in opened for path in _without(root, closed)]
    listable = [(path, "list") for path in {os.path.dirname(os.__file__), *runtime.listable}]
    return [*readable, *listable, (home, "write"), (os.devnull, "write")]


def _interpreter() -> list[str]:
    """What the server itself runs on."""
    libraries = [os.path.join(sys.base_prefix, name) for name in ("lib", "lib64")]
    libraries += [path for path in os.environ.get("LD_LIBRARY_PATH", "").split(":") if path.endswith("/lib")]
    return [*libraries, os.path.dirname(os.__file__), sys.executable, f"{sys.prefix}/pyvenv.cfg"]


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
