"""Observations as bytes: from a worker, in the cache, and frozen in an export."""

from pathlib import Path

from msgspec.structs import asdict

from ..checks.context import FROZEN
from ..checks.verdict import Observation
from ..formats.files import digest
from ..languages.failure import Failure
from ..values import codec


def encode(seen: Observation) -> bytes:
    failure = asdict(seen.failure) if seen.failure else None
    return codec.dumps([seen.value, failure, seen.output, seen.cpu, seen.error, seen.lasting, seen.memory], raw=True)


def decode(data: bytes) -> Observation:
    value, fields, output, cpu, error, lasting, memory = codec.loads(data)
    failure = Failure(**fields) if fields else None
    return Observation(value, failure, output, cpu, error, lasting, memory)


def frozen_path(folder: Path, role: str, test: str) -> Path:
    return folder / FROZEN / f"seen-{digest([role, test])[:24]}.json"
