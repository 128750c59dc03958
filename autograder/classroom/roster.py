"""Who is in the class, and all the ids that each goes by. A platform's own gradebook export serves as a roster."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from ..errors import UsageError
from .handin import Handin, Id, Kind
from .sheets import Sheet, from_text, heading, read_sheet
from .worksheet import as_worksheet, participant

_COLUMNS = {
    "any": r"id|identifier|student",
    "sid": r"(s|sis|sisuser|student|university|roster)(id|number|no|identifier)|idnumber",
    "canvas": r"canvas(user)?(id)?",
    "moodle": r"(moodle|participant)(id)?",
    "login": r"(sis)?login(id)?|user(name|id)?|netid|folder|github(username|id)?",
    "email": r"(student)?e?mail(address)?",
    "name": r"(full|student)?name",
    "first": r"(first|given)name",
    "last": r"(last|family|sur)name",
    "group": r"(group|team)(name)?",
}
_KINDS: tuple[Kind, ...] = ("any", "sid", "canvas", "moodle", "login", "email")
_ALIKE = {"login": ("email", "mailbox"), "email": ("login",)}
_NOT_STUDENTS = {"pointspossible", "manualposting", "muted"}


class Person:
    def __init__(self, ids: list[Id], name: str, listed: bool = True) -> None:
        self.id, self.ids, self.name, self.listed = ids[0][1], list(ids), name, listed
        self.handins: list[Handin] = []
        self.times: dict[str, str] = {}  # as Moodle's worksheets give them, by participant id

    @property
    def aliases(self) -> list[str]:
        """What staff may call them, in course.yaml, a marks sheet or on the command line."""
        return list(dict.fromkeys(filter(None, [self.id, *(value for _, value in self.ids), self.name])))


def _meaning(title: str) -> str:
    return next((meaning for meaning, names in _COLUMNS.items() if re.fullmatch(names, heading(title))), "")


def _is_header(cells: list[str]) -> bool:
    return any(map(_meaning, cells)) or sum("(" in cell for cell in cells) >= 2


def read_roster(path: Path) -> Sheet:
    return read_sheet(path, _is_header, "a column of ids, such as `id`, `email` or `login`")


def _meanings(sheet: Sheet) -> list[str]:
    meanings, names = list(map(_meaning, sheet.header)), list(map(heading, sheet.header))
    if as_worksheet(sheet):
        meanings[:2] = ["moodle", "name"]
        return ["email" if at > 1 and "@" in sheet.rows[0].cells[at] else known for at, known in enumerate(meanings)]
    if "student" in names and not {"name", "first"} & {*meanings} and ("id" in names or "sid" in meanings):
        meanings[names.index("student")] = "name"
    if "id" in names and ("sisloginid" in names or "sisuserid" in names or {"student", "section"} <= {*names}):
        meanings[names.index("id")] = "canvas"
        return ["" if meaning == "any" else meaning for meaning in meanings]
    if not {*_KINDS} & {*meanings}:
        raise UsageError(f"{sheet.path}: it needs a column of ids, such as `id`, `email` or `login`.")
    return meanings


def _letters(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold())))


def _spellings(name: str) -> set[str]:
    """`Quill, Mira`, `Mira Quill` and Canvas's `quillmira` all share one."""
    words = _letters(name)[:12]
    return {"".join(words[at:] + words[:at]) for at in range(len(words))}


