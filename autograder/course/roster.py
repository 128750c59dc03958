"""Who is in the class, and all the ids that each goes by."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..errors import UsageError
from ..submission.upload import KINDS, Id

_ALIKE = {"login": ("email", "mailbox"), "email": ("login",)}


class Listed(NamedTuple):
    """One student's row."""

    line: int
    ids: list[Id]  # the first names them in the gradebook
    name: str
    groups: list[str]
    others: list[str]  # from columns of no known meaning, which may be what a folder is named after


class Person:
    def __init__(self, ids: list[Id], name: str, listed: bool = True) -> None:
        self.id, self.ids, self.name, self.listed = ids[0][1], list(ids), name, listed
        self.section = ""
        self.stranger = False  # whether only a source has ever named them
        self.others: list[str] = []  # what sources have called them, and ids that they had before
        self.partners: list[Person] = []  # the members of their groups on the roster
        self.aliases: list[str] = []  # what staff may call them: in course.yaml, a marks sheet or a command


def _letters(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold())))


def _spellings(name: str) -> set[str]:
    """`Quill, Mira`, `Mira Quill` and Canvas's `quillmira` all share one."""
    words = _letters(name)[:12]
    return {"".join(words[at:] + words[:at]) for at in range(len(words))}


class Roster:
    """It is made from files, each with the students that it lists, and from those whom earlier files listed."""

    def __init__(self) -> None:
        self.people: list[Person] = []
        self.rows: dict[tuple[Path, int], Person] = {}
        self._index: dict[tuple[str, str], dict[Person, None]] = {}  # columns of no known meaning are of kind ""
        self._kinds: set[str] = set()

    @property
    def canvas_ids(self) -> set[str]:
        return {value for kind, value in self._index if kind == "canvas"}

    def owners(self, ids: list[Id], given: str) -> list[Person]:
        """Whose an upload with these ids and this name is: one student, a group's members, or nobody on the roster."""
        if not self.people:
            return []
        name = given or ids[0][1]
        person = self.find(ids, name)
        group = self.group(name) or self.group(given or ids[-1][1])  # a clone goes by its whole name too
        if person and ids[0][0] == "moodle" and given:
            named = self._index.get(("name", "".join(_letters(name))), ())
            if person not in named and (group or _differ(name, person)):
                return group  # Moodle numbers groups apart from participants, so the two may share a number
        shared = group and given and person in group  # Canvas gives a group's name with one member's id
        return [person] if person and not shared else group

    def groups(self) -> list[list[Person]]:
        return [list(members) for (kind, _), members in self._index.items() if kind == "group"]

    def group(self, name: str) -> list[Person]:
        return list(self._index.get(("group", "".join(_letters(name))), ()))

    def find(self, ids: list[Id], name: str) -> Person | None:
        """By an id of the same kind, then by one of no stated kind, and by name only if no id says otherwise."""
        tries: list[list[tuple[str, str]]] = [[(kind, value)] for kind, value in ids]
        for kind, value in ids:
            if kind == "any":
                tries += [[("id", value)], [(other, value) for other in KINDS], [("mailbox", value)], [("", value)]]
            elif kind not in self._kinds:
                tries.append([(other, value) for other in ("any", *_ALIKE.get(kind, ()))])
        for keys in tries:
            found = {person for kind, value in keys for person in self._index.get((kind, value.casefold()), ())}
            if keys[0][0] == "moodle" and not name.isdigit():  # in another assignment, the number may be another's
                found = {person for person in found if not _differ(name, person)}
            if len(found) == 1 and not (
                keys[0][0] == "any" and ids[0][0] in ("canvas", "moodle") and _differ(name, *found)
            ):
                return found.pop()
        named = list(self._index.get(("name", "".join(_letters(name))), ()))
        telling = {kind for kind, _ in ids} - {"any", "moodle"}
        return named[0] if len(named) == 1 and not telling & {kind for kind, _ in named[0].ids} else None

    def add(self, path: Path, listed: Iterable[Listed]) -> None:
        rows = [(row, self.find(row.ids, row.name)) for row in listed]  # known from earlier files only
        if not rows:
            raise UsageError(f"{path} lists no students.")
        seen: dict[str, tuple[Person, int]] = {}
        claims = Counter(known for _, known in {(row.ids[0], known) for row, known in rows})
        for row, known in rows:
            if known and claims[known] > 1 and not {value for _, value in known.ids} & {value for _, value in row.ids}:
                known = None  # a namesake
            first = row.ids[0][1]
            person, line = seen.setdefault(first, (known or Person(row.ids, row.name), row.line))
            if line != row.line and _differ(row.name, person):
                raise UsageError(f"{path}:{row.line}: {first} is another student's id, on line {line}.")
            if line == row.line and not known:
                self.people.append(person)
            self.rows[path, row.line] = person
            self.describe(person, row)

    def describe(self, person: Person, row: Listed) -> None:
        """Let them be found by all that the row says."""
        person.ids, person.name = list(dict.fromkeys(person.ids + row.ids)), person.name or row.name
        self._kinds |= {kind for kind, _ in row.ids}
        keys = [*row.ids, ("id", person.id), *(("group", "".join(_letters(group))) for group in row.groups)]
        keys += [("name", spelling) for spelling in _spellings(row.name)] + [("", cell) for cell in row.others]
        keys += [("mailbox", value.partition("@")[0]) for kind, value in row.ids if kind == "email"]
        for kind, value in keys:
            if value:
                self._index.setdefault((kind, value.casefold()), {})[person] = None

    def has(self, given: Id) -> bool:
        return (given[0], given[1].casefold()) in self._index


def _differ(name: str, person: Person) -> bool:
    """Whether a name is plainly not this person's: no word of theirs is in it."""
    letters = "".join(_letters(name))
    return bool(letters and person.name) and not any(word in letters for word in _letters(person.name))
