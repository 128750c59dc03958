"""A new interpreter for each test, with timeouts and no wall. It needs no `fork`, and works on any system."""

import contextlib
import math
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from typing import IO

from ..values import codec
from . import access, procfs
from .inside import child
from .limits import Limits
from .process import Cause, Ending, Output, Process, Stopped, flooded, frame_size, framed, rlimits
from .runtime import Runtime
from .scratch import Scratch


class Launcher:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime, self.scratch, self.alive = runtime, Scratch(), True

    def start(self, limits: Limits, deadline: float | None) -> Process:
        return Spawned(self, limits, deadline)

    def close(self) -> None:
        self.scratch.close()


class Spawned(Process):
    def __init__(self, launcher: Launcher, limits: Limits, deadline: float | None) -> None:
        self.scratch, self.limits, self.deadline = launcher.scratch, limits, deadline
        self.output, self.forgiven = Output(), 0
        self.modules = frozenset([child.__name__, *launcher.runtime.start_up()[:1]])
        self.caps = rlimits(fsize=limits.disk << 20) if os.name == "posix" else []
        if sys.platform == "linux":
            self.caps += rlimits(data=(limits.memory + 512) << 20)
        self.process = subprocess.Popen(
            access.command("child"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=self.scratch.path,
            env=access.environment(launcher.runtime, self.scratch.path),
            start_new_session=True,
        )
        self.inbox, self.outbox = queue.Queue[bytes | Cause](), queue.Queue[bytes | None]()
        pumps = {
            self._write: self.process.stdin,
            self._read: self.process.stdout,
            self._watch: self.process.stderr,
        }
        self.threads = [threading.Thread(target=pump, args=[pipe], daemon=True) for pump, pipe in pumps.items()]
        for thread in self.threads:
            thread.start()
        self.started = self.born = time.monotonic()
        self.send(codec.dumps(launcher.runtime.start_up()))

    def send(self, message: bytes) -> None:
        self.outbox.put(framed(message))

    def receive(self) -> bytes:
        # With no portable way to read a running process's CPU time, the clock decides.
        left = self.started + self.limits.time + self.limits.waiting - time.monotonic()
        until_deadline = self.deadline - time.time() if self.deadline else math.inf
        try:
            message = self.inbox.get(timeout=max(0, min(left, until_deadline)))
        except queue.Empty:
            raise Stopped("waiting" if left < until_deadline else "deadline") from None
        if isinstance(message, str):
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.process.wait(0.2)
            raise Stopped(message)
        return message

    def renew(self) -> float:
        before, self.started, self.forgiven = self.started, time.monotonic(), self.output.size
        return self.started - before

    def begin_anew(self, limits: Limits, deadline: float | None) -> None:
        self.limits, self.deadline = limits, deadline
        self.output, self.forgiven = Output(self.output.marks), 0
        self.started = self.born = time.monotonic()

    def offspring(self) -> list[int]:
        return [member.pid for member in procfs.members(self.process.pid)]

    def stop(self) -> Ending:
        if os.name == "posix":
            with contextlib.suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        code = self.process.wait()
        self.outbox.put(None)
        for thread in self.threads:
            thread.join(1)
        self.scratch.empty()
        return Ending(code, time.monotonic() - self.born, None)

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while message := self.outbox.get():
                pipe.write(message)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            try:
                while len(header := pipe.read(4)) == 4:
                    self.inbox.put(pipe.read(frame_size(header)))
                self.inbox.put("ended")
            except Stopped as stopped:
                self.inbox.put(stopped.cause)

    def _watch(self, pipe: IO[bytes]) -> None:
        with pipe:
            while data := os.read(pipe.fileno(), 1 << 16):
                self.output.add(data)
                if flooded(self.output.size - self.forgiven, self.limits):
                    self.inbox.put("output")
                    return
