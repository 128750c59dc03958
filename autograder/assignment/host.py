"""The plugin host. Plugins come from assignment folders and entry points, never from a submission."""

import dis
import functools
import inspect
import pkgutil
import sys
from collections.abc import Callable, Mapping
from importlib import import_module, metadata
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import pluggy

from ..checks.base import Check
from ..checks.context import Generator
from ..checks.metric import Metric
from ..errors import GraderError, UsageError, describe, suggest
from ..formats.files import digest
from ..languages.base import Language
from .hooks import Hooks, Reporter
from .layout import PLUGIN
from .spec import Test

BUILT_IN = "autograder.builtin"


class Registry(NamedTuple):
    """All that the plugins offer one assignment."""

    checks: dict[str, type[Check]]
    languages: dict[str, type[Language]]  # by a file's ending
    generators: dict[str, Generator]
    datasets: dict[str, Generator]
    metrics: dict[str, Metric]
    types: dict[str, Callable[[Any], object]]
    reporters: dict[str, Reporter]


class Found(NamedTuple):
    folder: Path
    origin: str  # `course`, `bundled` or the name of a package


class Installed(NamedTuple):
    plugins: dict[str, object]  # by the name of the package that each came from
    broken: list[str]  # a message for each that could not be loaded
    sources: list[Path]  # the modules and packages that hold their code


def bundled(name: str) -> Path:
    """`assignments` or `templates`: inside the package once it is installed, and else beside it."""
    package = Path(__file__).resolve().parents[1]
    return package / f"_{name}" if (package / f"_{name}").is_dir() else package.parent / name


def _manager(plugins: Mapping[str, object]) -> pluggy.PluginManager:
    manager = pluggy.PluginManager("autograder")
    manager.add_hookspecs(Hooks)
    for name, plugin in plugins.items():
        manager.register(plugin, name)
        hooks = [hook for hook in vars(Hooks) if hook.startswith("autograder_")]
        for attribute in dir(plugin):
            marked = manager.parse_hookimpl_opts(plugin, attribute) is not None
            if marked and attribute not in hooks:
                raise GraderError(f"there is no hook named {attribute}. {suggest(attribute, hooks)}")
            if attribute in hooks and not marked:
                raise GraderError(f"{attribute} needs the decorator @hookimpl")
    return manager


def _gather(plugins: Mapping[str, object]) -> Registry:
    """pluggy calls the last plugin first. Where two offer one name, the last one wins."""
    hook = _manager(plugins).hook
    checks = _subclasses(hook.autograder_checks, Check, "key", str, "a `key`")
    if taken := [kind.key for kind in checks if kind.key in Test.__struct_fields__]:
        raise GraderError(f"`{taken[0]}` is a key of every test, so it cannot name a kind of check")
    languages = _subclasses(hook.autograder_languages, Language, "endings", (tuple, list), "`endings`")
    reporters = _by_name(hook.autograder_reporters, callable, "function")
    if odd := [name for name in reporters if Path(name).name != name or name in ("", "..")]:
        raise GraderError(f"a reporter is named after the file that it writes, without a folder: not '{odd[0]}'")
    return Registry(
        checks={kind.key: kind for kind in checks},
        languages={ending: kind for kind in languages for ending in kind.endings},
        generators=_by_name(hook.autograder_generators, callable, "function"),
        datasets=_by_name(hook.autograder_datasets, callable, "function"),
        metrics=_by_name(hook.autograder_metrics, _is_metric, "Metric(title, function)"),
        types=_by_name(hook.autograder_types, _stands_alone, "function that uses none of the plugin's names"),
        reporters=reporters,
    )


def _subclasses(hook: pluggy.HookCaller, base: type, setting: str, kinds: Any, wanted: str) -> list[Any]:
    def fits(item: object) -> bool:
        return isinstance(item, type) and issubclass(item, base) and isinstance(getattr(item, setting, None), kinds)

    found: list[Any] = []
    for offer in reversed(hook()):
        found += [None] if isinstance(offer, type) else offer
    if not all(map(fits, found)):
        raise GraderError(f"{hook.name} must return a list of subclasses of {base.__name__}, each with {wanted}")
    return found


