"""Keeps the warm servers, and proves each one's wall before it runs a student's code."""

import contextlib
import os
import sys
import tempfile
from collections import OrderedDict
from collections.abc import Mapping

from ..errors import WallError
from . import access
from .failure import StudentError
from .limits import Limits
from .student import Starter, Student

_MOST_SERVERS = 4
_CANARY = """
import _socket, os
def works(attempt, *arguments):
    try:
        attempt(*arguments)
    except OSError:
        return False
    return True
[f"read {path}" for path in secrets if works(os.open, path, os.O_RDONLY)] + [
    deed for deed, *attempt in [
        ("write outside its folder", os.open, secrets[0], os.O_WRONLY),
        ("use the network", _socket.socket),
        ("signal the judge", os.kill, judge, 0),
    ] if works(*attempt)
]
"""


class Wall:
    """`secrets` are files and folders that student code must not read, wherever they lie."""

    def __init__(self, confined: bool = True, secrets: tuple[str, ...] = ()) -> None:
        self.confined, self.secrets = confined, secrets
        self._servers = OrderedDict[object, Starter]()

    def student(
        self,
        files: Mapping[str, bytes],
        modules: list[str],
        packages: tuple[str, ...] = (),
        limits: Limits | None = None,
        deadline: float | None = None,
    ) -> Student:
        def starter() -> Starter:
            return self.server(packages, access.preloads(packages, files))

        return Student(starter, files, modules, packages, limits or Limits(), deadline)

    def server(self, packages: tuple[str, ...] = (), preload: tuple[str, ...] = ()) -> Starter:
        key = (packages, preload)
        if key not in self._servers or not self._servers[key].alive:
            self._servers[key] = self._launch(packages, preload)
            if len(self._servers) > _MOST_SERVERS:
                self._servers.popitem(last=False)[1].close()
        self._servers.move_to_end(key)
        return self._servers[key]

    def close(self) -> None:
        while self._servers:
            self._servers.popitem()[1].close()

    def _launch(self, packages: tuple[str, ...], preload: tuple[str, ...]) -> Starter:
        if not self.confined:
            from .unconfined import Launcher

            return Launcher(packages, preload)
        try:
            if sys.platform != "linux":
                raise WallError("that needs Linux")
            from .confined import Server

            server = Server(packages, preload, self.secrets)
            self._prove(server)
        except WallError as error:
            raise WallError(
                f"Student code cannot be confined here: {error}. For code that you trust, use --unconfined."
            ) from None
        return server

    def _prove(self, server: Starter) -> None:
        child = Student(lambda: server, {}, [], (), Limits(memory=1 << 16))
        with tempfile.NamedTemporaryFile(prefix="autograder-canary-") as canary:
            secrets = [canary.name, *filter(None, map(_sample, self.secrets))]
            try:
                deeds = child.run(_CANARY, secrets=secrets, judge=os.getpid())
                child.stop()
            except StudentError as error:
                deeds = [f"not run the canary ({error.failure.detail or error.failure.message})"]
        if deeds:
            server.close()
            raise WallError(f"a test could {deeds[0]}")


def _sample(secret: str) -> str | None:
    """A file that stands for a secret: itself, or one at the top of the folder."""
    if os.path.isfile(secret):
        return secret
    with contextlib.suppress(OSError), os.scandir(secret) as entries:
        return next((entry.path for entry in entries if entry.is_file(follow_symlinks=False)), None)
    return None


def shares_folders() -> bool:
    """Without Landlock, confined tests can all write to /tmp, and so must run one at a time."""
    if sys.platform != "linux":
        return False
    from .confined import landlock_ceiling
    from .inside import landlock

    return not min(landlock.version(), landlock_ceiling())
