"""Who is in the class, and all the ids that each goes by."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..errors import UsageError, suggest
from ..submission.upload import KINDS, Id, Upload

_ALIKE = {"login": ("email", "mailbox"), "email": ("login",)}


class Listed(NamedTuple):
    """One student's row."""

    line: int
    ids: list[Id]  # the first names them in the gradebook
    name: str
    groups: list[str]
    others: list[str]  # from columns of no known meaning, which may be what a folder is named after
    times: dict[str, str]  # when Moodle says that they submitted, by participant id


class Person:
    def __init__(self, ids: list[Id], name: str, listed: bool = True) -> None:
        self.id, self.ids, self.name, self.listed = ids[0][1], list(ids), name, listed
        self.uploads: list[Upload] = []
        self.times: dict[str, str] = {}  # as Moodle's worksheets give them, by participant id
        self.aliases: list[str] = []  # what staff may call them: in course.yaml, a marks sheet or a command


def _letters(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold())))


def _spellings(name: str) -> set[str]:
    """`Quill, Mira`, `Mira Quill` and Canvas's `quillmira` all share one."""
    words = _letters(name)[:12]
    return {"".join(words[at:] + words[:at]) for at in range(len(words))}


class Roster:
    """It is made from files, each with the students that it lists."""

    def __init__(self, files: Iterable[tuple[Path, Iterable[Listed]]]) -> None:
        self.people: list[Person] = []
        self.rows: dict[tuple[Path, int], Person] = {}
        self._index: dict[tuple[str, str], dict[Person, None]] = {}  # columns of no known meaning are of kind ""
        self._kinds: set[str] = set()
        for path, listed in files:
            self._add(path, listed)

    @property
    def canvas_ids(self) -> set[str]:
        return {value for kind, value in self._index if kind == "canvas"}

    def owners(self, upload: Upload) -> list[Person]:
        """Whose it is: one student, a group's members, or nobody on the roster."""
        if not self.people:
            return []
        name = upload.name or upload.ids[0][1]
        person = self._find(upload.ids, name)
        group = list(self._index.get(("group", "".join(_letters(name))), ()))
        if person and upload.ids[0][0] == "moodle" and upload.name:
            named = self._index.get(("name", "".join(_letters(name))), ())
            if person not in named and (group or _differ(name, person)):
                return group  # Moodle numbers groups apart from participants, so the two may share a number
        shared = group and upload.name and person in group  # Canvas gives a group's name with one member's id
        return [person] if person and not shared else group

    def _find(self, ids: list[Id], name: str) -> Person | None:
        """By an id of the same kind, then by one of no stated kind, and by name only if no id says otherwise."""
        tries: list[list[tuple[str, str]]] = [[(kind, value)] for kind, value in ids]
        for kind, value in ids:
            if kind == "any":
                tries += [[("id", value)], [(other, value) for other in KINDS], [("mailbox", value)], [("", value)]]
            elif kind not in self._kinds:
                tries.append([(other, value) for other in ("any", *_ALIKE.get(kind, ()))])
        for keys in tries:
            found = {person for kind, value in keys for person in self._index.get((kind, value.casefold()), ())}
            if len(found) == 1 and not (
                keys[0][0] == "any" and ids[0][0] in ("canvas", "moodle") and _differ(name, *found)
            ):
                return found.pop()
        named = list(self._index.get(("name", "".join(_letters(name))), ()))
        telling = {kind for kind, _ in ids} - {"any", "moodle"}
        return named[0] if len(named) == 1 and not telling & {kind for kind, _ in named[0].ids} else None

    def _add(self, path: Path, listed: Iterable[Listed]) -> None:
        rows = [(row, self._find(row.ids, row.name)) for row in listed]  # known from earlier files only
        if not rows:
            raise UsageError(f"{path} lists no students.")
        seen: dict[str, tuple[Person, int]] = {}
        for row, known in rows:
            first = row.ids[0][1]
            person, line = seen.setdefault(first, (known or Person(row.ids, row.name), row.line))
            if line != row.line and _differ(row.name, person):
                raise UsageError(f"{path}:{row.line}: {first} is another student's id, on line {line}.")
            if line == row.line and not known:
                self.people.append(person)
            self.rows[path, row.line] = person
            person.ids, person.name = list(dict.fromkeys(person.ids + row.ids)), person.name or row.name
            person.times |= row.times
            self._kinds |= {kind for kind, _ in row.ids}
            keys = [*row.ids, ("id", person.id), *(("group", "".join(_letters(group))) for group in row.groups)]
            keys += [("name", spelling) for spelling in _spellings(row.name)] + [("", cell) for cell in row.others]
            keys += [("mailbox", value.partition("@")[0]) for kind, value in row.ids if kind == "email"]
            for kind, value in keys:
                if value:
                    self._index.setdefault((kind, value.casefold()), {})[person] = None


def _differ(name: str, person: Person) -> bool:
    """Whether a name is plainly not this person's: no word of theirs is in it."""
    letters = "".join(_letters(name))
    return bool(letters and person.name) and not any(word in letters for word in _letters(person.name))


def enrol(roster: Roster, uploads: Iterable[Upload]) -> list[Person]:
    """Everyone on the roster or in a source, each with what they handed in and an id that is theirs alone."""
    strangers: dict[str, list[Person]] = {}
    for upload in uploads:
        if not (owners := roster.owners(upload)):
            kind, value = upload.ids[0]
            alike = strangers.setdefault(value, [])
            if not (owners := [one for one in alike if "any" in (kind, one.ids[0][0]) or kind == one.ids[0][0]][:1]):
                alike += (owners := [Person(upload.ids, upload.name, listed=not roster.people)])
        for person in owners:
            person.uploads.append(upload)
            person.name = person.name or upload.name
            if len(owners) == 1:
                person.ids = list(dict.fromkeys(person.ids + upload.ids))
    everyone: dict[str, Person] = {}
    for person in (*roster.people, *(one for alike in strangers.values() for one in alike)):
        while person.id in everyone:
            person.id = f"{person.ids[0][0]}-{person.id}"
        everyone[person.id] = person
    for person in everyone.values():
        others = [*(value for _, value in person.ids), person.name]
        person.aliases = [person.id, *dict.fromkeys(name for name in others if name and name not in everyone)]
    return [everyone[name] for name in sorted(everyone)]


def named(name: str, people: list[Person]) -> Person:
    """The student that staff mean, who must have handed something in."""
    found = [person for person in people if person.id == name]
    found = found or [person for person in people if name.casefold() in map(str.casefold, person.aliases)]
    if len(found) > 1:
        raise UsageError(f"'{name}' could be {' or '.join(person.id for person in found)}. Give one of those ids.")
    if not found:
        near = suggest(name, (person.id for person in people))
        raise UsageError(f"There is no student '{name}'. {near if len(near) < 200 else ''}".strip())
    if not found[0].uploads:
        raise UsageError(f"The sources hold nothing from {name}.")
    return found[0]
