"""A JSON Schema for `spec.yaml`, from the same types and by the same rules as formats/typed_yaml.py reads it."""

import inspect
import json
import types
import typing
from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Struct

from ..assignment.host import Registry
from ..assignment.spec import Spec
from ..formats.typed_yaml import meta_of

Schema = dict[str, Any]

_TEXT: Schema = {"type": ["string", "number", "boolean"]}  # 007 and `no` stay text where text is wanted
_SCALARS: dict[object, Schema] = {
    Any: {},
    int: {"type": "integer"},
    float: {"type": ["number", "string"], "pattern": r"^[-+]?[\d.]+[eE][-+]?\d+$"},  # YAML 1.1 reads 1e-9 as text
    bool: {"enum": [True, False, "yes", "no", "on", "off"]},
    Fraction: {"type": ["number", "string"], "pattern": r"^[-+]?[\d./ ]+([eE][-+]?\d+)? ?%?$"},
}
_BOUNDS = {"gt": "exclusiveMinimum", "ge": "minimum", "le": "maximum"}


def schema_text(registry: Registry) -> str:
    writer = _Writer({"checks": registry.checks, "metrics": registry.metrics, "generators": registry.generators})
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "spec.yaml", **writer.fields(Spec)}
    return json.dumps(schema | {"definitions": writer.definitions}, indent=1) + "\n"


class _Writer:
    def __init__(self, choices: Mapping[str, Mapping[str, Any]]) -> None:
        self.choices = choices
        self.names: dict[type, str] = {}
        self.definitions: dict[str, Schema] = {}

    def of(self, annotated: Any) -> Schema:
        kind, notes = meta_of(annotated)
        origin, arguments = typing.get_origin(kind), typing.get_args(kind)
        schema: Schema
        if origin in (typing.Union, types.UnionType):
            schema = {"anyOf": [{"type": "null"} if one is type(None) else self.of(one) for one in arguments]}
        elif origin is Literal:
            schema = {"enum": list(arguments)}
        elif origin is list:  # one value stands for a list of one
            item, least = self.of(arguments[0]), notes.get("min_length", 0)
            schema = {"if": {"type": "array"}, "then": {"items": item, "minItems": least}}
            schema["else"] = {"anyOf": [{"allOf": [_TEXT, item]}, *([] if least else [{"type": "null"}])]}
        elif origin is dict:
            value = self.of(arguments[1])
            schema = {"type": ["object", "null"], "additionalProperties": value}
            if known := self.choices.get(meta_of(arguments[0])[1].get("among", "")):
                schema["properties"] = dict.fromkeys(sorted(known), value)  # to complete; a plugin may add others
        elif isinstance(kind, type(Struct)) and not hasattr(kind, "parse"):
            schema = {"allOf": [self.reference(kind)]}
        else:
            schema = dict(_SCALARS.get(kind, _TEXT))
        schema |= {word: notes[bound] for bound, word in _BOUNDS.items() if bound in notes}
        if known := self.choices.get(notes.get("among", "")):
            schema["examples"] = sorted(known)
        for meta in typing.get_args(annotated)[1:] if typing.get_origin(annotated) is Annotated else ():
            schema |= {"description": meta.description} if meta.description else {}
        return schema

    def reference(self, kind: Any) -> Schema:
        if kind not in self.names:
            taken = kind.__name__ in self.names.values()
            name = self.names[kind] = kind.__name__ + (str(len(self.names)) if taken else "")
            schema = self.fields(kind)
            if short := getattr(kind, "shorthand", None):
                schema = {"if": {"type": ["object", "null"]}, "then": schema, "else": schema["properties"][short]}
            self.definitions[name] = schema
        return {"$ref": f"#/definitions/{self.names[kind]}"}

    def fields(self, kind: Any) -> Schema:
        schema: Schema = {"type": "object", "description": _summary(kind), "additionalProperties": False}
        properties, required = dict[str, Schema](), []
        for field in msgspec.structs.fields(kind):
            if group := meta_of(field.type)[1].get("one_of"):
                options = sorted(self.choices[group].items())
                properties |= {key: self.of(one) | {"description": _summary(one)} for key, one in options}
                schema["oneOf"] = [{"required": [key]} for key, _ in options]
                continue
            properties[field.encode_name] = self.of(field.type)
            if field.required:
                required.append(field.encode_name)
            elif isinstance(field.default, str | int | float):
                properties[field.encode_name]["default"] = field.default
        if not required and "oneOf" not in schema:
            schema["type"] = ["object", "null"]
        return schema | {"required": required, "properties": properties}


def _summary(kind: type) -> str:
    return " ".join(inspect.cleandoc(kind.__doc__ or "").partition("\n\n")[0].split())
