"""Importing one of the assignment's files gives a stand-in for the module in the student's process."""

import builtins
import re
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from .protocol import Plan
from .remote import handles
from .suite_side import SuiteSide

_LOCAL = {"__name__", "__spec__", "__loader__", "__package__", "__path__", "__file__", "__cached__", "__handle__"}
_LOCAL |= {"__class__", "__warningregistry__", "__star__"}
_STEERS_PYTEST = re.compile(r"_|pytest|(setup|teardown)(_?(module|function))?$|collect_ignore", re.I)


class StandIn(ModuleType):
    def __getattribute__(self, name: str) -> Any:
        if name in _LOCAL:
            return super().__getattribute__(name)
        if name == "__all__":
            return self.__star__(self.__handle__, sys._getframe(1))
        found = handles.side.attribute(self.__handle__, name)
        inner = sys.modules.get(f"{self.__name__}.{name}")
        return inner if type(inner) is StandIn and getattr(inner, "__handle__", None) is found else found

    def __setattr__(self, name: str, value: object) -> None:
        if name in _LOCAL:
            super().__setattr__(name, value)
        elif not (type(value) is StandIn and value.__name__ == f"{self.__name__}.{name}"):  # the import system's doing
            setattr(self.__handle__, name, value)

    def __delattr__(self, name: str) -> None:
        delattr(self.__handle__, name)

    def __dir__(self) -> list[str]:
        return dir(self.__handle__)


class Importer:
    """The first finder on `sys.meta_path`. It also adapts the library modules that `Surroundings` names."""

    def __init__(self, plan: Plan, side: SuiteSide) -> None:
        self.plan, self.side = plan, side
        self.adapters = side.surroundings.adapters()
        self.imported: set[str] = set()
        self.failed: tuple[BaseException, str] | None = None  # what the last import to fail raised, and its module

    def install(self) -> None:
        for name in [name for name in sys.modules if name.partition(".")[0] in self.plan.own]:
            del sys.modules[name]
        for name in self.adapters.keys() & sys.modules.keys():
            self.adapters[name](sys.modules[name])
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] in self.plan.own:
            package = any(file.startswith(name.replace(".", "/") + "/") for file in self.plan.files)
            return ModuleSpec(name, self, is_package=package)  # type: ignore[arg-type]
        if name in self.adapters and (spec := PathFinder.find_spec(name, path)):
            loader: Any = spec.loader
            load = loader.exec_module
            loader.exec_module = lambda module: (load(module), self.adapters[name](module))
            return spec
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return StandIn(spec.name)

    def exec_module(self, module: Any) -> None:
        name = module.__name__
        try:
            handle = self.side.ask("import", name, name in self.imported)
        except BaseException as error:
            self.failed = error, name
            raise
        if not handles.is_handle(handle):
            raise ImportError(f"{name} is not a module")
        module.__handle__, module.__star__ = handle, self.star
        module.__file__ = self.side.folder.path(name.replace(".", "/") + ".py")
        self.imported.add(name)

    def star(self, module: Any, importer: Any) -> list[str]:
        """`__all__`, less the names that would replace the suite's own `pytest` or `sorted`."""
        names = getattr(module, "__all__", None)
        if names is None:
            names = dir(module)
        return [
            name
            for name in names
            if type(name) is str
            and not _STEERS_PYTEST.match(name)
            and (name in self.plan.defined or not hasattr(builtins, name))
            and handles.is_handle(importer.f_globals.get(name, module))
        ]
