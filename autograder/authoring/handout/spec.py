"""The spec for the self-check: the chosen tests alone, with nothing left of the others."""

from collections.abc import Collection, Mapping
from typing import Any

import yaml

from ...assignment.assignment import Assignment
from ...formats.typed_yaml import compose


class _Dumper(yaml.SafeDumper):
    """Writes each value as the instructor did, so that 1.10 stays 1.10."""

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(
    yaml.ScalarNode, lambda dumper, node: dumper.represent_scalar(node.tag, node.value, node.style or None)
)


def _plain(node: yaml.Node) -> Any:
    """Lists, dicts and scalar nodes. Comments are gone, and so is whatever a merge (`<<`) overrides."""
    if isinstance(node, yaml.MappingNode):
        yaml.constructor.SafeConstructor().flatten_mapping(node)
        return {key.value: _plain(value) for key, value in node.value}
    return list(map(_plain, node.value)) if isinstance(node, yaml.SequenceNode) else node


def _without_options(part: Any) -> Any:
    """A generator's options may hold the answer, and its data is frozen anyway."""
    if isinstance(part, dict):
        return {k: _without_options(v) for k, v in part.items() if k != "options" or "generator" not in part}
    return list(map(_without_options, part)) if isinstance(part, list) else part


def home_spec(
    assignment: Assignment,
    tests: Collection[str],
    datasets: Mapping[str, dict[str, Any]],
    provided: list[str],
    with_options: bool,
    with_seed: bool,
) -> bytes:
    """`datasets` are those to keep, each with the keys to change in it."""
    spec = _plain(compose(assignment.folder / "spec.yaml"))
    items = iter(assignment.items.values())
    questions: list[dict[str, Any]] = []
    for question in spec["questions"]:
        kept = []
        for test, item in zip(question["tests"], items, strict=False):
            if item.key in tests:
                kept.append(test | ({} if item.test.points is None else {"points": str(item.test.points)}))
        question.pop("points", None)
        if "requires" in question:
            at_home = {earlier["id"].value for earlier in questions}
            question["requires"] = [name for name in item.question.requires if name in at_home]
        if kept:
            questions.append(question | {"tests": kept})
    written = {name: spec["datasets"][name] for name in assignment.spec.datasets}  # a plugin has the others
    entries = {name: written.get(name, {}) | keys for name, keys in datasets.items() if keys or name in written}
    spec |= {"datasets": entries, "provided": provided, "data_module": None, "questions": questions}
    spec |= {} if with_seed else {"before_each_cell": ""}
    shown = spec if with_options else _without_options(spec)
    return yaml.dump(shown, Dumper=_Dumper, sort_keys=False, allow_unicode=True, encoding="utf-8")
