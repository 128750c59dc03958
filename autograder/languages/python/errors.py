"""An exception of the student's, in words that they can act on."""

import builtins
import re
import sys
from collections.abc import Mapping

from msgspec.structs import replace

from ...errors import GraderError
from ...values.text import cut
from .. import traces
from ..connection import Code, Connection
from ..failure import Failure, Raised, stopped
from .packages import installed

Frame = tuple[str, int, str]  # a file, a line in it, and the function there

_GUARD = 'Put code that should not run on import under `if __name__ == "__main__":`.'
_PYTHON_2_SYNTAX = re.compile(rb"^[ \t]{0,80}(print +[\w\"'\[]|except +\w+ *, *\w+ *:)|\blambda *\(", re.M)
_STACK_LINE = re.compile(r'^  File ".*?autograder-\w+[/\\]work[/\\](.*)", line (\d{1,9}) in (.*)$', re.M)
_MOST_SOURCE = 1 << 20  # bytes of a file that are looked at
_PYTHON_2_NAMES = {"xrange", "raw_input", "unicode", "basestring", "iteritems", "itervalues", "iterkeys"}
_PYTHON_2_NAMES |= {"has_key", "maxint", "cPickle", "izip"}
_INSTALLED_AS = {"sklearn": "scikit-learn", "PIL": "pillow", "yaml": "PyYAML"}


def explain(error: Raised, process: Connection, code: Code) -> Failure:
    kind = _built_in(error.classes)
    if kind == "ModuleNotFoundError" and (missing := _missing(error.name.partition(".")[0], code)):
        return missing
    if kind == "MemoryError":
        return _placed(stopped("memory", 0, process.limits, 0), error.frames[:10], code)
    if kind == "OSError" and error.text.startswith("[Errno 27]"):
        return stopped("disk", 0, process.limits, 0)
    process.found_disk_full |= "No space left" in error.text or "disk is full" in error.text

    frames, trace = _traceback(error.frames[:10], code.files)
    text = cut(error.text, 2000)
    last = cut(error.classes[0], 100) if error.classes else kind
    if text:
        last += f": {text}"
    if process.being:
        place = f" at {frames[-1][0]}, line {frames[-1][1]}" if frames else ""
        message = f"Your code could not be {process.being}{place}: {cut(last, 300).rstrip('.')}."
    else:
        message = f"Your code raised {kind}{_place(frames, code)}."
    advice = _advice(error, kind, frames, code, importing=bool(process.being))
    return Failure("exception", f"{message} {advice}".rstrip(), "\n".join([*trace, last]), error.classes[:20], text)


def locate(failure: Failure, stack: str, process: Connection, code: Code) -> Failure:
    """`stack` is as faulthandler writes it, the innermost call first."""
    start = f"{process.folder}/".lstrip("/")
    frames = [
        (path.replace("\\", "/").removeprefix(start), int(line), function)
        for path, line, function in _STACK_LINE.findall(stack.partition("Current thread")[2] or stack)
    ]
    return _placed(failure, frames[:10][::-1], code)


def _placed(failure: Failure, claimed: list[Frame], code: Code) -> Failure:
    frames, trace = _traceback(claimed, code.files)
    message = failure.message
    if place := _place(frames, code):
        message += f" It was{place}."
    return replace(failure, message=message, detail="\n".join([*trace, failure.detail]).strip())


def _place(frames: list[Frame], code: Code) -> str:
    return traces.place([traces.Frame(*frame) for frame in reversed(frames)], code)


def _lines(source: bytes) -> list[bytes]:
    return source[:_MOST_SOURCE].splitlines()


def _built_in(classes: tuple[str, ...]) -> str:
    """The first class that is Python's own. The name of any other could carry an input."""
    for name in classes:
        kind = getattr(builtins, name, None)
        if isinstance(kind, type) and issubclass(kind, BaseException):
            return name
    return "Exception"


def _missing(module: str, code: Code) -> Failure | None:
    """Raises GraderError if the course should have had the module."""
    if module in code.packages and module not in installed(code.packages).places:
        name = _INSTALLED_AS.get(module, module)
        raise GraderError(f"{name} is allowed but not installed. Run: python -m pip install {name}")
    if f"{module}.py" in code.names and f"{module}.py" not in code.files:
        return Failure("missing", f"{module}.py is missing from your submission.")
    return None


def _traceback(claimed: list[Frame], files: Mapping[str, bytes]) -> tuple[list[Frame], list[str]]:
    """The frames that lie in the submission, and the lines that show them."""
    sources = {file: _lines(files[file]) for file, _, _ in claimed if file in files}
    frames = [(file, line, function) for file, line, function in claimed if 0 < line <= len(sources.get(file, ()))]
    trace = ["Traceback (most recent call last):"] if frames else []
    for file, line, function in frames:
        statement = sources[file][line - 1].decode(errors="replace").strip()
        trace += [f'  File "{file}", line {line}, in {cut(function, 100)}', f"    {cut(statement, 200)}"]
    return frames, trace


def _advice(error: Raised, kind: str, frames: list[Frame], code: Code, importing: bool) -> str:
    source = code.files[frames[-1][0]][:_MOST_SOURCE] if frames else b""
    name = error.name.partition(".")[0]
    written = name.isidentifier() and name.encode() in source  # so naming it gives nothing away
    syntax = "SyntaxError" in error.classes
    if (syntax and _PYTHON_2_SYNTAX.search(source)) or (written and name in _PYTHON_2_NAMES):
        return "This looks like Python 2; the grader runs Python 3."
    if kind == "ModuleNotFoundError" and written and name not in {*sys.stdlib_module_names, *code.packages}:
        allowed = ", ".join(["the standard library", *code.packages])
        return f"`{name}` is neither allowed nor in your submission: use only {allowed} and your own modules."
    if kind in ("SystemExit", "EOFError"):
        action = "It exits the program." if kind == "SystemExit" else "It asks for input, and there is none."
        return f"{action} {_GUARD}" if importing else action
    if importing and frames and not syntax and "ImportError" not in error.classes:
        return f"Line {frames[0][1]} of {frames[0][0]} runs on import. {_GUARD}"
    return ""
