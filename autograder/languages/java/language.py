"""Java, behind the language hook."""

import glob
import os
import posixpath
import re
from pathlib import PurePosixPath

from ...sandbox.runtime import Runtime
from .. import sources, toolchain
from ..base import Language
from ..connection import Code, Connection
from ..failure import Failure, StudentError
from . import archives, packages

_DECLARED = re.compile(rb"\b(?:class|interface|enum|record)\s+([\w$]+)")
_PUBLIC = re.compile(rb"\bpublic\s+(?:(?:final|abstract|sealed)\s+){0,2}(?:class|interface|enum|record)\s+(\w+)|[{}]")
_WORD = re.compile(rb"[\w$]+")
_SIGNATURE = "public static void main(String[] args)"
_COMPILE_LATER = "-XX:CompileThresholdScaling=20"  # or a fifth of a short run goes on compiling the JDK's start-up
_OWN_USE = 64  # MiB that the virtual machine needs besides its heap


class Java(Language):
    endings = (".java",)
    includes = (".jar", ".class")
    tools = {"javac": "default-jdk-headless"}
    sample = ("Sample.java", "class Sample {}\n")
    terminal = False
    only_programs = True
    last_words = (b'Exception in thread "main" ', b"Error: Main method ")
    failing_statuses = (1,)

    def runtime(self, code: Code) -> Runtime:
        usual = super().runtime(code)
        settings = [*glob.glob("/etc/java*"), *glob.glob("/usr/share/java")]
        return usual._replace(readable=(*usual.readable, *settings))

    def arranged(self, code: Code) -> Code:
        """A file must be named after its public class, and the name that it was sent under may be lost."""
        code = packages.beside_driver(sources.as_utf8(code, self.endings, otherwise="cp1252"))
        file = code.names[0]
        public = _public_class(code.files.get(file, b""))
        name = posixpath.join(posixpath.dirname(file), f"{public}.java")
        if not public or name in code.files or code.build.command:
            return code
        files = {name if other == file else other: data for other, data in code.files.items()}
        return code._replace(files=files, names=[name, *code.names[1:]])

    def make(self, process: Connection) -> tuple[str, int]:
        archives.make(self.tool("javac"), self._java())
        options = ["-encoding", "UTF-8", "-proc:none", "-implicit:none", "-Xmaxerrs", "5", "-XDstringConcat=inline"]
        files = map(sources.argument, _sources(process.code))
        command = [*self._compiler(process), *options, "-d", ".", *_path(process.code), *files]
        printed, status = self.run_tool(process, [*command, "--limit-modules", "java.base"])  # a tenth quicker
        return self.run_tool(process, command) if status else (printed, status)

    def program(self, process: Connection) -> list[str]:
        code = process.code
        if code.build.executable.endswith(".jar"):
            return [*self._machine(process), "-jar", code.build.executable]
        folder, main = _main_class(process)
        return [*self._machine(process), *_path(code, folder), main]

    def wrappers(self, process: Connection) -> dict[str, str]:
        archives.make(self.tool("javac"), self._java())
        return {"java": toolchain.wrapper(self._machine(process)), "javac": toolchain.wrapper(self._compiler(process))}

    def reserves_memory(self, process: Connection) -> bool:
        return True

    def diagnose(self, last_words: str, status: int, process: Connection) -> Failure | None:
        from . import errors

        if self.last_words[1].decode() in last_words:
            return Failure("wrong", f"Your `main` must be declared as `{_SIGNATURE}`.")
        _, thrown, report = last_words.partition(self.last_words[0].decode())
        return errors.diagnose(report, process) if thrown else None

    def _java(self) -> str:
        """The one beside the compiler, which is sure to understand its classes."""
        compiler = os.path.realpath(self.tool("javac"))
        return os.path.join(os.path.dirname(compiler), os.path.basename(compiler).replace("javac", "java"))

    def _machine(self, process: Connection) -> list[str]:
        """Left alone, Java would size its heap by the computer's memory."""
        memory = process.limits.memory
        heap, stack = max(memory - _OWN_USE, memory // 2), min(64, memory // 8)
        sizes = [f"-Xmx{heap}m", "-XX:NewRatio=5", f"-Xss{stack}m", "-XX:MaxJavaStackTraceDepth=40"]
        return [self._java(), *archives.options(self.tool("javac"), "java"), *archives.LOCALE, *sizes, _COMPILE_LATER]

    def _compiler(self, process: Connection) -> list[str]:
        options = [*archives.options(self.tool("javac"), "javac"), "-XX:TieredStopAtLevel=1"]
        options.append(f"-Xmx{process.limits.memory // 2}m")
        return [self.tool("javac"), *(f"-J{option}" for option in options)]


def _path(code: Code, classes: str = ".") -> list[str]:
    return ["-cp", os.pathsep.join([classes, *(name for name in code.provided if name.endswith(".jar"))])]


def _public_class(source: bytes) -> str:
    depth = 0
    for found in _PUBLIC.finditer(sources.bare(source)):
        depth += {b"{": 1, b"}": -1}.get(found[0], 0)
        if found[1] and not depth:
            return found[1].decode()[:200]
    return ""


def _sources(code: Code) -> list[str]:
    """Those that are asked for or provided, and the student's others that they use. One left over may be broken."""
    texts = {name: sources.bare(data) for name, data in code.files.items() if name.endswith(".java")}
    chosen = [name for name in dict.fromkeys([*code.provided, *code.names]) if name in texts]
    homes: dict[bytes, str] = {}
    for name in [*chosen, *sorted(texts, key=lambda name: (name.count("/"), len(name)))]:
        for declared in _DECLARED.findall(texts[name]):
            homes.setdefault(declared, name)
    for name in texts.keys() - chosen:  # a class's own file wins over another that has one of that name inside it
        stem = PurePosixPath(name).stem.encode(errors="replace")
        if homes.get(stem) not in chosen and PurePosixPath(homes.get(stem, name)).name != PurePosixPath(name).name:
            homes[stem] = name
    for name in chosen:
        used = {homes[word] for word in set(_WORD.findall(texts[name])) if word in homes}
        chosen += sorted(used.difference(chosen))
    return chosen


def _main_class(process: Connection) -> tuple[str, str]:
    """Its folder and its name: the spec's, a provided driver, the first file's, or any that has a `main`."""
    code, start = process.code, f"{process.folder}/"
    classes = {name: data for name, data in process.built.items() if name.endswith(".class")}
    mains = [name for name, data in classes.items() if _constant(b"main") in data]
    mains.sort(key=lambda name: _constant(b"([Ljava/lang/String;)V") not in classes[name])
    if code.build.executable:
        ending = f"/{code.build.executable.replace('.', '/')}.class"
        mains = [name for name in mains if f"/{name}".endswith(ending)]
    for file in (*code.provided, *code.names):
        stem, source = PurePosixPath(file).stem, PurePosixPath(file).name.encode(errors="replace")
        own = [name for name in mains if file.endswith(".java") and _constant(source) in classes[name]]
        if own:
            mains = sorted(own, key=lambda name: PurePosixPath(name).stem != stem)
            break
    if not mains:
        raise StudentError(Failure("wrong", f"{code.build.executable or code.names[0]} has no `{_SIGNATURE}`."))
    parts = mains[0].removeprefix(start).removesuffix(".class").split("/")
    names = ("/".join(parts[depth:]).encode() for depth in range(len(parts)))  # one of them is in the class itself
    depth = next((depth for depth, name in enumerate(names) if _constant(name) in classes[mains[0]]), 0)
    return "/".join(parts[:depth]) or ".", ".".join(parts[depth:])


def _constant(text: bytes) -> bytes:
    """As a class file has it."""
    return b"\x01" + len(text).to_bytes(2, "big") + text
