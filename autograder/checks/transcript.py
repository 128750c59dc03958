"""A transcript from the interpreter, as its steps.

doctest's parser would refuse the ragged indentation that pasting from a handout leaves, and is slow to import.
"""

import functools
import re
import textwrap
from typing import NamedTuple

from .base import require_python

_EXCEPTION = re.compile(r"^([\w.]+)(?:: ?(.*))?\Z", re.S)
_BARE_EXCEPTION = re.compile(r"\w+(Error|Exception)(: .*)?")


class Step(NamedTuple):
    source: str
    expected: str
    directives: tuple[str, ...]  # the names in a comment such as `# doctest: +ELLIPSIS`
    raises: tuple[str, str] | None  # the class, and the message if one is given
    whole: str  # `expected`, with the last lines that look like a remark

    def given(self, printed: str) -> "Step":
        """What looks like a remark or an exception is output after all, if a right solution prints it."""
        last = self.whole.rpartition("\n")[2].strip()
        if (self.raises or self.whole != self.expected) and last in map(str.strip, printed.splitlines()):
            return self._replace(expected=self.whole, raises=None)
        return self


@functools.cache
def steps(transcript: str) -> list[Step]:
    entries: list[tuple[list[str], list[str]]] = []
    indent, listening = 0, False
    for line in transcript.splitlines():
        text = line.strip()
        if text.startswith(">>>"):
            indent, listening = line.index(">>>"), True
            entries.append(([line[indent + 4 :] if line[indent + 3 : indent + 4] == " " else text[3:]], []))
        elif not text or (text.startswith("# ") and not listening):
            listening = False
        elif not listening:
            if entries:
                raise ValueError(f"`{text}` follows an empty line. Write <BLANKLINE> for an empty line of output")
        elif (text == "..." or text.startswith("... ")) and not entries[-1][1]:
            entries[-1][0].append(line.lstrip()[4:])
        else:
            entries[-1][1].append("" if text == "<BLANKLINE>" else line[indent:] if not line[:indent].strip() else text)
    script = [_step(textwrap.dedent("\n".join(source)), expected) for source, expected in entries]
    return [step for step in script if "SKIP" not in step.directives]


def _step(source: str, lines: list[str]) -> Step:
    require_python(source, "this example")
    whole = "\n".join(lines)
    while lines and lines[-1].startswith("# ") and "print" not in source:  # a remark on the next step
        lines.pop()
    expected, raises = "\n".join(lines), None
    if expected.startswith("Traceback") or (_BARE_EXCEPTION.fullmatch(expected) and "print" not in source):
        last = [line for line in lines if not line.startswith(("Traceback", " ", "..."))]
        if not (match := _EXCEPTION.match("\n".join(last))):
            raise ValueError("the traceback in this example does not end with an exception")
        raises = (match[1].rpartition(".")[2], match[2] or "")
    directives = re.findall(r"\+([A-Z_]+)", source.partition("# doctest:")[2])
    return Step(source, expected, tuple(directives), raises, whole)
