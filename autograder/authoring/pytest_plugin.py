"""`pytest assignments/` runs `check` on each assignment. Every pytest run loads this, so it imports no more of ours."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("autograder_check", "Options for `autograder check`, such as --seeds 20", type="args")


def _is_assignment(folder: Path) -> bool:
    """Other tools have files named `spec.yaml` too."""
    spec = folder / "spec.yaml"
    return os.path.isfile(spec) and (
        folder.parent.name == "assignments" or bool(re.search(rb"(?m)^questions:", spec.read_bytes()))
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """An assignment's own suites are for submissions, so they are collected only where they are asked for by name."""
    if _is_assignment(path) and not _reaches_into(parent.config, path):
        return AssignmentFolder.from_parent(parent, path=path)
    return None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.name == "spec.yaml" and _is_assignment(file_path.parent):
        return AssignmentFolder.from_parent(parent, path=file_path)
    return None


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """The same, for a run whose root is the assignment's folder."""
    return True if collection_path.name != "spec.yaml" and _is_assignment(collection_path.parent) else None


def _reaches_into(config: pytest.Config, folder: Path) -> bool:
    asked = (config.invocation_params.dir / argument.partition("::")[0] for argument in config.args)
    return any(folder.resolve() in path.resolve().parents for path in asked)


class AssignmentFolder(pytest.File):
    """Not a pytest.Directory, for which pytest would load the `conftest.py` of the assignment's suite."""

    def collect(self) -> Iterator[pytest.Item]:
        yield Audit.from_parent(self, name="check")


class Audit(pytest.Item):
    def runtest(self) -> None:
        options = ["--changes=0", *self.config.getini("autograder_check")]  # small changes take time, and fail nothing
        done = subprocess.run(
            [sys.executable, "-X", "utf8", "-m", "autograder", "check", str(self.path), *options],
            cwd=self.config.invocation_params.dir,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        if done.returncode:
            pytest.fail(done.stdout, pytrace=False)
        print(done.stdout)

    def reportinfo(self) -> tuple[Any, int | None, str]:
        return self.path, 0, f"check {self.path.name}"
