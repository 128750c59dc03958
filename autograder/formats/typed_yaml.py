"""YAML into msgspec structs, with every mistake reported as FILE:LINE:COLUMN.

The type decides how a scalar is read, so `1.10`, `007` and `no` stay as written wherever text is wanted.
A class with a `parse` method is read from text by it. A struct whose `shorthand` names a field may be
written as that field alone. `Meta(extra=...)` on a field adds:

    inherit     nested structs take its value as their default
    among       it is one of the names in `choices[...]`
    declares    its keys are added to `choices[...]`
    one_of      it is written under one of the names in `choices[...]`, which gives its type
    file        it is a path, and is noted in `files`
"""

import functools
import math
import operator
import re
import types
import typing
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal, NoReturn, TypeVar

import msgspec
import yaml
from msgspec import Meta, Struct

from ..errors import UsageError, suggest
from .files import read_text

MAX_BYTES, MAX_NODES, MAX_DEPTH = 4 << 20, 500_000, 40

T = TypeVar("T")
Node = yaml.Node
FileName = Annotated[str, Meta(extra={"file": True})]

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_BOUNDS = {"gt": "more than", "ge": "at least", "le": "at most"}
_SLIPS = {
    "\t": "YAML is indented with spaces, not tabs",
    "\xa0": "There is a no-break space here; type an ordinary one",
    "```": "Take out the ``` lines",
    "mapping values": "Put text that holds ': ' in quotes",
}
_SHAPES: dict[type, str] = {yaml.ScalarNode: "a single value", yaml.SequenceNode: "a list"}


class _Reported(Exception):
    """A mistake has been noted, so whatever holds it cannot be built."""


def compose(path: Path) -> Node:
    text = read_text(path, MAX_BYTES)
    try:
        _check_extent(text)
        root: Node | None = yaml.compose(text, _Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        place = f"{mark.line + 1}:{mark.column + 1}" if mark else "1:1"
        problem = " ".join(filter(None, (error.problem, error.context)))
        near = "".join(text.split("\n")[max(0, mark.line - 1) : mark.line + 1]) if mark else ""
        problem += next((f". {advice}" for sign, advice in _SLIPS.items() if sign in near + problem), "")
        raise UsageError(f"{path}:{place}: {problem}") from None
    except yaml.YAMLError as error:
        line = text.encode().count(b"\n", 0, getattr(error, "position", 0)) + 1
        raise UsageError(f"{path}:{line}:1: {str(error).splitlines()[0]}") from None
    start = yaml.Mark("", 0, 0, 0, None, 0)
    return root or yaml.MappingNode("", [], start, start)


def _check_extent(text: str) -> None:
    """Refuse deep nesting and aliases that multiply, before anything follows them."""
    nodes, sizes, opened = 0, dict[str, int](), list[tuple[str, int]]()
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = nodes - before
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor or "", nodes))
            sizes[event.anchor or ""] = MAX_NODES  # an alias inside its own anchor has no end
        nodes += sizes.get(event.anchor or "", 1) if isinstance(event, yaml.AliasEvent) else 1
        if nodes > MAX_NODES or len(opened) > MAX_DEPTH:
            problem = f"more than {MAX_NODES:,} values with aliases expanded, or nesting over {MAX_DEPTH} deep"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=typing.cast(yaml.Mark, event.start_mark))


def meta_of(kind: Any) -> tuple[Any, dict[str, Any]]:
    """A type without its annotations, and their constraints and extras."""
    if typing.get_origin(kind) is not Annotated:
        return kind, {}
    bare, *metas = typing.get_args(kind)
    notes: dict[str, Any] = {}
    for meta in metas:
        notes |= {key: getattr(meta, key) for key in (*_BOUNDS, "min_length", "pattern")} | (meta.extra or {})
    return bare, {key: value for key, value in notes.items() if value is not None}


@functools.cache
def _fields(kind: type[Struct]) -> list[tuple[msgspec.structs.FieldInfo, dict[str, Any]]]:
    fields = [(field, meta_of(field.type)[1]) for field in msgspec.structs.fields(kind)]
    return sorted(fields, key=lambda item: not item[1].keys() & {"inherit", "declares"})