class Roster:
    def __init__(self, sheets: Iterable[Sheet]) -> None:
        self.people: list[Person] = []
        self.rows: dict[tuple[Path, int], Person] = {}
        self._index: dict[tuple[str, str], dict[Person, None]] = {}  # columns of no known meaning are of kind ""
        self._kinds: set[str] = set()
        for sheet in {sheet.path.resolve(): sheet for sheet in sheets}.values():
            self._add(sheet)

    @property
    def canvas_ids(self) -> set[str]:
        return {value for kind, value in self._index if kind == "canvas"}

    def owners(self, handin: Handin) -> list[Person]:
        """Whose it is: one student, a group's members, or nobody on the roster."""
        if not self.people:
            return []
        name = handin.name or handin.ids[0][1]
        person = self._find(handin.ids, name)
        group = list(self._index.get(("group", "".join(_letters(name))), ()))
        return group if group and (not person or person in group) else [person] if person else []

    def _find(self, ids: list[Id], name: str) -> Person | None:
        """By an id of the same kind, then by one of no stated kind, and by name only if no id says otherwise."""
        tries: list[list[tuple[str, str]]] = [[(kind, value)] for kind, value in ids]
        for kind, value in ids:
            if kind == "any":
                tries += [[("id", value)], [(other, value) for other in _KINDS], [("mailbox", value)], [("", value)]]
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

    def _add(self, sheet: Sheet) -> None:
        meanings, worksheet = _meanings(sheet), as_worksheet(sheet)
        from_canvas = ("canvas", "id") in zip(meanings, map(heading, sheet.header), strict=True)
        order = sorted(_KINDS, key=lambda kind: not (from_canvas and kind == "canvas"))
        lines: dict[str, int] = {}
        rows = []
        for line, cells in sheet.rows:
            known = [(meaning, from_text(cell)) for meaning, cell in zip(meanings, cells, strict=False) if cell]
            fields = dict(known)
            ids: list[Id] = [
                (kind, participant(cell) or cell if kind == "moodle" else cell)
                for kind in order
                for meaning, cell in known
                if meaning == kind
            ]
            if not ids or heading(cells[0]) in _NOT_STUDENTS or cells == sheet.header:
                continue
            name = fields.get("name") or f"{fields.get('first', '')} {fields.get('last', '')}".strip()
            rows.append((line, cells, ids, name, fields.get("group", ""), self._find(ids, name)))
        own: dict[str, Person] = {}
        for line, cells, ids, name, group, person in rows:
            if not (person := person or own.get(ids[0][1])):
                self.people.append(person := own.setdefault(ids[0][1], Person(ids, name)))
            elif ids[0][1] in lines and _differ(name, person):
                raise UsageError(
                    f"{sheet.path}:{line}: {ids[0][1]} is another student's id, on line {lines[ids[0][1]]}."
                )
            lines[ids[0][1]], self.rows[sheet.path.resolve(), line] = line, person
            person.ids, person.name = list(dict.fromkeys(person.ids + ids)), person.name or name
            if worksheet and worksheet.submitted is not None:
                person.times[participant(cells[0])] = cells[worksheet.submitted]
            keys = [*ids, ("id", person.id), *(("name", spelling) for spelling in _spellings(name))]
            keys += [("mailbox", value.partition("@")[0]) for kind, value in ids if kind == "email"]
            keys += [
                ("", cell) for meaning, cell in zip(meanings, cells, strict=False) if not meaning and len(cell) > 2
            ]
            for kind, value in [*keys, ("group", "".join(_letters(group)))]:
                if value:
                    self._index.setdefault((kind, value.casefold()), {})[person] = None
        self._kinds |= set(meanings)


def _differ(name: str, person: Person) -> bool:
    """Whether a name is plainly not this person's: no word of theirs is in it."""
    letters = "".join(_letters(name))
    return bool(letters and person.name) and not any(word in letters for word in _letters(person.name))


def enrol(roster: Roster, handins: Iterable[Handin]) -> list[Person]:
    """Everyone on the roster or in a source, each with what they handed in and an id that is theirs alone."""
    strangers: dict[str, list[Person]] = {}
    for handin in handins:
        if not (owners := roster.owners(handin)):
            kind, value = handin.ids[0]
            alike = strangers.setdefault(value, [])
            if not (owners := [one for one in alike if "any" in (kind, one.ids[0][0]) or kind == one.ids[0][0]][:1]):
                alike += (owners := [Person(handin.ids, handin.name, listed=not roster.people)])
        for person in owners:
            person.handins.append(handin)
            person.name = person.name or handin.name
            if len(owners) == 1:
                person.ids = list(dict.fromkeys(person.ids + handin.ids))
    everyone: dict[str, Person] = {}
    for person in (*roster.people, *(one for alike in strangers.values() for one in alike)):
        while person.id in everyone:
            person.id = f"{person.ids[0][0]}-{person.id}"
        everyone[person.id] = person
    return [everyone[name] for name in sorted(everyone)]
