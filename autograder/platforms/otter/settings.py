"""otter's settings for grading, which stand in `otter_config.json` or a master notebook."""

import json
import re
from pathlib import Path
from typing import Any

import yaml

from ...errors import UsageError
from ...formats import notebooks
from ...formats.files import read_text
from ..importing.notebooks import RawCell


def beside(folder: Path) -> dict[str, Any]:
    for path in (folder / "otter_config.json", *sorted(folder.glob("*.otter"))):
        if path.is_file():
            try:
                return dict(json.loads(read_text(path, 1 << 20)))
            except (ValueError, TypeError):
                raise UsageError(f"{path} is not a JSON object.") from None
    return {}


def visibility(settings: dict[str, Any]) -> str:
    """Of hidden cases."""
    return "after_published" if settings.get("show_hidden") else "hidden"


def seeding(settings: dict[str, Any]) -> dict[str, Any]:
    """The spec's key for it. It takes no name of the notebook's."""
    seed, variable = settings.get("seed"), settings.get("seed_variable")
    if not isinstance(seed, int):
        return {}
    if variable:
        return {"before_each_cell": f"{variable} = {seed}"}
    return {"before_each_cell": f'__import__("random").seed({seed})\n__import__("numpy").random.seed({seed})\n'}


def left_out(settings: dict[str, Any]) -> list[str]:
    keys = ("points_possible", "score_threshold", "plugins")
    return [f"The setting `{key}` was not carried over." for key in keys if settings.get(key)]


def with_students_seed(cells: list[RawCell], config: dict[str, Any]) -> list[RawCell]:
    """A master notebook can keep the seed of grading from students, and give them another."""
    seed = notebooks.mapping(config, "seed")
    if "variable" not in seed or "student_value" not in seed:
        return cells
    line = re.compile(rf"^([ \t]*{re.escape(str(seed['variable']))} *= *)\d+", re.M)
    return [
        cell | {"source": line.sub(lambda found: f"{found[1]}{seed['student_value']}", cell["source"])}
        for cell in cells
    ]


def keys_in(path: Path, text: str) -> dict[str, Any]:
    """A block of settings in a master notebook."""
    try:
        return dict(yaml.safe_load(text) or {})
    except (yaml.YAMLError, TypeError, ValueError):
        raise UsageError(f"{path}: these settings are not YAML with keys:\n{text}") from None
