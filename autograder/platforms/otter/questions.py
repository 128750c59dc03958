"""otter's tests, in either of its formats, as questions. A test file is read and never run."""

import ast
import contextlib
import re
from fractions import Fraction
from typing import Any, NamedTuple

from ..importing.tests import asserts_entry, doctest_entry, identifier, points_of, source_of, transcript_of, unique


class Case(NamedTuple):
    code: str  # a transcript, or statements
    is_transcript: bool
    options: dict[str, Any]  # points, hidden, name, and its two messages


class Test(NamedTuple):
    name: str
    cases: list[Case]
    points: object = None
    all_or_nothing: bool = False
    setup: str = ""


def read_test(written: object) -> Test:
    """From a notebook's metadata, or a file's text. Raises ValueError with the reason."""
    if isinstance(written, dict):
        return _ok_test(written)
    try:
        module = ast.parse(str(written))
    except SyntaxError as error:
        raise ValueError(f"it is not valid Python: {error.msg}") from None
    values = {}
    for statement in module.body:
        match statement:
            case ast.Assign([ast.Name(name)], value):
                with contextlib.suppress(ValueError):
                    values[name] = ast.literal_eval(value)
    if isinstance(values.get("test"), dict):
        return _ok_test(values["test"])
    cases, rest = [], []
    for statement in module.body:
        if isinstance(statement, ast.FunctionDef) and (options := _case_options(statement)) is not None:
            cases.append(Case(body_of(statement, str(written)), False, options))
        elif not _is_for_otter(statement):
            rest.append(source_of(statement, str(written)))
    if not cases:
        raise ValueError("it has neither a literal `test` nor a `test_case`")
    whole = bool(values.get("all_or_nothing"))
    return Test(str(values.get("name", "")), cases, values.get("points"), whole, "\n".join(rest))


def _ok_test(test: dict[str, Any]) -> Test:
    cases = []
    try:
        for suite in test.get("suites", []):
            if suite.get("type", "doctest") != "doctest":
                raise ValueError(f"its type is {suite['type']}")
            for case in suite["cases"]:
                code = "\n".join(transcript_of(part) for part in (suite.get("setup") or "", case["code"]))
                cases.append(Case(code.lstrip("\n"), True, {"hidden": True} | case))
    except (KeyError, TypeError, AttributeError):
        raise ValueError("its suites are not as otter writes them") from None
    return Test(str(test.get("name", "")), cases, test.get("points"), bool(test.get("all_or_nothing")))


def _case_options(function: ast.FunctionDef) -> dict[str, Any] | None:
    for decorator in function.decorator_list:
        if isinstance(decorator, ast.Call) and ast.unparse(decorator.func).endswith("test_case"):
            return {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in decorator.keywords}
    return None


def _is_for_otter(statement: ast.stmt) -> bool:
    settings = ("OK_FORMAT =", "name =", "points =", "all_or_nothing =", "from otter", "import otter")
    return ast.unparse(statement).startswith(settings)


def body_of(function: ast.FunctionDef, code: str) -> str:
    """A test function as statements among the notebook's names, which is what its parameters are."""
    parameters = [argument.arg for argument in function.args.args]
    lines = ['env = vars(__import__("__main__"))'] * ("env" in parameters)
    own = [node for node in function.body if not isinstance(node, ast.FunctionDef | ast.ClassDef)]
    returns = any(isinstance(node, ast.Return) for statement in own for node in ast.walk(statement))
    if returns or any(isinstance(node, ast.Nonlocal) for node in ast.walk(function)):
        function.decorator_list = []
        return "\n".join([*lines, ast.unparse(function), f"{function.name}({', '.join(parameters)})"])
    return "\n".join([*lines, *(source_of(statement, code) for statement in function.body)])


def question_of(test: Test, hidden: str, notes: list[str]) -> dict[str, Any] | None:
    """`hidden` is the visibility of its hidden cases. What is left out is added to `notes`."""
    total, shares = _points(test)
    entries, names = [], set[str]()
    for number, (case, points) in enumerate(zip(test.cases, shares, strict=True), 1):
        entry_for = doctest_entry if case.is_transcript else asserts_entry
        try:
            check = entry_for(case.code, when_passed=str(case.options.get("success_message") or ""))
        except ValueError as error:
            notes.append(f"Case {number} of {test.name} was left out: {error}.")
            continue
        entry = {
            "name": unique(str(case.options.get("name") or f"Case {number}"), names),
            "points": points,
            "visibility": hidden if case.options.get("hidden") else None,
            "hint": str(case.options.get("failure_message") or "") or None,
        }
        entries.append({key: value for key, value in entry.items() if value is not None} | check)
    if not entries:
        notes.append(f"{test.name} has no cases, and was left out.")
        return None
    question: dict[str, Any] = {"id": identifier(test.name), "at": test.name}
    if total is not None and any("points" not in entry for entry in entries):
        question["points"] = total
    question |= {"all_or_nothing": True} if test.all_or_nothing else {}
    question |= {"setup": f"{test.setup}\n"} if test.setup else {}
    return question | {"tests": entries}


def _points(test: Test) -> tuple[float | None, list[float | None]]:
    """The question's, which the cases that have none share, and each case's."""
    own = [points_of(case.options.get("points")) for case in test.cases]
    if isinstance(test.points, list) and len(test.points) == len(own):
        return None, [points_of(points) or 0 for points in test.points]
    given, total = sum(Fraction(str(points)) for points in own if points), points_of(test.points)
    if total is not None and Fraction(str(total)) >= given:
        return total, own
    return (None, [points or 0 for points in own]) if given else (1, own)


def rubric_question(name: str, points: float, text: str) -> dict[str, Any]:
    """`text` is the question's. Its first words find it in a student's notebook."""
    lines = (line.strip() for line in re.sub(r"<!--.*?-->|<[^>\n]*>", "\n", text, flags=re.S).split("\n"))
    words = next((line[:60].strip() for line in lines if re.search(r"\w", line)), "")
    test = {"name": "Marked by staff", "points": points, "rubric": {"cell": words}}
    return {"id": identifier(name), "tests": [test]}
