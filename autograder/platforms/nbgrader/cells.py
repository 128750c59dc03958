"""The code of nbgrader's cells, and its test cells as tests."""

import ast
import re
from typing import Any

from ...checks.claims.asserts import SAME
from ...formats import notebooks
from ...languages.python.names import names_in, used
from ..importing.tests import asserts_entry, source_of

_AUTOTEST = re.compile(r"^([ \t]*)#+ *(?:HASHED )?AUTOTEST (.*)$", re.M)
MARKER = re.compile(r"^.*(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME).*\n?", re.M)


def without(source: str, region: str, stub: str = "") -> str:
    """Raises ValueError where a region has no end, and might be handed out."""
    kept, inside = [], False
    for line in source.split("\n"):
        if f"BEGIN {region}" in line:
            inside, indent = True, line[: len(line) - len(line.lstrip())]
            kept += [indent + part for part in stub.split("\n") if part]
        elif f"END {region}" in line:
            inside = False
        elif not inside:
            kept.append(line)
    if inside:
        raise ValueError(f"BEGIN {region} has no END {region}")
    return "\n".join(kept)


def code_of(source: str) -> str:
    def autotest(line: re.Match[str]) -> str:
        return "\n".join(f"{line[1]}{SAME}({part.strip()})" for part in line[2].split(";") if part.strip())

    return notebooks.plain_python(_AUTOTEST.sub(autotest, MARKER.sub("", source)))


def tests_in(source: str, points: float, defined: set[str], earlier: list[str]) -> list[dict[str, Any]]:
    """A cell earns its points as a whole. Where a part is hidden, the rest is also a test that is worth nothing."""
    source = without(source, "MARK SCHEME")
    shown = without(source, "HIDDEN TESTS")
    if shown == source:
        return [{"name": "Test", "points": points} | _test(source, defined, earlier)]
    hidden = {"name": "With the hidden part", "points": points, "visibility": "after_published"}
    visible = [{"name": "Visible part", "points": 0} | _test(shown, defined, earlier)] if _statements(shown) else []
    return [*visible, hidden | _test(source, defined, earlier)]


def _statements(source: str) -> list[ast.stmt]:
    """Without a docstring."""
    module = ast.parse(code_of(source))
    return module.body[ast.get_docstring(module) is not None :]


def _test(source: str, defined: set[str], earlier: list[str]) -> dict[str, Any]:
    code, body = code_of(source), _statements(source)
    if notebooks.as_python(source) is None:
        raise ValueError("it is not valid Python")
    if any(SAME in used(ast.unparse(node)) for node in body if not isinstance(node, ast.Expr)):
        raise ValueError("it has an AUTOTEST line inside a block")
    changes = bool(_bound(code) & defined)
    last = ast.unparse(body[-1]) if body and isinstance(body[-1], ast.Expr) else "assert"
    is_credit = not re.match(rf"[\w.]*(assert|print|{SAME})", last)
    setup = _needed(code, earlier)
    return ({"setup": setup} if setup else {}) | asserts_entry(code, changes_names=changes, partial_credit=is_credit)


def _bound(code: str) -> set[str]:
    names = names_in({"": code.encode()}, set())
    return {*names.defined, *names.modules, *names.borrowed}


def lasting_in(source: str, defined: set[str]) -> list[str]:
    """A test cell's imports and definitions, and what its hidden part does besides asserting."""
    code, shown = code_of(source), set(map(ast.dump, _statements(without(source, "HIDDEN TESTS"))))
    kinds = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
    lasting = []
    for node in ast.parse(code).body:
        asserts = any(word in ast.unparse(node) for word in ("assert", SAME))
        if isinstance(node, kinds) or (ast.dump(node) not in shown and not asserts):
            lasting.append(source_of(node, code))
    return [statement for statement in lasting if not _bound(statement) & defined]


def _changed(statement: str) -> set[str]:
    """The names whose values it may change in place."""
    nodes = ast.walk(ast.parse(statement))
    holders = [node.value for node in nodes if isinstance(node, ast.Attribute | ast.Subscript)]
    is_plain = statement.startswith(("def ", "class ")) or re.match(r"\w+ *=", statement)
    return set() if is_plain else {holder.id for holder in holders if isinstance(holder, ast.Name)}


def _needed(code: str, earlier: list[str]) -> str:
    """The earlier statements that set or change what this code uses."""
    wanted, needed = set(used(code)) - _bound(code), []
    for statement in reversed(earlier):
        if (_bound(statement) | _changed(statement)) & wanted:
            needed.append(f"{statement}\n")
            wanted = (wanted | used(statement)) - _bound(statement)
    return "".join(reversed(needed))
