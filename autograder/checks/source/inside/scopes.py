"""A file's scopes: the names that each binds, and the code in it. Nothing here recurses, however deep the code."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_ANNOTATIONS = ("annotation", "returns", "type_params")  # which name a type without using it


class Unit:
    """Code that is reached as a whole: a scope, or a statement at the top of one."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.nodes: list[tuple[ast.AST, Scope]] = []
        self.inner: list[Unit] = []


class Scope(Unit):
    def __init__(self, file: str, node: ast.AST, parent: "Scope | None") -> None:
        super().__init__(file)
        self.node, self.parent = node, parent
        self.module: Scope = parent.module if parent else self
        self.bindings: dict[str, list[Binding]] = {}
        self.first: dict[str, tuple[int, int]] = {}  # the line and column from which each name is bound
        self.outer: dict[str, Scope] = {}  # where a name that is `global` or `nonlocal` is looked for
        self.stars: list[str] = []  # the modules of `import *`

    @property
    def is_class(self) -> bool:
        return isinstance(self.node, ast.ClassDef)

    @property
    def is_function(self) -> bool:
        return isinstance(self.node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)

    @property
    def runs_in_order(self) -> bool:
        """Whether a name that it has yet to bind is looked for further out."""
        return self.is_class or not self.parent


class Instance(NamedTuple):
    of: Scope


class Binding(NamedTuple):
    value: "ast.expr | Scope | Instance | str | None"  # what is assigned, defined or imported; None if unknown
    scope: Scope  # in which that is evaluated
    unit: Unit
    certain: bool = True  # False in a branch or a loop


class _Place(NamedTuple):
    scope: Scope
    unit: Unit
    certain: bool = True


class Reader:
    """Gathers the scopes of one file after another."""

    def __init__(self) -> None:
        self.scopes: dict[ast.AST, Scope] = {}
        self.stored: dict[str, list[Binding]] = {}  # what is assigned to an attribute of this name, on any object
        self.methods: dict[str, list[Scope]] = {}
        self.called: set[ast.AST] = set()
        self.dotted: set[ast.AST] = set()  # what stands before a dot
        self.means: dict[ast.AST, ast.expr] = {}  # for a call such as `getattr(x, "y")`, what it comes to
        self._values: dict[ast.AST, tuple[ast.expr, ast.AST]] = {}  # for a target: its value, and its statement

    def read(self, file: str, tree: ast.Module) -> Scope:
        module = Scope(file, tree, None)
        waiting: list[tuple[ast.AST, _Place]] = [(node, _Place(module, module)) for node in reversed(tree.body)]
        while waiting:
            node, place = waiting.pop()
            if place.unit is place.scope and place.scope.runs_in_order and _binds_plainly(node):
                place = place._replace(unit=Unit(file))
                place.scope.inner.append(place.unit)
            place.unit.nodes.append((node, place.scope))
            waiting += reversed(list(self._visit(node, place)))
        return module

    def _visit(self, node: ast.AST, place: _Place) -> Iterator[tuple[ast.AST, _Place]]:
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef, *COMPREHENSIONS)):
            yield from self._open(node, place)
            return
        self._note(node, place)
        if isinstance(node, ast.Call) and (spelled := _spelled_out(node)):
            if isinstance(spelled, ast.expr):
                self.means[node] = spelled
            if node in self.called:
                self.called.add(spelled)
            yield spelled, place
        if isinstance(node, ast.stmt) and (hasattr(node, "body") or isinstance(node, ast.Match)):
            place = place._replace(certain=False)
        for child in _children(node):
            yield child, place

    def _open(self, node: ast.AST, place: _Place) -> Iterator[tuple[ast.AST, _Place]]:
        outer = place.scope
        scope = self.scopes[node] = Scope(outer.file, node, outer)
        place.unit.inner.append(scope)
        inside, head = _Place(scope, scope), _Place(outer, scope)
        if isinstance(node, COMPREHENSIONS):
            first = node.generators[0]
            yield first.iter, head
            parts = [first.target, *first.ifs, *(child for child in _children(node) if child is not first)]
            yield from ((part, inside) for part in parts)
            return
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            if outer is outer.module and place.certain:  # a notebook often holds an earlier try too
                outer.bindings.pop(node.name, None)
            self._bind(node.name, Binding(scope, outer, scope, place.certain), node)
            if outer.is_class:
                self.methods.setdefault(node.name, []).append(scope)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            self._parameters(node.args, scope)
        body = getattr(node, "body", [])
        body = body if isinstance(body, list) else [body]
        in_body = set(body)
        yield from ((child, inside if child in in_body else head) for child in _children(node))

    def _parameters(self, arguments: ast.arguments, scope: Scope) -> None:
        positional = [*arguments.posonlyargs, *arguments.args]
        for argument in filter(None, [*positional, arguments.vararg, *arguments.kwonlyargs, arguments.kwarg]):
            scope.bindings[argument.arg] = [Binding(None, scope, scope)]
        decorators = [getattr(one, "id", "") for one in getattr(scope.node, "decorator_list", ())]
        if positional and scope.parent and scope.parent.is_class and "staticmethod" not in decorators:
            own = scope.parent if "classmethod" in decorators else Instance(scope.parent)
            scope.bindings[positional[0].arg] = [Binding(own, scope, scope)]

    def _note(self, node: ast.AST, place: _Place) -> None:
        scope = place.scope
        unknown = Binding(None, scope, place.unit, place.certain)
        value, statement = self._values.get(node, (None, node))
        match node:
            case ast.Assign(targets, given):
                for target in targets:
                    self._assign(target, given, node)
            case ast.AnnAssign(target=target, value=ast.expr() as given) | ast.NamedExpr(target=target, value=given):
                self._assign(target, given, node)
            case ast.Name(name, ast.Store() | ast.Del()):
                binding = unknown._replace(value=value, certain=place.certain and isinstance(node.ctx, ast.Store))
                self._bind(name, binding, statement)
            case ast.Attribute(base, name, context):
                self.dotted.add(base)
                if isinstance(context, ast.Store):
                    self.stored.setdefault(name, []).append(unknown._replace(value=value))
            case ast.Call(function):
                self.called.add(function)
            case ast.Import(aliases):
                for alias in aliases:
                    top = alias.name.partition(".")[0]
                    self._bind(alias.asname or top, unknown._replace(value=alias.name if alias.asname else top), node)
            case ast.ImportFrom():
                for alias, name in zip(node.names, imported(node, scope.file), strict=True):
                    if alias.name == "*":
                        scope.module.stars.append(name)
                    else:
                        self._bind(alias.asname or alias.name, unknown._replace(value=name), node)
            case ast.Global(names):
                scope.outer |= dict.fromkeys(names if scope.parent else (), scope.module)
            case ast.Nonlocal(names) if scope.parent:
                scope.outer |= dict.fromkeys(names, scope.parent)
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)) | ast.MatchStar(str(name)):
                self._bind(name, unknown, node)

    def _assign(self, target: ast.expr, value: ast.expr, statement: ast.AST) -> None:
        self._values[target] = value, statement
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple) and len(target.elts) == len(value.elts):
            self._values |= {one: (part, statement) for one, part in zip(target.elts, value.elts, strict=True)}

    def _bind(self, name: str, binding: Binding, statement: ast.AST) -> None:
        scope = binding.scope
        while isinstance(statement, ast.NamedExpr) and isinstance(scope.node, COMPREHENSIONS) and scope.parent:
            scope = scope.parent
        if name in scope.outer:
            scope, binding = scope.outer[name], binding._replace(certain=False)
        scope.bindings.setdefault(name, []).append(binding)
        end = getattr(statement, "end_lineno", 0), getattr(statement, "end_col_offset", 0)
        scope.first.setdefault(name, end)


