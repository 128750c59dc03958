"""An exception that ended a Java program, in words that a student can act on."""

import re

from ...values.text import cut
from ..connection import Connection
from ..failure import Failure, stopped
from ..traces import Frame, placed

# The JDK's own frames name their module, as in `java.base/`, and so do not match.
_CALL = re.compile(r"^\tat ([^\s/(]{1,500})\(([^:()]{1,300}):(\d{1,9})\)$", re.M)
# A message is shown where inputs are held out, and the name of any other class could carry one.
_KNOWN = {
    "ArithmeticException": "Look for a division or `%` by zero.",
    "ArrayIndexOutOfBoundsException": "",
    "AssertionError": "",
    "ClassCastException": "",
    "ConcurrentModificationException": "It changed a collection while looping over it.",
    "EmptyStackException": "",
    "ExceptionInInitializerError": "",
    "FileNotFoundException": "",
    "IOException": "",
    "IllegalArgumentException": "",
    "IllegalStateException": "",
    "IndexOutOfBoundsException": "",
    "InputMismatchException": "The next input is not of the kind that it asked for.",
    "NegativeArraySizeException": "",
    "NoSuchElementException": "It may have read past the end of the input, or made more than one Scanner.",
    "NullPointerException": "",
    "NumberFormatException": "",
    "RuntimeException": "",
    "StackOverflowError": "Look for recursion without end.",
    "StringIndexOutOfBoundsException": "",
    "UnsupportedOperationException": "",
}


def diagnose(report: str, process: Connection) -> Failure:
    report = report.replace("\r\n", "\n")
    said = report.partition("\n\tat ")[0].strip()
    kind = said.partition(":")[0].rpartition(".")[2]
    causes = re.findall(r"^Caused by: .*", report, re.M)[:3]
    if kind == "OutOfMemoryError":
        failure = stopped("memory", 0, process.limits, 0)
    else:
        message = f"Your code threw {kind if kind in _KNOWN else 'an exception'}. {_KNOWN.get(kind, '')}"
        failure = Failure("exception", message.rstrip(), cut("\n".join([said, *causes]), 2000))
    calls = _CALL.findall(report.rpartition("\nCaused by: ")[2]) + _CALL.findall(report) * bool(causes)
    return placed(failure, [Frame(file, int(line), method) for method, file, line in calls], process.code)