def _by_name(hook: pluggy.HookCaller, fits: Callable[[object], bool], wanted: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for offer in reversed(hook()):
        if not isinstance(offer, Mapping) or not all(isinstance(key, str) and fits(offer[key]) for key in offer):
            raise GraderError(f'{hook.name} must return a dict such as {{"name": {wanted}}}')
        found |= offer
    return found


def _stands_alone(item: object) -> bool:
    if not inspect.isfunction(item) or item.__closure__ or item.__defaults__:
        return False
    codes = [item.__code__]
    for code in codes:
        codes += filter(inspect.iscode, code.co_consts)
    steps = (step for code in codes for step in dis.get_instructions(code))
    return not any(step.opname == "LOAD_GLOBAL" and step.argval in item.__globals__ for step in steps)


def _is_metric(item: object) -> bool:
    return isinstance(item, Metric) and callable(item.compute)


@functools.cache
def installed() -> Installed:
    own = [f"{BUILT_IN}.{module.name}" for module in pkgutil.iter_modules(import_module(BUILT_IN).__path__)]
    found = Installed({name: import_module(name) for name in own}, [], [])
    for entry in sorted(metadata.entry_points(group="autograder"), key=lambda entry: entry.name):
        name = entry.dist.name if entry.dist else entry.name
        name = f"{name}:{entry.name}" if name in found.plugins else name
        try:
            plugin = entry.load()
            _gather({name: plugin})
            _offered(name, plugin)
        except (Exception, SystemExit) as error:
            found.broken.append(f"The plugin {name} is broken: {describe(error)}")
            continue
        found.plugins[name] = plugin
        top = sys.modules[entry.module.partition(".")[0]]
        found.sources.extend(map(Path, getattr(top, "__path__", [top.__file__])))
    return found


@functools.cache
def built_in() -> Registry:
    """What the grader has without any plugin."""
    return _gather({name: plugin for name, plugin in installed().plugins.items() if name.startswith(BUILT_IN)})


def registry(folder: Path | None) -> Registry:
    """The installed plugins, and then the assignment's own. Raises GraderError if that one is broken."""
    if not folder or not (path := folder / PLUGIN).is_file():
        return _gather(installed().plugins)
    try:
        return _gather(installed().plugins | {str(path): _import(path)})
    except (Exception, SystemExit) as error:
        raise GraderError(f"The plugin {path} is broken: {describe(error)}") from error


def _import(path: Path) -> ModuleType:
    """As a package of its own, so that it can say `from . import helper` and two plugins never clash."""
    name = f"autograder_plugin_{digest([str(path)])[:12]}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__, module.__path__, module.__package__ = str(path), [str(path.parent)], name
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def _offered(name: str, plugin: object) -> list[Path]:
    return [Path(folder) for offer in _manager({name: plugin}).hook.autograder_assignments() for folder in offer]


def assignments_in(folder: Path) -> list[Path]:
    return sorted(spec.parent for spec in folder.glob("*/spec.yaml"))


def discover(*roots: Path) -> dict[str, Found]:
    """Every assignment by name. One in `assignments/` under a root hides a package's, which hides a bundled one."""
    found = {
        folder.name: Found(folder.resolve(), "bundled" if origin.startswith(BUILT_IN) else origin)
        for origin, plugin in installed().plugins.items()
        for folder in _offered(origin, plugin)
    }
    for root in roots:
        if (root / "assignments").resolve() != bundled("assignments"):
            found |= {path.name: Found(path.resolve(), "course") for path in assignments_in(root / "assignments")}
    return dict(sorted(found.items()))


def find(wanted: str, known: Mapping[str, Found]) -> Path:
    """The folder of an assignment that is given by its name or its path."""
    if wanted in known:
        return known[wanted].folder
    path = Path(wanted).parent if wanted.endswith("spec.yaml") else Path(wanted)
    if (path / "spec.yaml").is_file():
        return path.resolve()
    if path.is_dir():
        raise UsageError(f"{path} has no spec.yaml, so it is not an assignment.")
    raise UsageError(
        " ".join([f"There is no assignment named '{wanted}'.", suggest(wanted, known), *installed().broken])
    )
