"""What an expression may be, going by imports, definitions and assignments, whatever their order."""

import ast
import builtins
from collections.abc import Callable, Iterable
from itertools import islice

from .scopes import COMPREHENSIONS, Binding, Instance, Reader, Scope

# A full name from a library, as in `builtins.sorted`; a module, class or function of the student's; or an object.
Meaning = str | Scope | Instance
UNKNOWN, FOREIGN = "?", "!"  # any object; and one that is of no class of the student's

_MOST = 64  # meanings of one expression
_LITERALS = (ast.Constant, ast.JoinedStr, ast.List, ast.Tuple, ast.Set, ast.Dict, *COMPREHENSIONS)
_IMPORTERS = ("builtins.__import__", "importlib.__import__", "importlib.import_module")
_PASS_ON = (
    "builtins.next",
    "builtins.max",
    "builtins.min",
    "builtins.getattr",
    "copy.",
    "heapq.",
    "random.",
    "typing.",
)
_HIDES = {"numpy": ("sum", "any", "all"), "math": ("pow",), "operator": ("abs", "pow")}  # built-ins, by `import *`


def is_library(meaning: Meaning) -> bool:
    return isinstance(meaning, str) and meaning not in (UNKNOWN, FOREIGN)


class Program(Reader):
    """A submission's files, by name."""

    def __init__(self, trees: dict[str, ast.Module]) -> None:
        super().__init__()
        self.files = {file: self.read(file, tree) for file, tree in trees.items()}
        self._modules = {_module_name(file): scope for file, scope in self.files.items()}
        self._known: dict[object, list[Meaning]] = {}

    def of(self, node: ast.AST, scope: Scope) -> list[Meaning]:
        return self._once(node, lambda: self._of(node, scope))

    def bindings(self, node: ast.Name, scope: Scope) -> list[Binding]:
        """Those that a name refers to, where it stands."""
        home = self._home(node, scope)
        return home.bindings[node.id] if home else []

    def member(self, owner: Scope, name: str) -> list[Meaning]:
        """What a module or a class of the student's has under a name. Nothing, if it has no such thing of its own."""
        return self._once((owner, name), lambda: self._member(owner, name))

    def named(self, name: str) -> list[Meaning]:
        """What a full name is, as an import gives it."""
        parts = name.split(".")
        for size in range(len(parts), 0, -1):
            if module := self._modules.get(".".join(parts[:size])):
                found: list[Meaning] = [module]
                for part in parts[size:]:
                    found = [meaning for base in found for meaning in self.attribute(base, part)][:_MOST]
                return found
        return [name]

    def attribute(self, base: Meaning, name: str) -> list[Meaning]:
        if isinstance(base, str) and is_library(base):
            return [base] if name == "__dict__" else self.named(f"{base}.{name}"[:200])
        owner = base.of if isinstance(base, Instance) else base
        if isinstance(owner, Scope) and not owner.parent:
            inner = self._modules.get(f"{_module_name(owner.file)}.{name}")
            return self.member(owner, name) or [inner or UNKNOWN]
        found = self.member(owner, name) if isinstance(owner, Scope) and owner.is_class else []
        if base == FOREIGN or any(isinstance(one, Scope) for one in found):
            return found or [UNKNOWN]
        stored = self._once(name, lambda: self._bound(self.stored.get(name, [])))
        return [*found, *stored] or [UNKNOWN]

    def _once(self, key: object, find: Callable[[], Iterable[Meaning]]) -> list[Meaning]:
        if key not in self._known:
            self._known[key] = []  # for a name that is defined by itself
            self._known[key] = list(islice(dict.fromkeys(find()), _MOST))
        return self._known[key]

    def _of(self, node: ast.AST, scope: Scope) -> Iterable[Meaning]:
        match node:
            case ast.Call() if node in self.means:
                return self.of(self.means[node], scope)
            case ast.Call(function):
                return [result for callee in self.of(function, scope) for result in self._result(callee, node, scope)]
            case ast.Name():
                return self._name(node, scope)
            case ast.Attribute(base, name):
                return [one for owner in self.of(base, scope) or [UNKNOWN] for one in self.attribute(owner, name)]
            case ast.Subscript(base, ast.Constant(str(name))) if "builtins" in self.of(base, scope):
                return [f"builtins.{name}"]
            case ast.Subscript(base, ast.Constant(str(name))) if "sys.modules" in self.of(base, scope):
                return self.named(name)
            case ast.Lambda():
                return [self.scopes[node]]
            case ast.IfExp(_, one, other):
                return [*self.of(one, scope), *self.of(other, scope)]
            case ast.BoolOp(_, options):
                return [meaning for option in options for meaning in self.of(option, scope)]
            case ast.NamedExpr(_, value):
                return self.of(value, scope)
            case ast.Constant(None):
                return []
        return [FOREIGN if isinstance(node, _LITERALS) else UNKNOWN]

    def _result(self, callee: Meaning, call: ast.Call, scope: Scope) -> list[Meaning]:
        if isinstance(callee, Scope) and callee.is_class:
            return [Instance(callee)]
        if not isinstance(callee, str) or not is_library(callee) or callee.startswith(_PASS_ON):
            return [UNKNOWN]
        match call.args:
            case [ast.Constant(str(name)), *rest] if callee in _IMPORTERS:
                whole = callee.endswith("import_module") or rest or call.keywords
                return self.named(name if whole else name.partition(".")[0])
            case [module] if callee == "builtins.vars":
                return self.of(module, scope)
        if callee == "builtins.super" and scope.parent and scope.parent.is_class:
            bases = self._bases(scope.parent)
            return [Instance(base) if isinstance(base, Scope) else FOREIGN for base in bases] or [FOREIGN]
        return [FOREIGN]

    def _home(self, node: ast.Name, start: Scope) -> Scope | None:
        """The scope whose name it is."""
        scope: Scope | None = start
        at_once = True  # whether it runs as the scope's own statements do, and not later, in a function
        while scope:
            if node.id in scope.outer:
                scope, at_once = scope.outer[node.id], False
                continue
            visible = node.id in scope.bindings and (scope is start or not scope.is_class)
            too_soon = at_once and scope.runs_in_order and (node.lineno, node.col_offset) < scope.first.get(node.id, ())
            if visible and not too_soon:
                return scope
            at_once = at_once and not scope.is_function
            scope = scope.parent
        return None

    def _name(self, node: ast.Name, scope: Scope) -> list[Meaning]:
        home = self._home(node, scope)
        if not home:
            return self._unbound(node.id, scope.module)
        found = self._once((home, node.id, "bound"), lambda: self._bound(home.bindings[node.id]))
        if home is scope.module and node in self.called and hasattr(builtins, node.id):
            return [*found, *self._once((home, node.id, "called"), lambda: self._unless_hidden(home, node.id))]
        return found

    def _unless_hidden(self, module: Scope, name: str) -> list[Meaning]:
        """A variable called `sum` under the main guard, say, does not hide the built-in from a function."""
        bindings = module.bindings[name]
        defined = any(isinstance(binding.value, Scope | str | ast.Lambda) for binding in bindings)
        deleted = not bindings[-1].certain and bindings[-1].value is None
        return [f"builtins.{name}"] if deleted or not (defined or any(one.certain for one in bindings)) else []

    def _unbound(self, name: str, module: Scope) -> list[Meaning]:
        if name == "__builtins__":
            return ["builtins"]
        starred = self._once((module, name, "*"), lambda: self._starred(module, name))
        own = [meaning for meaning in starred if not is_library(meaning)]
        hidden = any(name in _HIDES.get(star, ()) for star in module.stars)
        if own or hidden or not hasattr(builtins, name):
            return own or starred or [UNKNOWN]
        return [f"builtins.{name}", *starred]

    def _starred(self, module: Scope, name: str) -> Iterable[Meaning]:
        for star in islice(dict.fromkeys(module.stars), _MOST):
            own = self._modules.get(star)
            yield from self.member(own, name) if own else [f"{star}.{name}"]

    def _member(self, owner: Scope, name: str) -> Iterable[Meaning]:
        if name in owner.bindings:
            return self._bound(owner.bindings[name]) or [UNKNOWN]
        if not owner.is_class:
            return self._starred(owner, name)
        return [one for base in self._bases(owner) if isinstance(base, Scope) for one in self.member(base, name)]

    def _bases(self, kind: Scope) -> list[Meaning]:
        assert isinstance(kind.node, ast.ClassDef) and kind.parent
        return [meaning for base in kind.node.bases for meaning in self.of(base, kind.parent)]

    def _bound(self, bindings: list[Binding]) -> list[Meaning]:
        found: list[Meaning] = []
        for value, scope, *_ in bindings:
            if isinstance(value, ast.expr):
                found += self.of(value, scope)
            else:
                found += self.named(value) if isinstance(value, str) else [value or UNKNOWN]
        return found


def _module_name(file: str) -> str:
    return file.rpartition(".")[0].removesuffix("/__init__").replace("/", ".")
