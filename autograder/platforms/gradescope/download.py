"""Gradescope's export: a folder for each active submission, and `submission_metadata.yml` to say whose it is."""

import base64
import hashlib
from collections.abc import Iterator
from datetime import datetime
from typing import IO, Any

import msgspec
import yaml

from ...errors import UsageError, describe
from ...formats.times import read_time
from ...grading.cache import Cache
from ...grading.digests import grader_digest
from ...submission.tree import Absent, Node
from ...submission.upload import Id, Upload

METADATA = "submission_metadata.yml"
_MAX_DEPTH = 100
_FIELDS = ("sid", "email", "name")


class Submitted(msgspec.Struct, array_like=True):
    """What is needed of one entry of the metadata."""

    submitters: list[dict[str, str]]
    time: str
    due: str
    recorded: bytes


def read_gradescope(metadata: Node, nodes: list[Node], cache: Cache) -> list[Upload]:
    entries, folders = _entries(metadata, cache), {node.name: node for node in nodes if node.is_folder}
    owners: dict[str, set[str]] = {}
    for entry in entries.values():
        for person in entry.submitters:
            owners.setdefault(person.get("sid", ""), set()).add(person.get("email", "").lower())
    uploads = []
    for key in dict.fromkeys([*entries, *(name for name in folders if name.startswith("submission_"))]):
        entry = entries.get(key) or Submitted([], "", "", b"")
        parts = [("", folders.get(key) or Absent(key))]
        partners = tuple(one[field] for one in entry.submitters for field in _FIELDS if one.get(field))
        for person in entry.submitters or [{}]:
            sid, email, name = (person.get(field, "") for field in _FIELDS)
            given: list[Id] = [("sid", sid if len(owners.get(sid, ())) == 1 else ""), ("email", email)]
            ids = [pair for pair in given if pair[1]] or [("any", key)]
            remarks = () if person else (f"{METADATA} does not say whose {key} is.",)
            time, due = _time(entry.time), _time(entry.due)
            upload = Upload(ids, name, "", parts, time, due, recorded=entry.recorded, remarks=remarks)
            uploads.append(upload._replace(partners=partners))
    return uploads


def _time(text: str) -> datetime | None:
    try:
        return read_time(text)
    except ValueError:
        return None


def _entries(metadata: Node, cache: Cache) -> dict[str, Submitted]:
    """The file holds every attempt's results and is slow to parse, so what it came to is kept."""
    try:
        summary = hashlib.sha256(grader_digest().encode())
        with metadata.open() as file:
            while block := file.read(1 << 20):
                summary.update(block)
        if stored := cache.get(summary.hexdigest()):
            return msgspec.json.decode(stored, type=dict[str, Submitted])
        with metadata.open() as file:
            entries = {key: _submitted(key, entry) for key, entry in _Parser(file).entries()}
    except Exception as error:
        reason = " ".join(str(error).split()) if isinstance(error, yaml.YAMLError) else describe(error)
        raise UsageError(f"{METADATA} cannot be read, so there is no telling whose work is whose: {reason}") from None
    cache.put([(summary.hexdigest(), msgspec.json.encode(entries))])
    return entries


def _submitted(key: str, entry: object) -> Submitted:
    fields = _mapping(entry)
    results = _mapping(fields.get("results"))
    extra = _mapping(results.get("extra_data"))
    people = [_mapping(person) for person in fields.get("submitters") or ()]
    earlier = bool(extra.get("attempt")) and f"submission_{extra['attempt']}" != key
    return Submitted(
        [{field: str(value or "").strip() for field, value in person.items()} for person in people],
        str(extra.get("submitted_at") or fields.get("created_at") or ""),
        str(extra.get("due_date") or ""),
        msgspec.json.encode(results) if earlier else b"",
    )


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


class _Parser:
    """Reads one entry at a time, with every scalar as the text that it is, so that `00417` stays an id."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._anchors = file, dict[str, Any]()
        self._events: Iterator[Any] = yaml.parse(self, getattr(yaml, "CBaseLoader", yaml.BaseLoader))  # type: ignore[arg-type]

    def read(self, size: int) -> bytes:
        """Ruby ends some entries with a line of `...`, which other parsers take for the end of the document."""
        return b"".join(b"\n" if line.rstrip() == b"..." else line for line in self._file.readlines(size))

    def entries(self) -> Iterator[tuple[str, Any]]:
        for event in self._events:
            if isinstance(event, yaml.MappingStartEvent):
                values = self._values(0)
                yield from zip(map(str, values), values, strict=True)

    def _values(self, depth: int) -> Iterator[Any]:
        if depth > _MAX_DEPTH:
            raise yaml.YAMLError(f"it is nested more than {_MAX_DEPTH} deep")
        for event in self._events:
            value: Any
            if isinstance(event, yaml.ScalarEvent):
                value = None if not event.style and event.value in ("", "~", "null") else event.value
                if value and (event.tag or "").endswith("binary"):
                    value = base64.b64decode(value).decode(errors="replace")
            elif isinstance(event, yaml.AliasEvent):
                yield self._anchors.get(str(event.anchor))
                continue
            elif isinstance(event, yaml.SequenceStartEvent):
                value = list(self._values(depth + 1))
            elif isinstance(event, yaml.MappingStartEvent):
                values = self._values(depth + 1)
                value = {str(key).removeprefix(":"): item for key, item in zip(values, values, strict=True)}
            else:
                return
            if event.anchor:
                self._anchors[event.anchor] = value
            yield value
