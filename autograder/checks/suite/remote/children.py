"""The processes that a suite starts, where they really run: on the student's side."""

import os
from typing import Any

from ....sandbox.inside import child

_MOST_BYTES = 8 << 20  # of a stream, at one time
_PROGRAMS = (b"\x7fELF", b"#!")
_open = open  # a test may patch the built-in


class Child:
    """`typed` is its standard input, if that is a file of the suite's. The `spooled` streams are kept for the suite."""

    def __init__(self, command: Any, options: Any, typed: bytes | None, spooled: tuple[str, ...]) -> None:
        import subprocess
        import tempfile

        _allow_programs()
        files: Any = {name: tempfile.TemporaryFile("a+b", 0) for name in ("stdin", *spooled)}  # noqa: SIM115
        with files["stdin"] as source:
            source.write(typed or b"")
            source.seek(0)
            if typed is None:
                del files["stdin"]
            self.process = subprocess.Popen(command, **dict(options), **files)
        self._spools = {name: (files[name], 0) for name in spooled}

    def ends(self) -> tuple[object, ...]:
        return self.process.pid, self.process.stdin, self.process.stdout, self.process.stderr

    def news(self) -> tuple[object, ...]:
        """Its exit status so far, and what it has added to each spooled stream."""
        added = []
        for name, (file, done) in self._spools.items():
            file.seek(done)
            data = file.read(_MOST_BYTES)
            self._spools[name] = file, done + len(data)
            added.append(data)
        return self.process.returncode, *added


def _allow_programs() -> None:
    """Behind the wall `chmod` does nothing, so a script or a linker's output is written anew, as executable."""
    for parent, _, names in os.walk(child.home):
        for path in (os.path.join(parent, name) for name in names):
            if os.path.islink(path) or not os.path.isfile(path) or os.access(path, os.X_OK):
                continue
            with _open(path, "rb") as file:
                start = file.read(4)
                if not start.startswith(_PROGRAMS):
                    continue
                content = start + file.read()
            os.unlink(path)
            with _open(os.open(path, os.O_WRONLY | os.O_CREAT, 0o755), "wb") as file:
                file.write(content)
