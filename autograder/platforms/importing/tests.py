"""Other graders' tests as entries of a spec."""

import ast
import doctest
import re
import textwrap
from typing import Any

from ...checks.claims.asserts import Asserts
from ...checks.claims.doctest import Doctest


def identifier(name: str) -> str:
    return re.sub(r"[^\w.-]+", "_", name).strip("_.-") or "question"


def unique(name: str, taken: set[str]) -> str:
    """The name, with a number if it is taken. It is then taken."""
    free, count = name, 1
    while free in taken:
        count += 1
        free = f"{name}_{count}"
    taken.add(free)
    return free


def prompted(source: str, shown: str) -> str:
    """One step of a transcript."""
    first, *more = source.rstrip().split("\n")
    output = [line.rstrip() or "<BLANKLINE>" for line in shown.rstrip().split("\n")] if shown.strip() else []
    return "".join(
        f"{line}\n" for line in [f">>> {first}".rstrip(), *(f"... {line}".rstrip() for line in more), *output]
    )


def transcript_of(text: str) -> str:
    """The examples of a docstring, without its prose. Raises ValueError."""
    examples = doctest.DocTestParser().get_examples(textwrap.dedent(text.expandtabs()))
    return "".join(prompted(example.source, example.want) for example in examples)


def doctest_entry(transcript: str, **options: object) -> dict[str, Any]:
    """Raises ValueError if it would be refused in a spec."""
    Doctest(transcript=transcript)
    return _entry("doctest", "transcript", transcript, options)


def asserts_entry(code: str, **options: object) -> dict[str, Any]:
    """Raises ValueError if it would be refused in a spec."""
    code = "".join(f"{line.rstrip()}\n" for line in code.strip("\n").split("\n"))
    Asserts(code=code)
    return _entry("asserts", "code", code, options)


def _entry(kind: str, key: str, text: str, options: dict[str, object]) -> dict[str, Any]:
    given = {name: value for name, value in options.items() if value}
    return {kind: given | {key: text} if given else text}


def source_of(statement: ast.stmt, code: str) -> str:
    """As it was written, unless it shares a line or is indented."""
    start = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
    written = "\n".join(code.split("\n")[start - 1 : statement.end_lineno])
    try:
        is_whole = ast.dump(ast.parse(textwrap.dedent(written))) == ast.dump(ast.Module([statement], []))
    except SyntaxError:
        is_whole = False
    return textwrap.dedent(written) if is_whole else ast.unparse(statement)


def points_of(value: object) -> int | float | None:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < float("inf"):
        return None
    return int(value) if value == int(value) else value
