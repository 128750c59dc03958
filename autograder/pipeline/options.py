"""What every command that grades is told."""

from pathlib import Path
from typing import NamedTuple


class Options(NamedTuple):
    assignment: str | None
    output: Path
    seed: int | None
    jobs: int | None
    confined: bool
