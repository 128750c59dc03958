"""What every C and C++ build shares: the crash handler, and precompiled headers. No student's code goes into either."""

import functools
import re
import sys
from pathlib import Path

from .. import sources, toolchain

_SLOW_HEADERS = (b"bits/stdc++.h", b"iostream")
_FIRST_INCLUDE = re.compile(rb"\s*#\s*include\s*<([^>\n]+)>")


def handler(compiler: str) -> list[str]:
    """The object file to link, on a system where it works."""
    finder = toolchain.locate("addr2line")
    if sys.platform != "linux" or not finder:
        return []

    def make(folder: Path) -> None:
        (folder / "crash.c").write_bytes(_handler_source())
        toolchain.run_own(folder, compiler, "-x", "c", "-c", "-O1", "-fPIC", f'-DADDR2LINE="{finder}"', "crash.c")

    made = toolchain.shared("crash.o", [toolchain.version(compiler), finder, _handler_source()], make)
    return [str(made)] if made else []


@functools.cache
def _handler_source() -> bytes:
    return Path(__file__).with_name("crash.c").read_bytes()


def precompiled(compiler: str, options: list[str], files: list[bytes]) -> list[str]:
    """Options that speed up these C++ files.

    gcc uses a precompiled header only where a file itself includes that header first, so a missing `#include` is
    still an error. A build does not wait for one that another worker is making.
    """
    if sys.platform != "linux":  # where g++ is often another compiler
        return []
    firsts = (_FIRST_INCLUDE.match(sources.bare(source)) for source in files)
    headers = sorted({first[1].decode() for first in firsts if first and first[1] in _SLOW_HEADERS})
    found = []
    for header in headers:
        make = functools.partial(_precompile, compiler, options, header)
        if made := toolchain.shared(f"{header}.gch", [toolchain.version(compiler), *options], make, wait=False):
            found += ["-isystem", str(made.parents[header.count("/")])]
    return found


def _precompile(compiler: str, options: list[str], header: str, folder: Path) -> None:
    (folder / "whole.h").write_text(f"#include <{header}>\n")
    (folder / header).parent.mkdir(exist_ok=True)
    toolchain.run_own(folder, compiler, "-x", "c++-header", "-c", "whole.h", "-o", f"{header}.gch", *options)
    (folder / "whole.h").unlink()
    (folder / header).write_text(f"#include_next <{header}>\n")  # for a second `#include`, which cannot use it
