"""C and C++, behind the language hook."""

import posixpath
import re
import shlex
import sys
from functools import partial
from pathlib import PurePosixPath
from typing import ClassVar

from ...sandbox.runtime import Runtime
from ...sandbox.scratch import PROGRAMS
from ...values.text import cut
from .. import sources, toolchain
from ..base import Language
from ..connection import Code, Connection
from ..failure import Failure, StudentError
from . import shared

_C, _CPP = (".c",), (".cpp", ".cc", ".cxx", ".c++", ".C")
_HEADERS = (".h", ".hpp", ".hh", ".hxx", ".tpp", ".inc")
_COMPILERS = ("gcc", "g++", "cc", "c++", "clang", "clang++")
_LIBRARIES = ("/lib", "/usr/lib", "/usr/local/lib")  # which gold lists
_LINES = ("-gdwarf-4", "-g1")  # enough to find a line. With version 5, addr2line may name the wrong file
_SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-fno-omit-frame-pointer")
_MAIN = re.compile(rb"\bmain\s*\([^(){};]{0,200}\)\s*(->\s*int\s*|try\s*)?\{")
_VOID_MAIN = re.compile(rb"\bvoid\s+main\s*\(")
_UNDEFINED = re.compile("undefined reference|Undefined symbols")
_NO_MAIN = re.compile(r"undefined reference to [`']main'")
_INCLUDED = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]', re.M)
# The linker cannot mark its output as a program behind the wall, but keeps the mode of an empty file that is there.
_WHEN_LINKING = """out=a.out last=
for word; do
    case $word in
        -c | -S | -E | -M | -MM | -r | -fsyntax-only | --version | -dump* | -print*) out= && break ;;
        -o?*) out=${word#-o} ;;
    esac
    [ "$last" = -o ] && out=$word
    last=$word
done
if [ -n "$out" ] && [ "${*:--v}" != -v ]; then
    [ -f "$out" ] && rm -f -- "$out"
    [ -e "$out" ] || { cp -- "$0" "$out" && true >"$out"; } 2>/dev/null
    set -- "$@" %s
fi
"""


