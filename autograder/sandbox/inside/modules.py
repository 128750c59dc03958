"""Our own modules behind the wall. They are kept out of `sys.modules`, where a student's might have their names."""

import marshal
import os
import sys
from types import ModuleType

ours: dict[str, ModuleType] = {}


def hide() -> None:
    for name in [name for name in sys.modules if name.partition(".")[0] == "autograder"]:
        ours[name] = sys.modules.pop(name)


def install(compiled: list[tuple[str, bytes]], home: str) -> None:
    """Load more of them, from code that the judge sends: their files cannot be read from here."""
    path, before = sys.path, dict(sys.modules)
    sys.path = [folder for folder in path if folder != home]
    sys.modules.update(ours)
    try:
        for name, code in compiled:
            exec(marshal.loads(code), vars(_add(name)))
    finally:
        sys.path = path
        hide()
    for name in sys.modules.keys() - before.keys():  # the student's file wins over a library that these needed
        if os.path.exists(f"{home}/{name}.py"):
            del sys.modules[name]
    sys.modules.update(before)


def _add(name: str) -> ModuleType:
    """An empty module, inside empty packages where those are not loaded."""
    if name not in sys.modules:
        package, _, last = name.rpartition(".")
        module = sys.modules[name] = ModuleType(name)
        module.__package__ = package
        setattr(_add(package), last, module)
    return sys.modules[name]
