"""A package's test data, as tests that each run a folder."""

import posixpath
import shlex
from collections import Counter
from typing import Any, NamedTuple

from ...errors import UsageError
from ...formats.files import Files
from .contents import Contents, words
from .validator import keys_for


class Group(NamedTuple):
    """What the cases of one test agree in."""

    folder: str  # `sample`, `secret`, or one just under that
    flags: tuple[str, ...]
    is_visible: bool
    hint: str


def read_tests(contents: Contents, flags: list[str]) -> tuple[list[dict[str, Any]], Files]:
    """`flags` are the validator's, for the whole package."""
    names = [*contents.under("data/sample"), *contents.under("data/secret")]
    groups: dict[Group, Files] = {}
    sizes = Counter[Group]()
    for name in names:
        if name.endswith(".in") and ".files/" not in name:
            stem = name.removesuffix(".in")
            settings = _settings(contents, stem)
            group = _group(stem, settings, flags)
            files = _files(contents, stem, words(settings.get("args")))
            groups.setdefault(group, {}).update(files)
            sizes[group] += 1
    if not groups:
        raise UsageError("The package has no .in files under data/sample or data/secret.")

    tests, everything = list[dict[str, Any]](), Files()
    for group, files in groups.items():
        name = _unused(group.folder.replace("/", "-"), [test["name"] for test in tests])
        everything |= {f"data/{name}{path.removeprefix(f'data/{group.folder}')}": data for path, data in files.items()}
        test: dict[str, Any] = {"name": name, "points": sizes[group]}
        if not group.is_visible:
            test["visibility"] = "after_published"
        if group.hint:
            test["hint"] = group.hint
        keys = keys_for(list(group.flags), f"data/{group.folder}")
        tests.append(test | {"program": {"folder": f"data/{name}", **keys, "deep_stack": True}})
    return tests, everything


def _settings(contents: Contents, stem: str) -> dict[str, Any]:
    """A case has those of each folder on its way, and then its own."""
    parts, settings = stem.split("/"), dict[str, Any]()
    for depth in range(1, len(parts)):
        for file in ("testdata.yaml", "test_group.yaml"):
            settings |= contents.settings("/".join([*parts[:depth], file]))
    return settings | contents.settings(f"{stem}.yaml")


def _group(stem: str, settings: dict[str, Any], flags: list[str]) -> Group:
    folder = "/".join(posixpath.dirname(stem).split("/")[1:3])
    own = words(settings.get("output_validator_args", settings.get("output_validator_flags")))
    is_visible = folder.startswith("sample") or str(settings.get("full_feedback")).lower() == "true"
    return Group(folder, (*flags, *own), is_visible, str(settings.get("hint", "")).strip())


def _files(contents: Contents, stem: str, arguments: list[str]) -> Files:
    if not contents.path(f"{stem}.ans").is_file():
        raise UsageError(f"{stem}.in has no {posixpath.basename(stem)}.ans beside it.")
    files = {name: contents.read(name) for name in (f"{stem}.in", f"{stem}.ans", *contents.under(f"{stem}.files"))}
    if arguments:
        files[f"{stem}.args"] = f"{shlex.join(arguments)}\n".encode()
    return files


def _unused(name: str, taken: list[str]) -> str:
    names = (name, *(f"{name}-{number}" for number in range(2, len(taken) + 2)))
    return next(name for name in names if name not in taken)
