"""The students of a run: those on today's lists, those whom the store remembers, and those whom only a source names."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from msgspec import Struct

from ..errors import UsageError, suggest
from ..formats.sheets import Sheet, from_text, heading
from ..submission.upload import Id, Upload
from .roster import Listed, Person, Roster

Lists = Collection[tuple[Path, Iterable[Listed]]]
_SECTION = re.compile(r"(lab|discussion)?sections?(name)?|tutorial|recitation")


class Enrolled(Struct, frozen=True, omit_defaults=True):
    """A student as the store remembers them."""

    id: str
    name: str
    ids: list[Id]
    others: list[str] = []  # what else they have been called
    stranger: bool = False  # whether only a source has ever named them
    section: str = ""


class Enrolment:
    """A roster says who is in the class and under which id. Without one, a student keeps the id that they had.

    `recorded` are the ids of those who have work, marks or results, and so are never dropped.
    """

    def __init__(self, rosters: Lists, exports: Lists, remembered: list[Enrolled], recorded: Collection[str]) -> None:
        self.roster = Roster()
        self.uploads: dict[Person, list[Upload]] = {}
        self._unlisted: dict[str, list[Person]] = {}
        self._were: dict[str, list[Person]] = {}  # who each remembered student now is
        for path, rows in rosters:
            self.roster.add(path, rows)
        absent = self._recall([one for one in remembered if not one.stranger], bool(rosters))
        for path, rows in exports:
            self.roster.add(path, rows)
        for one in absent:
            if one.id in recorded:
                self._keep_unlisted(one)
        known = {one.id for one in remembered}
        for one in remembered:
            if one.stranger and one.id in recorded:
                self._recall_stranger(one, known)

    def _recall(self, remembered: list[Enrolled], has_roster: bool) -> list[Enrolled]:
        """Returns those whom the roster no longer has."""
        by_id = {person.ids[0]: person for person in self.roster.people}
        found = {one.id: by_id.get(one.ids[0]) or self.roster.find(one.ids, one.name) for one in remembered}
        absent = []
        for one in remembered:
            person = found[one.id]
            if person and person.id != one.id and person.id in found and not {*person.ids} & {*one.ids}:
                person = None  # a namesake
            if not person and has_roster:
                absent.append(one)
                continue
            if not person:
                person = Person(one.ids, one.name)
                person.id = one.id
                self.roster.people.append(person)
            stated = {kind for kind, _ in person.ids} - {"moodle"} if has_roster else set()
            ids = [pair for pair in one.ids if pair[0] not in stated and not (has_roster and self.roster.has(pair))]
            self.roster.describe(person, Listed(0, ids, person.name or one.name, [], []))
            self._becomes(one, [person])
        return absent

    def _recall_stranger(self, one: Enrolled, known: set[str]) -> None:
        owners = self.roster.owners(one.ids, one.name)
        if one.name and one.ids[0][0] == "any":  # from an old gradebook, where another row is another student
            owners = [person for person in owners if person.id == one.id or person.id not in known]
        if owners:
            self._becomes(one, owners)
        else:
            self._keep_unlisted(one)

    def _keep_unlisted(self, one: Enrolled) -> None:
        person = self._add_unlisted(one.ids, one.name)
        person.id, person.stranger = one.id, one.stranger
        self._becomes(one, [person])

    def _add_unlisted(self, ids: list[Id], name: str) -> Person:
        person = Person(ids, name, listed=not self.roster.people)
        person.stranger = True
        self._unlisted.setdefault(ids[0][1], []).append(person)
        return person

    def _becomes(self, one: Enrolled, people: list[Person]) -> None:
        self._were[one.id] = people
        if len(people) == 1:
            people[0].name = people[0].name or one.name
            people[0].section = one.section
            people[0].others += [one.id, *one.others]

    def read_sections(self, sheets: list[Sheet]) -> None:
        """The first list that has a section for a student gives it."""
        for sheet in reversed(sheets):
            columns = [at for at, title in enumerate(sheet.header) if _SECTION.fullmatch(heading(title))]
            for line, cells in sheet.rows if columns else ():
                if (person := self.roster.rows.get((sheet.path, line))) and cells[columns[0]]:
                    person.section = from_text(cells[columns[0]])

    def hand_in(self, upload: Upload) -> None:
        owners = self.roster.owners(upload.ids, upload.name)
        if not owners:
            kind, value = upload.ids[0]
            names = [name for other, name in upload.ids if other == "any"] if kind == "any" else [value]
            alike = [one for name in names for one in self._unlisted.get(name, [])]
            owners = [one for one in alike if one.ids[0][0] == kind]
            owners = (owners or [one for one in alike if "any" in (kind, one.ids[0][0])])[:1]
            owners = owners or [self._add_unlisted(upload.ids[:1] if kind == "any" else upload.ids, upload.name)]
        if len(owners) > 1 or (owners[0].listed and self.roster.group(upload.name)):
            upload = upload._replace(partners=tuple(person.id for person in owners))
        for person in owners:
            self.uploads.setdefault(person, []).append(upload)
            person.name = person.name or upload.name
            if len(owners) == 1:
                person.others += [value for _, value in upload.ids]

    def close(self) -> list[Person]:
        """Everyone, each with an id that is theirs alone."""
        everyone: dict[str, Person] = {}
        for person in (*self.roster.people, *(one for alike in self._unlisted.values() for one in alike)):
            while person.id in everyone:
                person.id = f"{person.ids[0][0]}-{person.id}"
            everyone[person.id] = person
        for person in everyone.values():
            own = [value for _, value in person.ids]
            person.others = [name for name in dict.fromkeys(person.others) if name not in (*own, person.id)]
            names = dict.fromkeys([*own, *person.others, person.name])
            person.aliases = [person.id, *(name for name in names if name and name not in everyone)]
        for group in self.roster.groups():
            for person in group:
                person.partners += group
        return [everyone[name] for name in sorted(everyone)]

    @property
    def renamed(self) -> dict[str, list[str]]:
        """The new ids of each student whose id has changed: several, where it turns out to be a group's."""
        ids = {old: [person.id for person in people] for old, people in self._were.items()}
        return {old: new for old, new in ids.items() if new != [old]}


def remember(person: Person) -> Enrolled:
    return Enrolled(person.id, person.name, person.ids, person.others, person.stranger, person.section)


def named(name: str, people: list[Person]) -> Person:
    """The student that staff mean."""
    found = [person for person in people if person.id == name]
    found = found or [person for person in people if name.casefold() in map(str.casefold, person.aliases)]
    if len(found) > 1:
        raise UsageError(f"'{name}' could be {' or '.join(person.id for person in found)}. Give one of those ids.")
    if not found:
        near = suggest(name, (person.id for person in people))
        raise UsageError(f"There is no student '{name}'. {near if len(near) < 200 else ''}".strip())
    return found[0]
