"""`subprocess` and `os.system` in a suite. What they start runs on the student's side, beside the submission."""

import functools
import inspect
import os
import re
import subprocess
import sys
from typing import Any

from .protocol import PROCESS
from .remote import handles
from .remote.handles import is_handle

# These start programs to learn about the machine, and would act on whatever the student's side told them.
_LIBRARIES = {"ctypes", "platform", "uuid", "multiprocessing", "numpy", "matplotlib", "joblib", "torch", "pandas"}
STARTS = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn", "os.forkpty"}
_SIGNATURE = inspect.signature(subprocess.Popen)
_PIPE_OR_DEVNULL = (subprocess.PIPE, subprocess.DEVNULL, subprocess.STDOUT)


class Remote(subprocess.Popen):  # type: ignore[type-arg]
    """Its pipes are handles."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        options = _SIGNATURE.bind(*arguments, **named).arguments
        self.args, self.returncode = options.pop("args"), None
        options.pop("preexec_fn", None)  # it is the suite's code, and usually sets limits, which the wall does
        if options.get("pass_fds") or options.get("startupinfo"):
            raise RuntimeError(PROCESS)
        if options.get("env") is not None:  # the name of a test holds its parameters
            options["env"] = {name: text for name, text in options["env"].items() if name != "PYTEST_CURRENT_TEST"}
        typed = None
        if _is_local(options.get("stdin")):
            typed = b"".join(iter(functools.partial(os.read, _descriptor(options.pop("stdin")), 1 << 20), b""))
        kept = [name for name in ("stdout", "stderr") if options.get(name) is None or _is_local(options[name])]
        self._sinks = {name: _sink(options.pop(name, None)) for name in kept}

        command = self.args if isinstance(self.args, str | bytes | os.PathLike) else tuple(self.args)
        folder = os.path.abspath(options.get("cwd") or ".")
        handles.side.folder.name([folder])
        handles.side.folder.name_in_command(_words(command), folder)
        self._child = handles.side.ask("start", command, tuple(options.items()), typed, tuple(kept))
        self.pid, self.stdin, self.stdout, self.stderr = self._child.ends()

    def communicate(self, input: Any = None, timeout: float | None = None) -> Any:
        return self._do("communicate", input, timeout)

    def wait(self, timeout: float | None = None) -> Any:
        return self._do("wait", timeout)

    def poll(self) -> Any:
        return self._do("poll")

    def send_signal(self, sig: int) -> None:
        self._do("send_signal", int(sig))

    def terminate(self) -> None:
        self._do("terminate")

    def kill(self) -> None:
        self._do("kill")

    def _do(self, method: str, *arguments: object) -> Any:
        try:
            return getattr(self._child.process, method)(*arguments)
        finally:
            self.returncode, *added = self._child.news()
            for (name, sink), data in zip(self._sinks.items(), added, strict=True):
                if sink is None:
                    getattr(sys, name).write(bytes.decode(data, errors="replace"))
                else:
                    sink.write(data)
            if self.returncode is not None:
                self._sinks = dict.fromkeys(self._sinks)  # which closes them


def install() -> None:
    def new(kind: type, *_: object, **__: object) -> object:
        return object.__new__(Remote if kind is subprocess.Popen and not _for_a_library() else kind)

    @functools.wraps(os.system)
    def system(command: str) -> int:
        status = Remote(command, shell=True).wait()
        if os.name != "posix":
            return int(status)
        return int(status << 8 if status >= 0 else -status)

    subprocess.Popen.__new__ = new  # type: ignore[assignment,method-assign]
    os.system = sys.modules[os.name].system = system  # type: ignore[assignment,attr-defined]


def refuse() -> None:
    """Any other way would start a program where the submission is not, and a test that it does not crash would pass."""
    if not _for_a_library():
        handles.side.note(PROCESS)
        raise RuntimeError(PROCESS)


def _for_a_library() -> bool:
    """Whether the nearest caller, apart from this package, `os` and `subprocess`, is one of the libraries."""
    frame: Any = sys._getframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in ("autograder", "os", "subprocess"):
        frame = frame.f_back
    return bool(frame) and frame.f_globals.get("__name__", "").partition(".")[0] in _LIBRARIES


def _is_local(stream: object) -> bool:
    """Whether it is an open file of the suite's."""
    return stream is not None and not is_handle(stream) and stream not in _PIPE_OR_DEVNULL


def _descriptor(stream: Any) -> Any:
    return stream if isinstance(stream, int) else stream.fileno()


def _sink(stream: object) -> Any:
    """A copy, since the test may close its own before the process has ended."""
    if stream is None or stream is sys.stdout or stream is sys.stderr:
        return None
    return os.fdopen(os.dup(_descriptor(stream)), "wb", 0)


def _words(command: Any) -> list[str]:
    """Whatever might be a file's name in it, also inside a line for a shell."""
    parts = [os.fsdecode(part) for part in (command if type(command) is tuple else [command])]
    return [*parts, *(word for part in parts for word in re.findall(r"""[^\s"'<>|;&()=]+""", part[:10_000]))]