class C(Language):
    endings: ClassVar[tuple[str, ...]] = _C
    headers = _HEADERS
    includes = (*_C, *_CPP, *_HEADERS, ".o", ".a")
    tools = {"gcc": "build-essential"}
    only_programs = True
    last_words = (b"[Stopped: ", b"terminate called ", b"=" * 65 + b"\n")  # crash.c's, C++'s, the sanitizer's
    sample = ("sample.c", '#include <stdio.h>\nint main(void) { return puts(""); }\n')
    compiler = "gcc"
    # On Linux, these save a little on each build and each start.
    quick: ClassVar[tuple[str, ...]] = (
        "-fno-canonical-system-headers",
        "-fno-use-linker-plugin",
        "-static-libgcc",
        "-Wl,--build-id=none",
    )

    def runtime(self, code: Code) -> Runtime:
        return super().runtime(code)._replace(listable=_LIBRARIES)

    def arranged(self, code: Code) -> Code:
        return _with_includes_spelt(sources.as_utf8(code, (*_C, *_CPP, *_HEADERS)))

    def make(self, process: Connection) -> tuple[str, int]:
        """The student's other files are used only if they are needed, since one may be an old copy."""
        code = process.code
        chosen, others = self._sources(code)
        compiler, options = self.tool(self.compiler), [*_LINES, *_options(code)]
        command = [compiler, "-pipe", "-fmax-errors=5", "-o", _executable(code)]
        command += self.quick if sys.platform == "linux" else ()
        command += shared.precompiled(compiler, options, [code.files[name] for name in chosen if name.endswith(_CPP)])
        if sum(_has_main(code.files[name]) for name in chosen) > 1 and sys.platform == "linux":
            command.append("-Wl,--allow-multiple-definition")  # the driver's comes first, and wins
        folders = sorted({posixpath.dirname(name) or "." for name in code.provided if name.endswith(_HEADERS)})
        command += [part for folder in folders for part in ("-idirafter", folder)]  # for `#include <given.h>`
        if code.build.sanitize and sys.platform == "linux":
            command.append("-no-pie")  # or some kernels now and then load it where the sanitizer keeps its records
        elif toolchain.locate("ld.gold") and "sanitize" not in code.build.cflags:
            command.append("-fuse-ld=gold")  # linking is most of a small build, and this takes half as long
        objects = [name for name in code.provided if name.endswith((".o", ".a"))]
        rest = [*objects, *self._linked(code), *options]
        has_mathematics = any(b"math" in code.files[name] for name in chosen)  # that library slows the linker
        libraries = ["-lm"] * has_mathematics
        printed, status = self.run_tool(process, [*command, *map(sources.argument, chosen), *rest, *libraries])
        for more in ([] if has_mathematics else [chosen]) + ([chosen + others] if others else []):
            if status and _UNDEFINED.search(printed):
                printed, status = self.run_tool(process, [*command, *map(sources.argument, more), *rest, "-lm"])
        if status and _NO_MAIN.search(printed):
            return "There is no `main` function, which is where a program starts.", status
        return printed, status

    def _linked(self, code: Code) -> list[str]:
        """What the linker is given besides the program itself."""
        handler = shared.handler(self.tool(self.compiler))
        texts = (code.files.get(name, b"") for name in (*code.provided, *code.names) if name.endswith((*_C, *_CPP)))
        program = next(filter(_has_main, texts), b"")
        is_void = _VOID_MAIN.search(sources.bare(program))
        words = [*handler, "--wrap=main"] if handler and is_void else handler
        return [part for word in words for part in ("-Xlinker", word)]

    def _sources(self, code: Code) -> tuple[list[str], list[str]]:
        """Those to compile, and the student's others that are no programs of their own."""
        every = {name: data for name, data in code.files.items() if name.endswith((*self.endings, *_C))}
        named = [name for name in dict.fromkeys([*code.provided, *code.names]) if name in every]
        named.sort(key=lambda name: not name.endswith(self.endings))
        readers = [*named, *(name for name in code.files if name.endswith(_HEADERS))]
        paths = (path for name in readers for path in _INCLUDED.findall(code.files[name]))
        included = {posixpath.basename(path.decode(errors="replace")) for path in paths}
        alone = [name for name in every if posixpath.basename(name) not in included]
        programs = [name for name in named if name in alone and _has_main(every[name])]
        rivals = set(programs[1:]) - {code.names[0]}
        others = [name for name in alone if name not in named and not _has_main(every[name])]
        return [name for name in named if name in alone and name not in rivals] or code.names[:1], others

    def program(self, process: Connection) -> list[str]:
        """That of the expected name, or else the only one that the build made."""
        wanted, start = _executable(process.code), f"{process.folder}/"
        made = [name.removeprefix(start) for name, data in process.built.items() if _is_program(name, data)]
        if wanted in made or f"{wanted}.exe" in made:
            return [f"./{wanted}"]
        if len(made) == 1 and not process.code.build.executable:
            return [f"./{made[0]}"]
        detail = f"It made: {cut(', '.join(made), 500)}" if made else ""
        raise StudentError(Failure("wrong", f"The build did not make a program named {wanted}.", detail))

    def wrappers(self, process: Connection) -> dict[str, str]:
        linked = shlex.join(self._linked(process.code))
        paths = {name: path for name in _COMPILERS if (path := toolchain.locate(name))}
        start, options = _WHEN_LINKING % linked, _options(process.code)
        return {name: start + toolchain.wrapper([path, *_LINES], options) for name, path in paths.items()}

    def reserves_memory(self, process: Connection) -> bool:
        return process.code.build.sanitize or any(b"__asan_init" in data for data in process.built.values())

    def diagnose(self, last_words: str, status: int, process: Connection) -> Failure | None:
        from . import errors

        return errors.diagnose(last_words, status, process)

    def locate(self, failure: Failure, last_words: str, process: Connection) -> Failure:
        from . import errors

        return errors.locate(failure, last_words, process.code)


class Cpp(C):
    endings = _CPP
    tools = {"g++": "build-essential"}
    sample = ("sample.cpp", "#include <string>\nint main() { return std::string(20, 1).size(); }\n")
    compiler = "g++"
    quick = ()


def _with_includes_spelt(code: Code) -> Code:
    """On Windows and macOS, `#include "List.h"` finds list.h."""
    by_small_letters = {name.lower(): name for name in code.files}

    def spelt(file: str, found: re.Match[bytes]) -> bytes:
        folder = posixpath.dirname(file)
        path = posixpath.normpath(posixpath.join(folder, found[1].decode(errors="replace").replace("\\", "/")))
        meant = path if path in code.files else by_small_letters.get(path.lower())
        if not meant or meant == file or not found[0].endswith(b'"'):  # String.h may include "string.h"
            return found[0]
        return b'#include "%b"' % posixpath.relpath(meant, folder or ".").encode(errors="replace")

    files = dict(code.files)
    for name, data in code.files.items():
        if name.endswith((*_C, *_CPP, *_HEADERS)):
            files[name] = _INCLUDED.sub(partial(spelt, name), data)
    return code._replace(files=files)


def _options(code: Code) -> list[str]:
    return ["-pthread", *(_SANITIZERS if code.build.sanitize else ()), *shlex.split(code.build.cflags)]


def _executable(code: Code) -> str:
    stem = PurePosixPath(code.names[0]).stem
    is_taken = stem in code.provided or any(f"/{stem}/" in f"/{name}" for name in code.files)
    return code.build.executable or (f"{stem}.out" if is_taken else stem)


def _is_program(name: str, data: bytes) -> bool:
    is_part = name.endswith((".o", ".so", ".dylib")) or ".so." in name or "CMakeFiles/" in name
    return name.endswith(".exe") or (data.startswith(PROGRAMS) and not is_part)


def _has_main(source: bytes) -> bool:
    return b"main" in source and bool(_MAIN.search(sources.bare(source)))