class Reader:
    def __init__(self, path: Path, choices: Mapping[str, Mapping[str, Any]] | None = None) -> None:
        self.path, self.choices = path, {name: dict(known) for name, known in (choices or {}).items()}
        self.files: list[str] = []
        self._problems: list[tuple[int, int, str]] = []

    def load(self, kind: type[T], root: Node | None = None) -> T:
        try:
            return typing.cast(T, self._read(kind, root or compose(self.path), {}))
        except _Reported:
            problems = sorted(set(self._problems))[:20]
            raise UsageError("\n".join(f"{self.path}:{a}:{b}: {text}" for a, b, text in problems)) from None

    def _fail(self, node: Node, message: str) -> NoReturn:
        self._problems.append((node.start_mark.line + 1, node.start_mark.column + 1, message))
        raise _Reported

    def _each(self, step: Callable[[Any], T], items: Iterable[Any]) -> list[T]:
        """Take every step even after one fails, so that all mistakes are reported at once."""
        done, failed = [], False
        for item in items:
            try:
                done.append(step(item))
            except _Reported:
                failed = True
        if failed:
            raise _Reported
        return done

    def _read(self, kind: Any, node: Node, inherited: dict[str, Any], base: Any = None) -> Any:
        kind, notes = meta_of(kind)
        origin, arguments = typing.get_origin(kind), typing.get_args(kind)
        value: Any
        if origin in (typing.Union, types.UnionType):
            if _is_null(node) and type(None) in arguments:
                return None
            options = [option for option in arguments if option is not type(None)]
            value = self._read(next((o for o in options if _fits(o, node)), options[0]), node, inherited)
        elif kind is Any:
            value = self._untyped(node)
        elif origin is list:
            if isinstance(node, yaml.MappingNode):
                self._fail(node, "expected a list here. Start each item with '- '")
            nodes = node.value if isinstance(node, yaml.SequenceNode) else [] if _is_null(node) else [node]
            value = self._each(lambda item: self._read(arguments[0], item, inherited), nodes)
            self._check_unique(value, nodes)
        elif origin is dict:
            value = dict(
                self._each(
                    lambda pair: tuple(self._read(*part, inherited) for part in zip(arguments, pair, strict=True)),
                    self._pairs(node).values(),
                )
            )
        elif _is_struct(kind):
            value = self._struct(kind, node, inherited, base)
        else:
            value = self._scalar(kind, node)
        self._check(value, notes, node)
        return value

    def _check(self, value: Any, notes: dict[str, Any], node: Node) -> None:
        for note, wanted in notes.items():
            if note in _BOUNDS and not getattr(operator, note)(value, wanted):
                self._fail(node, f"this must be {_BOUNDS[note]} {wanted:,}")
            elif note == "min_length" and len(value) < wanted:
                self._fail(node, "this must not be empty")
            elif note == "pattern" and not re.search(wanted, value):
                self._fail(node, f"'{value}' is not {notes.get('meaning', 'of the form ' + wanted)}")
            elif note == "among" and value not in self.choices[wanted]:
                self._fail(node, f"'{value}' is not one of the {wanted}. {suggest(value, self.choices[wanted])}")
            elif note == "file":
                self.files.append(value)

    def _check_unique(self, items: list[Any], nodes: list[Node]) -> None:
        seen = set()
        for item, node in zip(items, nodes, strict=True):
            if field := getattr(item, "unique", None):
                if (name := getattr(item, field)) in seen:
                    self._fail(node, f"the {field} '{name}' is used twice")
                seen.add(name)

    def _scalar(self, kind: Any, node: Node) -> object:
        if not isinstance(node, yaml.ScalarNode):
            shape = _SHAPES.get(type(node), "keys and values")
            self._fail(node, f"expected a single value, not {shape}. If it is text, put it in quotes")
        text = str(node.value)
        if typing.get_origin(kind) is Literal:
            if text.lower() not in (options := typing.get_args(kind)):
                self._fail(node, f"'{text}' is not allowed here. {suggest(text, options)}")
            return text.lower()
        if kind is str:
            return text
        if hasattr(kind, "parse"):
            return self._attempt(node, kind.parse, text)
        try:
            if kind is bool:
                return _BOOLEANS[text.lower()]
            if kind is Fraction:
                return _exact(text)
            if math.isfinite(value := kind(text)):
                return value
        except (KeyError, ValueError, ArithmeticError):
            pass
        wanted = {bool: "true or false", int: "a whole number"}.get(kind, "a number")
        self._fail(node, f"expected {wanted}, not '{text}'" if text else f"expected {wanted} here")

    def _untyped(self, node: Node) -> object:
        if isinstance(node, yaml.ScalarNode):
            return self._attempt(node, yaml.constructor.SafeConstructor().construct_object, node)
        return self._read(list[Any] if isinstance(node, yaml.SequenceNode) else dict[str, Any], node, {})

    def _attempt(self, node: Node, build: Callable[..., T], /, *arguments: Any, **fields: Any) -> T:
        try:
            return build(*arguments, **fields)
        except (ValueError, SyntaxError, yaml.YAMLError) as error:
            self._fail(node, str(error))

    def _pairs(self, node: Node) -> dict[str, tuple[Node, Node]]:
        if _is_null(node):
            return {}
        if not isinstance(node, yaml.MappingNode):
            self._fail(node, f"expected keys and values here, not {_SHAPES[type(node)]}")
        pairs: dict[str, tuple[Node, Node]] = {}
        merged: dict[str, tuple[Node, Node]] = {}
        for key, value in node.value:
            name = str(self._scalar(str, key))
            if name == "<<":
                for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    merged = self._pairs(source) | merged
            elif name in pairs:
                self._fail(key, f"the key '{name}' is given twice")
            else:
                pairs[name] = (key, value)
        return merged | pairs

    def _struct(self, kind: type[Struct], node: Node, inherited: dict[str, Any], base: Any) -> Struct:
        short, fields = getattr(kind, "shorthand", None), _fields(kind)
        whole = short and not isinstance(node, yaml.MappingNode) and not _is_null(node)
        pairs = {str(short): (node, node)} if whole else self._pairs(node)
        known = {
            name
            for field, notes in fields
            for name in (self.choices[notes["one_of"]] if "one_of" in notes else [field.encode_name])
        }
        unknown = [name for name in pairs if name not in known]
        found = msgspec.structs.asdict(base) if base else {}
        inherited = dict(inherited)

        def read_field(item: str | tuple[msgspec.structs.FieldInfo, dict[str, Any]]) -> None:
            if isinstance(item, str):
                self._fail(pairs[item][0], f"unknown key '{item}'. {suggest(item, known)}")
            field, notes = item
            name = field.name
            options = self.choices[notes["one_of"]] if "one_of" in notes else {field.encode_name: field.type}
            given = [key for key in pairs if key in options]
            if len(given) > 1:
                self._fail(pairs[given[1]][0], f"'{given[0]}' and '{given[1]}' cannot be used together")
            if given:
                value = pairs[given[0]][1]
                if "declares" in notes:
                    self.choices[notes["declares"]] |= self._pairs(value)
                found[name] = self._read(
                    options[given[0]], value, inherited, inherited.get(name) if "inherit" in notes else None
                )
                if "inherit" in notes:
                    inherited[name] = found[name]
            elif "inherit" in notes and name in inherited:
                found[name] = inherited[name]
            elif field.required and not unknown:
                wanted = f"the key '{field.encode_name}'" if len(options) == 1 else f"one of {', '.join(options)}"
                self._fail(node, f"{wanted} is missing")

        self._each(read_field, [*unknown, *fields])
        return self._attempt(node, kind, **found)


def _exact(text: str) -> Fraction:
    """`2`, `0.1`, `1/3` or `85%`, exactly."""
    if not re.fullmatch(r"[-+]?[\d./ ]{1,40}([eE][-+]?\d\d?)? ?%?", text):
        raise ValueError
    return Fraction(text.replace(" ", "").rstrip("%")) / (100 if text.endswith("%") else 1)


def _is_null(node: Node) -> bool:
    return node.tag.endswith(":null")


def _is_struct(kind: Any) -> bool:
    return isinstance(kind, type(Struct)) and not hasattr(kind, "parse")


def _fits(kind: Any, node: Node) -> bool:
    kind = meta_of(kind)[0]
    if typing.get_origin(kind) is list:
        return isinstance(node, yaml.SequenceNode)
    mapping = typing.get_origin(kind) is dict or _is_struct(kind)
    return isinstance(node, yaml.MappingNode if mapping else yaml.ScalarNode)
