"""A test's own Python code, made ready to send."""

import ast
import functools
import marshal


@functools.lru_cache(maxsize=4096)
def split(code: str) -> tuple[str, str]:
    """Code as its leading statements and its final expression; either may be empty."""
    body = ast.parse(code).body
    if not body or not isinstance(last := body[-1], ast.Expr):
        return code, ""
    return "\n".join(map(ast.unparse, body[:-1])), ast.unparse(last.value)


@functools.lru_cache(maxsize=4096)
def compiled(code: str) -> tuple[bytes | None, bytes | None]:
    """Split and compiled once, so that no child has to start the compiler for it."""
    statements, expression = split(code)
    return _bytecode(statements, "exec"), _bytecode(expression, "eval")


def _bytecode(source: str, mode: str) -> bytes | None:
    return marshal.dumps(compile(source, "<test>", mode, optimize=0)) if source else None
