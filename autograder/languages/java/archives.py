"""Archives of the JDK's own classes, with which `java` and `javac` start sooner.

They are made from a program of the grader's, and hold nothing of a student's.
"""

from pathlib import Path

from .. import toolchain

# A warning of the machine's would otherwise be printed among the program's output.
_ALWAYS = ("-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xlog:disable")
LOCALE = ("-Duser.language=en", "-Duser.country=US")  # with no country, an amount of money starts with ¤
_made: dict[str, Path | None] = {}


def make(javac: str, java: str) -> None:
    source = Path(__file__).with_name("Usual.java").read_bytes()

    def dump(folder: Path) -> None:
        (folder / "Usual.java").write_bytes(source)
        toolchain.run_own(folder, javac, "-J-XX:DumpLoadedClassList=javac.txt", "-XDstringConcat=inline", "Usual.java")
        toolchain.run_own(folder, java, *LOCALE, "-XX:DumpLoadedClassList=java.txt", "Usual")
        for tool in ("javac", "java"):
            files = (f"-XX:SharedClassListFile={tool}.txt", f"-XX:SharedArchiveFile={tool}.jsa")
            (folder / "empty").mkdir(exist_ok=True)  # on the class path, so that only the JDK's classes are found
            toolchain.run_own(
                folder / "empty", java, "-Xshare:dump", "-Xmx128m", *(f.replace("=", "=../") for f in files)
            )

    _made[javac] = toolchain.shared("java.jsa", [toolchain.version(javac), source], dump, wait=False)


def options(javac: str, tool: str) -> list[str]:
    """Java starts as usual if an archive is gone, or does not fit."""
    archive = _made.get(javac)
    return [*_ALWAYS, *([f"-XX:SharedArchiveFile={archive.with_stem(tool)}", "-Xshare:auto"] if archive else [])]
