"""Canvas's download: `<name>[_LATE]_<user id>_<attachment id>_<file name>`, all in one folder.

A quiz's is `<name><user id>_question_<question id>_<attachment id>_<file name>`.
"""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from ..submission.archives import ENDING
from ..submission.tree import Node
from ..submission.upload import Upload

_ANONYMOUS = re.compile(r"(LATE_)?anon_([^\W_]+)_(?:(\d+)_(.+)|((?:text|link)\.html))", re.S)
_IDS = re.compile(r"(_LATE|_late)?_(\d+)_(?:(\d+)_(.+)|((?:text|link)\.html))", re.S)
_QUIZ = re.compile(r"(.*?)(?<!\d)(\d+)_question_\d+_(\d+)_(.+)", re.S)
_REPEAT = re.compile(r"-(\d{1,2}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.tar)?\.\w+$)")


class Attachment(NamedTuple):
    name: str
    late: bool
    user: str
    number: str
    file: str
    quiz: bool = False

    @property
    def reply_to(self) -> str:
        """Canvas takes the first two parts that are all digits for the ids, so a name must have none."""
        if self.quiz or self.number == "0":  # it takes nothing back for a quiz, a text or a link
            return ""
        parts = [part for part in self.name.split("_") if part and not part.isdigit()]
        return "_".join([*parts, *["LATE"] * self.late, self.user, self.number, ""])


def readings(node: Node) -> list[Attachment]:
    """Every way to read a file's name. There are several where a name ends, or a file's starts, with digits."""
    if node.is_folder:
        return []
    if found := _ANONYMOUS.fullmatch(node.name):
        return [Attachment("", bool(found[1]), f"anon_{found[2]}", found[3] or "0", found[4] or found[5])]
    if (found := _QUIZ.fullmatch(node.name)) and not _IDS.search(found[1] + found[2]):
        return [Attachment(found[1].rstrip("_"), False, found[2], found[3], found[4], quiz=True)]
    ways = [
        Attachment(node.name[: bar.start()], bool(found[1]), found[2], found[3] or "0", found[4] or found[5])
        for bar in re.finditer("_", node.name)
        if (found := _IDS.fullmatch(node.name, bar.start()))
    ]
    return [way for way in ways if way.late][:1] or ways


def read_canvas(nodes: list[Node], users: Collection[str], wanted: Collection[str]) -> list[Upload]:
    """`users` are the Canvas ids on the roster, and `wanted` the names of files that assignments ask for."""
    options = [readings(node) for node in nodes]
    plain = [ways[0] for ways in options if len(ways) == 1]
    sure, shapes = {way.user for way in plain}, Counter((len(way.user), len(way.number)) for way in plain)

    def likelihood(way: Attachment) -> tuple[bool, int, bool]:
        shape = len(way.user), len(way.number)
        return way.user in users or way.user in sure, shapes[shape], min(shape) > 2

    students: dict[str, list[tuple[Attachment, Node]]] = {}
    for node, ways in zip(nodes, options, strict=True):
        way = max(ways, key=likelihood)
        students.setdefault(way.user, []).append((way, node))
    return [_upload(sorted(files, key=lambda pair: int(pair[0].number)), wanted) for files in students.values()]


def _upload(files: list[tuple[Attachment, Node]], wanted: Collection[str]) -> Upload:
    """Canvas numbers a name that a student has used before, so `utils-2.py` is their newest `utils.py`."""
    parts: dict[str, Node] = {}
    remarks = []
    for attachment, node in files:
        given = attachment.file
        original = given if given.lower() in wanted or given.lower().endswith(".pdf") else _REPEAT.sub("", given)
        if original.lower() in wanted or original.lower().endswith(".py") or ENDING.search(original):
            if original in parts:
                remarks.append(f"Canvas has more than one {original}; the newest, {given}, was graded.")
        else:  # the number may be the student's own, as in `fold-1.csv`
            parts[given] = node
        parts[original] = node
    last = files[-1][0]
    return Upload(
        [("canvas", last.user)],
        last.name,
        "",
        list(parts.items()),
        doubt="Canvas marks this late but gives no time." if last.late else "",
        serial=int(last.number),
        reply_to=last.reply_to,
        remarks=tuple(remarks),
    )
