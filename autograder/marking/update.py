"""Brings the gradebook, reports and uploads up to date, by running `class` as it was last run."""

import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import IO, NamedTuple

from ..pipeline.last_run import LastRun


class Status(NamedTuple):
    running: bool
    failed: bool
    text: str


class Updates:
    """The run is a process of its own, so no student code is ever forked from the server."""

    def __init__(self) -> None:
        self._program = sys.orig_argv[: len(sys.orig_argv) - len(sys.argv) + 1]
        self._runs: dict[str, tuple[subprocess.Popen[bytes], IO[bytes]]] = {}
        self._lock = threading.Lock()

    def start(self, folder: Path, output: Path, last: LastRun) -> None:
        """`folder` is the assignment's."""
        options = [f"--assignment={folder}", f"--output={output}"]
        options += [f"--seed={last.seed}"] if last.seed else []
        options += [f"--marks={last.marks}"] if last.marks else []
        options += [] if last.confined else ["--unconfined"]
        options += [f"--roster={path}" for path in last.rosters]
        options += [f"--gradebook={path}" for path in last.exports if Path(path).is_file()]
        with self._lock:
            if folder.name in self._runs and self._runs[folder.name][0].poll() is None:
                return
            log = tempfile.TemporaryFile("a+b")  # noqa: SIM115  it is kept to be shown
            for path in last.exports:
                if not Path(path).is_file():
                    log.write(f"{path} is gone, so it is not filled in.\n".encode(errors="replace"))
            log.flush()
            command = [*self._program, "class", *options]
            self._runs[folder.name] = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log), log

    def status(self, assignment: str) -> Status | None:
        with self._lock:
            if assignment not in self._runs:
                return None
            process, log = self._runs[assignment]
            code = process.poll()
            log.seek(0)
            return Status(code is None, bool(code), log.read().decode(errors="replace").strip())
