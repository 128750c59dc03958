"""What one test may use."""

from typing import Annotated

from msgspec import Meta, Struct


class Limits(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What each test may use, over all the processes that it starts."""

    time: Annotated[float, Meta(gt=0, le=86_400, description="CPU seconds")] = 10
    memory: Annotated[int, Meta(ge=16, le=1 << 22, description="MiB of resident memory")] = 512
    processes: Annotated[int, Meta(ge=1, le=4096, description="Processes and threads at one time")] = 128
    disk: Annotated[int, Meta(ge=1, le=1 << 22, description="MiB of files written")] = 256
    output: Annotated[int, Meta(ge=1, le=1 << 22, description="MiB printed")] = 64
    prepare: Annotated[float, Meta(gt=0, le=86_400, description="CPU seconds for a build, or a whole notebook")] = 120
    cell: Annotated[float, Meta(gt=0, le=86_400, description="CPU seconds for one cell of a notebook")] = 30

    @property
    def waiting(self) -> float:
        """Seconds that a test may spend asleep or blocked. Waiting for a busy CPU does not count."""
        return self.time + 2

    @property
    def wall_clock(self) -> float:
        """Seconds after which a test ends whatever it is doing."""
        return 30 * self.time + 30


def without_data(caps: list[list[int]]) -> list[list[int]]:
    """A process's rlimits, less the one that counts memory which is claimed and never touched."""
    if not caps:
        return caps
    import resource

    return [cap for cap in caps if cap[0] != resource.RLIMIT_DATA]
