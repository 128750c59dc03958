"""What a bundle needs besides the grader: packages to install, and the installed plugins, which it brings."""

import ast
import re
import sys
from collections.abc import Iterable
from importlib import metadata, util
from pathlib import Path

from packaging.version import Version

from ..assignment import host
from ..errors import UsageError
from ..formats.files import Files, read_folder, under

# Packages that can be asked for without being installed here. For any other, the index's name would be a guess.
_WELL_KNOWN = {name: name for name in ("matplotlib", "numpy", "pandas", "pytest", "scipy", "torch", "tzdata")}
_WELL_KNOWN |= {"sklearn": "scikit-learn"}
_CPU_BUILDS = "--extra-index-url=https://download.pytorch.org/whl/cpu"


def plugin_files() -> Files:
    """The installed plugins, laid out so that a folder on `sys.path` offers them as site-packages did."""
    files: Files = {}
    for path in host.installed().sources:
        files |= under(path.name, read_folder(path)) if path.is_dir() else {path.name: path.read_bytes()}
    if built := [name for name in files if name.endswith((".so", ".pyd", ".dylib"))]:
        raise UsageError(f"A plugin has compiled code, {built[0]}, which cannot be copied to another system.")
    tops = {path.name.removesuffix(".py") for path in host.installed().sources}
    for entry in metadata.entry_points(group="autograder"):
        if entry.dist and entry.module.partition(".")[0] in tops:
            about = f"{re.sub(r'[-.]', '_', entry.dist.name)}-{entry.dist.version}.dist-info"
            points = f"{about}/entry_points.txt"
            files[f"{about}/METADATA"] = f"Name: {entry.dist.name}\nVersion: {entry.dist.version}\n".encode()
            files[points] = files.get(points, b"[autograder]\n") + f"{entry.name} = {entry.value}\n".encode()
    return files


def imported(files: Files) -> set[str]:
    """The installed packages that these files import, less those that they are themselves."""
    names: set[str] = set()
    for source in (data for name, data in files.items() if name.endswith(".py")):
        try:
            nodes = list(ast.walk(ast.parse(source)))
        except (SyntaxError, ValueError):  # it cannot be imported either
            continue
        names |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
        names |= {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
    own = {part.removesuffix(".py") for name in files for part in name.split("/")}
    tops = {name.partition(".")[0] for name in names} - own - sys.stdlib_module_names - {"autograder"}
    return {name for name in tops if util.find_spec(name)}


def requirements(modules: Iterable[str]) -> dict[str, str]:
    """A requirement for each module: its package, no newer than here.

    An exact version would not do, since the newest numpy, say, has no build for Gradescope's Python 3.10.
    """
    providers, found = metadata.packages_distributions(), {}
    for module in sorted(modules):
        name = providers.get(module, [_WELL_KNOWN.get(module, module)])[0]
        distribution = next(iter(metadata.distributions(name=name)), None)
        if not distribution and util.find_spec(module):
            raise _private(module)
        if not distribution and module not in _WELL_KNOWN:
            raise UsageError(f"{module} is allowed but not installed. Install it, so that the bundle can name it.")
        if not distribution:
            found[module] = name
        elif distribution.read_text("direct_url.json") and "conda" not in (distribution.read_text("INSTALLER") or ""):
            raise _private(module)
        else:
            found[module] = f"{distribution.name}<={Version(distribution.version).public}"
    return found


def pip_options(needs: Iterable[str]) -> list[str]:
    """PyTorch's usual build brings gigabytes for a GPU, which the platforms lack. Of two builds, pip prefers `+cpu`."""
    return [_CPU_BUILDS] if any(re.match(r"torch(vision|audio)?(<|$)", line) for line in needs) else []


def _private(module: str) -> UsageError:
    """Asked for by name, the index would give nothing, or a stranger's package."""
    spec = util.find_spec(module)
    place = f" ({Path(spec.origin).parent})" if spec and spec.origin else ""
    return UsageError(
        f"The assignment needs {module}, which was not installed from a package index{place}, so the platform cannot"
        " install it. Copy it into the assignment's folder: under `provided` for students' code, or beside plugin.py."
    )
