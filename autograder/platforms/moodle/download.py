"""Moodle's download: `<Full Name>_<participant id>_assignsubmission_file`, as folders or as prefixes."""

import re

from ...submission.tree import Node
from ...submission.upload import Upload

ENTRY = re.compile(r"(.*?)_(\d+)_assignsubmission_(?:file|onlinetext|[a-z]+)(?:_(.*))?", re.S)


def read_moodle(nodes: list[Node]) -> list[Upload]:
    uploads: dict[str, Upload] = {}
    for node in nodes:
        found = ENTRY.fullmatch(node.name)
        assert found
        name, participant, file = found.groups()
        upload = uploads.setdefault(participant, Upload([("moodle", participant)], name, "", []))
        upload.parts.append(("" if node.is_folder else file or node.name, node))
    names = {upload.name for upload in uploads.values()}
    blind = names == {"Participant"} or len(names) == 1 < len(uploads)  # all go by one word, in the site's language
    return [upload._replace(name="") if blind else upload for upload in uploads.values()]
