"""What a signal, an uncaught exception or a sanitizer's report means, and at which of the student's lines."""

import re
import signal

from msgspec.structs import replace

from ...values.text import cut
from ..connection import Code, Connection
from ..failure import Failure, stopped
from ..traces import Frame, own_frames, placed, shown

_STOPPED = "[Stopped: "  # as crash.c writes it

_CALL = re.compile(r"^(?: \(inlined by\) )?(.{1,1000}) at (.{1,500}):(\d{1,9})(?: \(.*\))?$", re.M)
_SANITIZER_CALL = re.compile(r"^ +#\d+ 0x\w+ in (.{1,1000}) (\S{1,500}?):(\d{1,9})(?::\d+)?$", re.M)
_THROWN = re.compile(r"terminate called after throwing an instance of '(.*)'\n(?: +what\(\): +(.*))?")
_ADDRESS = re.compile(r"ERROR: AddressSanitizer: (?:attempting )?([\w-]+)")
_UNDEFINED = re.compile(r": runtime error: (.*)")
_ASSERTION = re.compile(r"Assertion [`'‘].* failed")
_HEAP = re.compile(r"^(?:free|malloc|realloc|munmap_chunk)\(\): .*|^double free .*|^corrupted .*", re.M)
# A message is shown where inputs are held out, so it has only these words, and never the program's own.
_EXCEPTIONS = ("out_of_range", "invalid_argument", "length_error", "logic_error", "runtime_error", "domain_error")
_MISUSES = {
    "heap-buffer-overflow": "went outside a block of memory that it allocated",
    "stack-buffer-overflow": "went past the end of a local array",
    "stack-buffer-underflow": "went before the start of a local array",
    "dynamic-stack-buffer-overflow": "went outside a local array",
    "global-buffer-overflow": "went outside a global array or a string",
    "heap-use-after-free": "used memory after freeing it",
    "stack-use-after-scope": "used a local variable after its block ended",
    "stack-use-after-return": "used a local variable after its function returned",
    "double-free": "freed the same memory twice",
    "free": "freed memory that it had not allocated",
    "alloc-dealloc-mismatch": "freed memory in a way that does not match `new`, `new[]` or `malloc`",
}
_UNDEFINED_KINDS = {
    "integer overflow": "a signed integer overflowed",
    "division by zero": "it divided by zero",
    "null pointer": "it used a null pointer",
    "out of bounds": "an index was outside its array",
    "insufficient space": "it went outside an object",
    "shift": "a shift was out of range",
    "without returning a value": "a function ended without returning a value",
}


def diagnose(last_words: str, status: int, process: Connection) -> Failure:
    before, _, calls = last_words.rpartition(_STOPPED)
    said = process.output[-2000:] + (before if _STOPPED in last_words else last_words)
    failure = stopped("ended", status, process.limits, 0)
    if status == -signal.SIGABRT:
        failure = _aborted(said, process) or failure
    elif status == -signal.SIGFPE:
        failure = Failure("crash", "Your code crashed with an arithmetic error: look for a division or `%` by zero.")
    elif calls.startswith("stack overflow"):
        advice = "Look for recursion without end, or a very large local array."
        failure = Failure("crash", f"Your code crashed with a segmentation fault: its stack overflowed. {advice}")
    failure = locate(failure, calls, process.code)
    return replace(failure, detail="\n".join([failure.detail, *_history(before, process.code)]).strip("\n"))


def locate(failure: Failure, last_words: str, code: Code) -> Failure:
    return placed(failure, _frames(_CALL, last_words), code)


def _aborted(said: str, process: Connection) -> Failure | None:
    if misuse := _ADDRESS.search(said):
        meaning = _MISUSES.get(misuse[1], "used memory wrongly")
        return Failure("crash", f"Your code {meaning}.", f"AddressSanitizer: {cut(misuse[1], 100)}")
    if undefined := _UNDEFINED.search(said):
        meaning = next((f": {words}" for kind, words in _UNDEFINED_KINDS.items() if kind in undefined[1]), "")
        return Failure("crash", f"Your code has undefined behaviour{meaning}.", cut(undefined[1], 300))
    if thrown := _THROWN.search(said):
        if thrown[1] == "std::bad_alloc":
            return stopped("memory", 0, process.limits, 0)
        kind = thrown[1] if thrown[1].removeprefix("std::") in _EXCEPTIONS else "an exception"
        detail = cut(": ".join(filter(None, thrown.groups())), 1000)
        return Failure("exception", f"Your code threw {kind}, and nothing caught it.", detail)
    if assertion := _ASSERTION.search(said):
        return Failure("crash", "An assertion failed.", cut(assertion[0], 300))
    if "stack smashing detected" in said:
        return Failure("crash", "Your code crashed: it wrote past the end of a local array.")
    if heap := _HEAP.search(said):
        meaning = "it freed memory twice, freed what it had not allocated, or had written outside a block"
        return Failure("crash", f"Your code crashed: {meaning}.", cut(heap[0], 300))
    return None


def _history(report: str, code: Code) -> list[str]:
    """Where the address sanitizer says that the memory was freed, and where it came from."""
    lines = []
    for deed, calls in re.findall(r"(freed|allocated) by thread \w+ here:\n((?: +#.*\n)+)", report)[:2]:
        if frames := own_frames(_frames(_SANITIZER_CALL, calls), code):
            lines += [f"The memory was {deed} at:", *shown(frames[:1], code)]
    return lines


def _frames(pattern: re.Pattern[str], text: str) -> list[Frame]:
    return [Frame(path, int(line), function.partition("(")[0]) for function, path, line in pattern.findall(text)]
