"""Keeps the warm servers, and proves each one's wall before it runs a student's code."""

import contextlib
import os
import sys
import tempfile
from collections import OrderedDict

from ..errors import WallError
from ..values import codec
from . import calls
from .inside import canary
from .limits import Limits
from .process import Starter, Stopped
from .runtime import Runtime

_MOST_SERVERS = 5


class Wall:
    """`secrets` are files and folders that student code must not read, wherever they lie."""

    def __init__(self, confined: bool = True, secrets: tuple[str, ...] = ()) -> None:
        self.confined, self.secrets = confined, secrets
        self._servers = OrderedDict[Runtime, Starter]()

    def server(self, runtime: Runtime) -> Starter:
        if runtime not in self._servers or not self._servers[runtime].alive:
            self._servers[runtime] = self._launch(runtime)
            if len(self._servers) > _MOST_SERVERS:
                self._servers.popitem(last=False)[1].close()
        self._servers.move_to_end(runtime)
        return self._servers[runtime]

    def close(self) -> None:
        while self._servers:
            self._servers.popitem()[1].close()

    def _launch(self, runtime: Runtime) -> Starter:
        if not self.confined:
            from .unconfined import Launcher

            return Launcher(runtime)
        try:
            if sys.platform != "linux":
                raise WallError("that needs Linux")
            from .forked import ForkingServer

            server = ForkingServer(runtime, self.secrets)
            while server.scratch.owner in self._users():  # a suite's process and a student's run at the same time
                server.close()
                server = ForkingServer(runtime, self.secrets)
            if deeds := self._breaches(server):
                server.close()
                raise WallError(f"a test could {deeds[0]}")
        except WallError as error:
            raise WallError(
                f"Student code cannot be confined here: {error}. For code that you trust, use --unconfined."
            ) from None
        return server

    def _users(self) -> set[int]:
        return {server.scratch.owner for server in self._servers.values() if server.scratch.owner}

    def _breaches(self, server: Starter) -> list[str]:
        process = server.start(Limits(memory=1 << 16), None)
        with tempfile.NamedTemporaryFile(prefix="autograder-canary-") as bait:
            secrets = [bait.name, *filter(None, map(_sample, self.secrets))]
            try:
                outcome, found = codec.loads(calls.request(process, canary.breaches, secrets, os.getpid()))
            except Stopped as stopped:
                outcome, found = "stopped", stopped.cause
            finally:
                process.stop()
        return found if outcome == "value" else [f"not run the canary ({found})"]


def _sample(secret: str) -> str | None:
    """A file that stands for a secret: itself, or one at the top of the folder."""
    if os.path.isfile(secret):
        return secret
    with contextlib.suppress(OSError), os.scandir(secret) as entries:
        return next((entry.path for entry in entries if entry.is_file(follow_symlinks=False)), None)
    return None


def can_confine(secrets: tuple[str, ...] = ()) -> bool:
    with contextlib.closing(Wall(secrets=secrets)) as wall:
        try:
            wall.server(Runtime())
        except WallError:
            return False
    return True


def shares_folders() -> bool:
    """Without Landlock, confined tests can all write to /tmp, and so must run one at a time."""
    if sys.platform != "linux":
        return False
    from .inside import landlock
    from .server import landlock_ceiling

    return not min(landlock.version(), landlock_ceiling())
