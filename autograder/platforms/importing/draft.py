"""An assignment as an importer makes it, before it is written."""

import math
from typing import Any, NamedTuple

import yaml

from ...formats.files import Files

_ORDER = ("title", "files", "packages", "provided", "limits")  # the spec's first keys. Its last is `questions`


class Draft(NamedTuple):
    kind: str  # what the source is, as in `an otter master notebook`
    spec: dict[str, Any]  # as in spec.yaml. A title, and limits of time and memory, are added where it has none
    files: Files  # by their paths in the assignment: `reference/`, `starter/`, data
    notes: list[str]  # sentences for the instructor: what was not carried over, or was changed
    unproven: Files = {}  # work that is the reference if it passes every test, and else the starter
    is_timed: bool = False  # whether speed is part of the task, so that the limit should be near the solutions' time


class _Dumper(yaml.SafeDumper):
    """Writes YAML as a person would."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: object) -> bool:
        return True

    def text(self, text: str) -> yaml.Node:
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)

    def sequence(self, items: list[object]) -> yaml.Node:
        short = all(isinstance(item, str) and "\n" not in item for item in items) and len(str(items)) < 100
        return self.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=short)


_Dumper.add_representer(str, _Dumper.text)
_Dumper.add_representer(list, _Dumper.sequence)


def spec_text(spec: dict[str, Any]) -> str:
    keys = dict.fromkeys([*(key for key in _ORDER if key in spec), *sorted(spec, key="questions".__eq__)])
    ordered = {key: spec[key] for key in keys}
    text = yaml.dump(ordered, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=math.inf)
    return "# yaml-language-server: $schema=spec.schema.json\n" + text.replace("\n  - id: ", "\n\n  - id: ")
