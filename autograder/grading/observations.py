"""Observations as bytes: from a worker, in the cache, and frozen in an export."""

from pathlib import Path

from msgspec.structs import asdict

from ..checks.context import FROZEN
from ..checks.verdict import Observation
from ..formats.files import digest
from ..languages.failure import Failure
from ..values import codec


def encode(seen: Observation) -> bytes:
    failure, cause = (asdict(one) if one else None for one in (seen.failure, seen.cause))
    fields = [seen.value, failure, seen.output, seen.cpu, seen.error, seen.lasting, seen.memory, cause]
    return codec.dumps(fields, raw=True)


def decode(data: bytes) -> Observation:
    value, failure, output, cpu, error, lasting, memory, cause = codec.loads(data)
    failure, cause = (Failure(**fields) if fields else None for fields in (failure, cause))
    return Observation(value, failure, output, cpu, error, lasting, memory, cause)


def frozen_path(folder: Path, role: str, test: str) -> Path:
    return folder / FROZEN / f"seen-{digest([role, test])[:24]}.json"
