"""A test's statements, each as a claim, as an answer that is kept back, or to be run as written."""

import ast
import functools
from collections import Counter, deque
from typing import NamedTuple

from ...languages.failure import StudentError
from ...languages.python.inside import operands
from ...languages.python.language import sendable
from ...languages.student import Student
from ...values.base import Incomparable
from .claim import is_claim, sent_for
from .decision import ADVICE, Decision, Unmet
from .literals import dotted, is_literal
from .operations import ASSERTIONS


class Statement(NamedTuple):
    source: str
    claim: ast.expr | None = None
    is_assertion: bool = False  # as against an expression whose value a transcript shows
    message: str = ""  # of an `assert`
    kept_back: bool = False  # it only gives a literal a name, for claims
    shown: str = ""  # as its value, by a transcript

    @property
    def is_sent(self) -> bool:
        return not self.claim and not self.kept_back

    def unmet(self, student: Student) -> Unmet | None:
        """Raises Incomparable."""
        if not self.claim:
            return None
        decision = Decision(functools.partial(_ask, student))
        unmet = decision.unmet(self.claim, only_bool=not self.is_assertion)
        return unmet and unmet._replace(detail=f"{self.message}\n{unmet.detail}".strip())


def _ask(student: Student, source: str) -> tuple[object, list[object]]:
    try:
        answer = student.call(operands.evaluate, *sendable(student, source))
    except StudentError as error:
        if error.failure.kind != "limit" or not student.process:
            raise
        raise Incomparable(f"`{source}` is too large to send to the judge. {ADVICE}") from None
    match answer:
        case [list(items), ["deque"]]:
            return deque(items), []
        case [value, list(traits)]:
            return value, traits
    student.fail("garbled")


class _Substitute(ast.NodeTransformer):
    def __init__(self, literals: dict[str, ast.expr]) -> None:
        self.literals = literals

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.literals.get(node.id, node)


@functools.lru_cache(maxsize=4096)
def script(lines: tuple[tuple[str, str], ...]) -> list[Statement]:
    """`lines` are each statement's source, and what a transcript shows as its value."""
    trees = [ast.parse(source) for source, _ in lines]
    stored = Counter(name.id for tree in trees for name in _names(tree) if not isinstance(name.ctx, ast.Load))
    named = {at: found for at, tree in enumerate(trees) if (found := _names_literal(tree)) and stored[found[0]] == 1}
    while True:
        statements, literals = [], dict[str, ast.expr]()
        for at, (source, shown) in enumerate(lines):
            statements.append(Statement(source, kept_back=True) if at in named else _read(source, shown, literals))
            literals |= dict([named[at]] if at in named else [])
        sent = [ast.parse(one.source) for one in statements if one.is_sent]
        wanted = {name.id for tree in sent for name in _names(tree)}
        wanted = wanted.union(*(_inputs(one, literals) for one in statements))
        compared = {name.id for one in statements if one.claim for name in _names(ast.parse(one.source))}
        answers = {at: found for at, found in named.items() if found[0] in compared - wanted}
        if answers == named:
            return statements
        named = answers


def _names(tree: ast.AST) -> list[ast.Name]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.Name)]


def _names_literal(tree: ast.Module) -> tuple[str, ast.expr] | None:
    match tree.body:
        case [ast.Assign([ast.Name(name)], value)] if is_literal(value):
            return name, value
    return None


def _inputs(statement: Statement, literals: dict[str, ast.expr]) -> set[str]:
    """The named literals that a claim passes to the student's code, which may change them."""
    sent = {id(node) for part in (sent_for(statement.claim) if statement.claim else ()) for node in ast.walk(part)}
    return {name for name, literal in literals.items() if id(literal) in sent}


def _read(source: str, shown: str, literals: dict[str, ast.expr]) -> Statement:
    message, is_assertion = "", True
    match _Substitute(literals).visit(ast.parse(source)).body:
        case [ast.Assert(claim, remark)] if not shown:
            message = remark.value if isinstance(remark, ast.Constant) and isinstance(remark.value, str) else ""
        case [ast.Expr(ast.Call(function) as claim)] if dotted(function) in ASSERTIONS and not shown:
            pass
        case [ast.Expr(claim)] if shown in ("True", "np.True_"):
            is_assertion = False
        case [ast.Expr(claim)] if shown in ("False", "np.False_"):
            claim, is_assertion = ast.UnaryOp(ast.Not(), claim), False
        case _:
            return Statement(source, shown=shown)
    return Statement(source, claim, is_assertion, message) if is_claim(claim) else Statement(source, shown=shown)


def decides_inside(statement: Statement) -> bool:
    """Whether the student's process says if it holds."""
    return statement.is_sent and (statement.shown in ("True", "False") or "assert" in statement.source.lower())


def holds_answer(statement: Statement) -> bool:
    """Whether what is sent of it compares something with a literal, which the student's process could then read."""
    parts = sent_for(statement.claim) if statement.claim else [ast.parse(statement.source)] * statement.is_sent
    for node in (node for part in parts for node in ast.walk(part)):
        match node:
            case ast.Compare(left, _, others) if any(map(_is_telling, (left, *others))):
                return True
            case ast.Call(function, arguments) if any(word in dotted(function) for word in ("close", "qual", "assert")):
                if any(map(_is_telling, arguments[:2])):
                    return True
    return False


def _is_telling(node: ast.expr) -> bool:
    return is_literal(node) and ast.unparse(node) not in ("None", "True", "False")
