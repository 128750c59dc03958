"""The small assignment that `new` writes. It passes `check`, and is there to be edited."""

import json
import re
from pathlib import Path

from ..assignment import host
from ..errors import UsageError
from .schema import schema_text

_SPEC = """\
# yaml-language-server: $schema=spec.schema.json
title: TITLE
files: [solution.py]               # what a student submits
limits: {time: 2, memory: 512}     # CPU seconds and MiB for each test

questions:
  - id: mean
    title: The mean
    tests:
      # A transcript, as the interpreter prints it.
      - name: Handout example
        points: 2
        example: |
          >>> mean([1, 2, 6])
          3.0

      - name: An empty list
        points: 3
        hint: An empty list has no mean.
        example: |
          >>> mean([])
          Traceback (most recent call last):
          ValueError

      # Whatever reference/solution.py returns for these inputs is right.
      - name: Other lists
        points: 5
        visibility: after_published
        cases:
          code: mean(numbers)
          inputs:
            - numbers: "[5]"
            - numbers: "[1, 2]"
            - numbers: "[-4, 1, 1]"
            - numbers: "[0.5, 0.25, 8, 8]"
"""
_STARTER = '''\
def mean(numbers):
    """The mean of a list of numbers. Raises ValueError if the list is empty."""
'''
_FILES = {
    "starter/solution.py": f"{_STARTER}    raise NotImplementedError\n",
    "reference/solution.py": f"""{_STARTER}\
    if not numbers:
        raise ValueError("an empty list has no mean")
    return sum(numbers) / len(numbers)
""",
    "mistakes/rounds_down.yaml": """\
# A known-wrong solution, as changes to the reference. A student whose wrong answers match it gets the hint.
hint: Your mean is rounded down. Divide with `/`, not `//`.
changes:
  - find: sum(numbers) / len(numbers)
    put: sum(numbers) // len(numbers)
""",
}


def scaffold(parent: Path, name: str) -> list[Path]:
    """Write `parent/name`, which must not exist, and return its files."""
    if not re.fullmatch(r"\w[\w-]{0,59}", name):
        raise UsageError(f"'{name}' cannot name an assignment. Use up to 60 letters, digits, _ and -, as in hw1_sums.")
    words = re.sub("[_-]+", " ", name).strip() or name
    files = {
        "spec.yaml": _SPEC.replace("TITLE", json.dumps(words[0].upper() + words[1:], ensure_ascii=False)),
        **_FILES,
        "spec.schema.json": schema_text(host.registry(None)),
    }
    folder = parent / name
    if folder.exists():
        raise UsageError(f"{folder} already exists. Choose another name.")
    try:
        for file, text in files.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text(text, encoding="utf-8")
    except OSError as error:
        raise UsageError(f"{folder} cannot be written: {error.strerror}.") from None
    return [folder / file for file in files]
