"""Tells what kind of download a source is, and lists whose work it holds."""

import unicodedata
from collections.abc import Collection
from pathlib import Path

from ..assignment.choices import ANY, options
from ..errors import UsageError
from ..formats.text import printable
from ..grading.cache import Cache
from ..submission.archives import stem
from ..submission.identify import Identifier
from ..submission.match import names_it
from ..submission.tree import Node, OnDisk, open_tree
from ..submission.upload import Id, Upload
from . import canvas, clones
from .gradescope import download as gradescope
from .moodle import download as moodle


class Sources:
    """`users` are the roster's Canvas ids. `ours` are staff's own files, which may lie among the submissions."""

    def __init__(self, identifier: Identifier, cache: Cache, users: Collection[str], ours: Collection[Path]) -> None:
        self.identifier, self.cache, self.users = identifier, cache, users
        self.ours = {str(path.resolve()) for path in ours}
        entries = (entry for entries in identifier.wanted.values() for entry in entries)
        self.files = {Path(name).name.lower() for entry in entries for name in options(entry)}

    def read(self, sources: Collection[Path]) -> list[Upload]:
        uploads = []
        for position, source in enumerate(sources):
            if not (found := self._read(source)):
                raise UsageError(f"{source} holds no submissions.")
            # A source named after an assignment holds that one's work, unless -a can only mean otherwise.
            title = "" if self.identifier.chosen and len(sources) == 1 else source.resolve().name
            for one in found:
                ids = [(kind, printable(unicodedata.normalize("NFC", value))) for kind, value in one.ids]
                label = f"{title}/{one.label}".strip("/")
                uploads.append(one._replace(ids=ids, name=printable(one.name), label=label, source=position))
        return uploads

    def _read(self, source: Path) -> list[Upload]:
        top = open_tree(source)
        nodes = self._inside(top)
        while len(nodes) == 1 and nodes[0].is_folder and self._is_wrapper(nodes[0], zipped=source.is_file()):
            top = nodes[0]
            nodes = self._inside(top)
        if metadata := [node for node in nodes if node.name == gradescope.METADATA]:
            return gradescope.read_gradescope(metadata[0], nodes, self.cache)
        if work := [node.name for node in nodes if self._is_work(node)]:
            raise UsageError(f"{source} holds {work[0]} itself, so it is one submission. Grade it without `class`.")
        from_moodle = [node for node in nodes if moodle.ENTRY.fullmatch(node.name)]
        from_canvas = [] if from_moodle else _from_canvas(nodes)
        taken = {*from_moodle, *from_canvas}
        wanted = {*self.files, *(f"{name.lower()}.zip" for name in self.identifier.wanted)}
        plain = [node for node in nodes if node not in taken]
        logins = clones.logins(top.name, plain, self.identifier.wanted)
        return [
            *moodle.read_moodle(from_moodle),
            *canvas.read_canvas(from_canvas, self.users, wanted),
            *(self._plain(node, logins.get(node)) for node in plain),
        ]

    def _inside(self, folder: Node) -> list[Node]:
        return [
            node
            for node in folder.children()
            if node.name.lower() not in ("readme", "readme.md", "readme.txt")
            and not (isinstance(node, OnDisk) and node.path in self.ours)
        ]

    def _is_work(self, node: Node) -> bool:
        return not node.is_folder and node.name.lower() in self.files

    def _is_wrapper(self, folder: Node, zipped: bool) -> bool:
        """Whether a folder that is all there is holds the class, and is not its only student's."""
        if moodle.ENTRY.fullmatch(folder.name):
            return False
        nodes = self._inside(folder)
        if _from_canvas(nodes) or any(n.name == gradescope.METADATA or moodle.ENTRY.fullmatch(n.name) for n in nodes):
            return True
        if clones.logins(folder.name, nodes, ()) or len(clones.logins("", nodes, self.identifier.wanted)) > 2:
            return True
        own = any(self._is_work(n) or any(names_it(n.name, name) for name in self.identifier.wanted) for n in nodes)
        return zipped and len(nodes) > 1 and not own

    def _plain(self, node: Node, login: str | None) -> Upload:
        """A folder, archive or file named after its student. A lone `alice.py` is the one file that was asked for."""
        student = node.name if node.is_folder else stem(node.name)
        suffix = node.name[len(student) :]
        ids: list[Id] = [("any", name) for name in (login, student) if name]
        chosen = self.identifier.chosen
        asked = self.identifier.wanted[chosen.name][:1] if chosen and suffix else []
        names = (name for entry in asked for name in options(entry) if not name.startswith(ANY))
        name = next((name for name in names if name.endswith(suffix.lower())), node.name)
        return Upload(ids, "", node.name, [("" if node.is_folder else name, node)])


def _from_canvas(nodes: list[Node]) -> list[Node]:
    named = [node for node in nodes if canvas.readings(node)]
    return named if 2 * len(named) >= len(nodes) else []
