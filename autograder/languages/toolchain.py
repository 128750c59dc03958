"""The programs that a language needs, and what the judge makes with them once for all students."""

import contextlib
import functools
import os
import shlex
import shutil
import stat
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from ..errors import GraderError
from ..formats.files import digest

BUILD_TOOLS = {"make": "make", "cmake": "cmake", "ninja": "ninja-build"}  # and their Debian packages
_PARTS = ("bin", "lib", "lib64", "libexec", "include", "conf", "release")

locate = functools.cache(shutil.which)


def find(program: str, package: str) -> str:
    path = locate(program)
    if not path:
        raise GraderError(f"{program} is not installed. On Debian or Ubuntu, run: apt-get install {package}")
    return os.path.abspath(path)


def version(program: str) -> str:
    """Changes when the program is upgraded or replaced. Asking the program itself would take far longer."""
    path = locate(program)
    if not path:
        return ""
    facts = os.stat(path)
    return f"{os.path.realpath(path)} {facts.st_size} {facts.st_mtime_ns}"


@functools.cache
def installation(path: str) -> list[str]:
    """What a program reads of the place where it is installed. That may be a home folder, so not all of it."""
    real = Path(path).resolve()
    prefix = real.parent.parent
    if prefix == Path("/usr"):  # which every test may read
        return []
    parts = [*(prefix / part for part in _PARTS), *prefix.glob("*-linux-gnu"), *prefix.glob("share/cmake*")]
    return [str(real), *(str(part) for part in parts if part.exists())]


@functools.cache
def shared_folder() -> str:
    """Every test may read it. Only the judge writes there, and never anything that came from a submission."""
    user = os.geteuid() if os.name == "posix" else 0
    folder = os.path.join(os.path.realpath(tempfile.gettempdir()), f"autograder.tools.{user}")
    with contextlib.suppress(FileExistsError):
        os.mkdir(folder, 0o755)
    if os.name == "posix":
        facts = os.lstat(folder)
        if not stat.S_ISDIR(facts.st_mode) or facts.st_uid != user or facts.st_mode & 0o022:
            raise GraderError(f"{folder} is not this user's alone, so it cannot be trusted. Remove it, or set TMPDIR")
        os.chmod(folder, 0o755)
    return folder


def shared(file: str, inputs: Iterable[str | bytes], make: Callable[[Path], object], wait: bool = True) -> Path | None:
    """A file that `make` writes in the folder that it is given, once for these inputs.

    None if it wrote none; or, without `wait`, if another process is making it now.
    """
    folder = Path(shared_folder(), digest([file, *inputs])[:24])
    if not (folder / file).exists() and folder not in _tried:
        with open(f"{folder}.lock", "wb") as lock:
            if not _take(lock.fileno(), wait):
                return None
            if not (folder / file).exists():
                _make(folder, make)
            if not (folder / file).exists():
                _tried.add(folder)
    return folder / file if (folder / file).exists() else None


_tried: set[Path] = set()


def _take(lock: int, wait: bool) -> bool:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(lock, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def _make(folder: Path, make: Callable[[Path], object]) -> None:
    """The folder appears whole or not at all."""
    partial = folder.with_suffix(".partial")
    for old in (partial, folder):
        shutil.rmtree(old, ignore_errors=True)
    partial.mkdir(0o700)
    try:
        make(partial)
    except subprocess.CalledProcessError:
        shutil.rmtree(partial)
        return
    for path in (*partial.rglob("*"), partial):
        path.chmod(0o755)
    partial.rename(folder)


def run_own(folder: Path, *command: str) -> None:
    """Run a tool on the grader's own code, outside the wall, and untouched by settings such as CPATH."""
    environment = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ}
    environment |= {"TMPDIR": str(folder), "LC_ALL": "C.UTF-8"}
    subprocess.run(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=True)


def shared_text(file: str, text: bytes) -> Path:
    path = shared(file, [text], lambda folder: (folder / file).write_bytes(text))
    assert path
    return path


def wrappers(scripts: Mapping[str, str]) -> str:
    """A folder of shell scripts. First on the PATH, they give a Makefile's compiler the grader's options."""

    def make(folder: Path) -> None:
        for name, script in scripts.items():
            (folder / name).write_text(f"#!/bin/sh\n{script}\n")

    path = shared(next(iter(scripts)), [repr(scripts)], make) if scripts else None
    return str(path.parent) if path else ""


def wrapper(before: list[str], after: Iterable[str] = ()) -> str:
    return f'exec {shlex.join(before)} "$@" {shlex.join(after)}'
