"""Moodle's download: `<Full Name>_<participant id>_assignsubmission_file`, as folders or as prefixes."""

import re

from .handin import Handin
from .tree import Node

ENTRY = re.compile(r"(.*?)_(\d+)_assignsubmission_(?:file|onlinetext|[a-z]+)(?:_(.*))?", re.S)


def read_moodle(nodes: list[Node]) -> list[Handin]:
    handins: dict[str, Handin] = {}
    for node in nodes:
        found = ENTRY.fullmatch(node.name)
        assert found
        name, participant, file = found.groups()
        handin = handins.setdefault(participant, Handin([("moodle", participant)], name, "", []))
        handin.parts.append(("" if node.is_folder else file or node.name, node))
    names = {handin.name for handin in handins.values()}
    blind = names == {"Participant"} or len(names) == 1 < len(handins)  # all go by one word, in the site's language
    return [handin._replace(name="") if blind else handin for handin in handins.values()]
