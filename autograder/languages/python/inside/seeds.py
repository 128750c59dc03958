"""Seeds whatever a student leaves unseeded, so that the same work always gets the same score.

Each new generator takes the next seed of its library, so that two of them still differ.
"""

import os
import random
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

SEED = 0

_lineage = ""  # tells a forked worker's seeds from those of its parent and of other workers
_taken: dict[str, int] = {}
_seed_generator = random.Random.seed


def _next(library: str) -> int:
    _taken[library] = count = _taken.get(library, 0) + 1
    return int.from_bytes(f"{_lineage}/{count}".encode(), "big")


def _seed(self: random.Random, a: Any = None, version: int = 2) -> None:
    _seed_generator(self, _next("random") if a is None else a, version)


def _seed_numpy(module: Any) -> None:
    module.bit_generator.randbits = lambda bits: _next("numpy")
    module.seed(SEED)


def _seed_torch(module: Any) -> None:
    module.default_generator.manual_seed(SEED)


_LIBRARIES: dict[str, Callable[[Any], None]] = {"numpy.random": _seed_numpy, "torch": _seed_torch}


class _Finder:
    """Seeds a library as it is imported, whenever that is."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in _LIBRARIES:
            return None
        specs = (finder.find_spec(name, path, target) for finder in sys.meta_path if finder is not self)
        spec: Any = next(filter(None, specs), None)
        if spec and spec.submodule_search_locations:  # and is not a student's file of that name
            execute = spec.loader.exec_module

            def execute_and_seed(module: ModuleType) -> None:
                execute(module)
                _LIBRARIES[name](module)

            spec.loader.exec_module = execute_and_seed
        return spec  # type: ignore[no-any-return]


def install() -> None:
    sys.meta_path.insert(0, _Finder())
    random.Random.seed = _seed  # type: ignore[method-assign]
    random.seed = vars(random)["_inst"].seed
    if sys.platform != "win32":
        os.register_at_fork(before=lambda: _next("fork"), after_in_child=_forked)


def reset() -> None:
    """Whatever the libraries drew as they were loaded must not count."""
    restart("import")
    random.seed(SEED)
    for name, seed in _LIBRARIES.items():
        if name in sys.modules:
            seed(sys.modules[name])


def restart(lineage: str) -> None:
    global _lineage
    _lineage = lineage
    _taken.clear()


def _forked() -> None:
    restart(f"{_lineage}.{_taken['fork']}")
    random.seed()