def imported(node: ast.Import | ast.ImportFrom, file: str) -> list[str]:
    """The full name of each thing that a statement imports; for `*`, of the module."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    start = [*(file.split("/")[: -node.level] if node.level else ()), *filter(None, [node.module])]
    return [".".join(start if alias.name == "*" else [*start, alias.name]) for alias in node.names]


def _binds_plainly(node: ast.AST) -> bool:
    return isinstance(node, ast.Assign | ast.AnnAssign | ast.Import | ast.ImportFrom)


def _children(node: ast.AST) -> Iterator[ast.AST]:
    for name, field in ast.iter_fields(node):
        for child in field if isinstance(field, list) else [field]:
            if isinstance(child, ast.AST) and name not in _ANNOTATIONS and not isinstance(child, ast.expr_context):
                yield child


def _spelled_out(call: ast.Call) -> ast.AST | None:
    """The code that a call names in a string, placed where the call is."""
    made: ast.AST
    match getattr(call.func, "id", None) or getattr(call.func, "attr", None), call.args:
        case "getattr", [base, ast.Constant(str(name)), *_]:
            stand_in = base if isinstance(base, ast.Name | ast.Attribute) else ast.Name("", ast.Load())
            made = ast.Attribute(ast.copy_location(stand_in, base), name, ast.Load())
            return ast.copy_location(made, call)
        case "methodcaller", [ast.Constant(str(name)), *_]:
            made = ast.Expr(ast.Attribute(ast.Name("", ast.Load()), name, ast.Load()))
        case "eval" | "exec", [ast.Constant(str(text)), *_] if isinstance(call.func, ast.Name):
            try:
                made = ast.parse(text.strip())
            except (SyntaxError, ValueError):
                return None
            if len(made.body) == 1 and isinstance(made.body[0], ast.Expr):
                made = made.body[0].value
        case _:
            return None
    for node in ast.walk(made):
        ast.copy_location(node, call)
    return made
