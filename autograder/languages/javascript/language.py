"""JavaScript, behind the language hook."""

import re
from pathlib import Path
from urllib.parse import unquote

from ...values.text import cut
from .. import sources, toolchain
from ..base import Language
from ..connection import Code, Connection
from ..failure import Failure, stopped
from ..traces import Frame, placed, without_folder

_UNCAUGHT, _HEAP_FULL = "[Uncaught]\n", "<--- Last few GCs --->"  # preload.cjs writes the first
_PRELOAD = Path(__file__).with_name("preload.cjs")
_CALL = re.compile(r"^    at (?:(.{1,300}?) \()?(.{1,500}?):(\d{1,9}):\d+\)?(?: \{)?$", re.M)
_ORIGIN = re.compile(r"\s*(.{1,500}):(\d{1,9})\n.*\n.*\^.*\n")
# A message is shown where inputs are held out, and the name of any other class could carry one.
_KNOWN = ("Error", "RangeError", "ReferenceError", "SyntaxError", "TypeError")
_OWN_USE = 96  # MiB that Node needs besides its old objects


class JavaScript(Language):
    endings = (".js", ".mjs", ".cjs")
    includes = endings
    tools = {"node": "nodejs"}
    readable = ("/usr/share/nodejs",)  # where Debian keeps parts of it
    environment = {"OPENSSL_CONF": "/dev/null"}
    sample = ("sample.js", "\n")
    terminal = False
    only_programs = True
    last_words = (_UNCAUGHT.encode(), _HEAP_FULL.encode())
    failing_statuses = (1, 7, 134)

    def arranged(self, code: Code) -> Code:
        return sources.as_utf8(code, self.endings, otherwise="cp1252")

    def build(self, file: str) -> list[str]:
        return [self.tool("node"), "--check", sources.argument(file)]

    def make(self, process: Connection) -> tuple[str, int]:
        printed, status = super().make(process)
        return re.sub(r"^(    at .*|Node\.js v.*)\n", "", printed, flags=re.M), status

    def program(self, process: Connection) -> list[str]:
        code, hook = process.code, toolchain.shared_text(_PRELOAD.name, _PRELOAD.read_bytes())
        drivers = [name for name in code.provided if re.fullmatch(r"main\.[mc]?js", name)]
        file = code.build.executable or [*drivers, *code.names][0]
        return [*self._node(process), "--require", str(hook), sources.argument(file)]

    def wrappers(self, process: Connection) -> dict[str, str]:
        return {"node": toolchain.wrapper(self._node(process))}

    def diagnose(self, last_words: str, status: int, process: Connection) -> Failure | None:
        if _HEAP_FULL in last_words:
            return stopped("memory", 0, process.limits, 0)
        if _UNCAUGHT not in last_words:
            return None
        report = last_words.rpartition(_UNCAUGHT)[2]
        frames = [Frame(unquote(path), int(line), function) for function, path, line in _CALL.findall(report)]
        if origin := _ORIGIN.match(report):
            report = report[origin.end() :]
            if not frames or "SyntaxError" in report:
                frames.insert(0, Frame(unquote(origin[1]), int(origin[2]), ""))
        said = re.split(r"\n(?:    at |\(Use `node|\nNode\.js v)", report)[0].strip()
        kind = re.split(r"\W", said)[0]
        message = f"Your code threw {kind if kind in _KNOWN else 'an exception'}."
        if "Maximum call stack size" in said:
            message += " Look for recursion without end."
        return placed(Failure("exception", message, without_folder(cut(said, 2000))), frames, process.code)

    def _node(self, process: Connection) -> list[str]:
        memory = process.limits.memory
        heap = f"--max-old-space-size={max(memory - _OWN_USE, memory // 2)}"
        return [self.tool("node"), heap, "--no-memory-reducer"]  # whose timer would hide that it waits for input
