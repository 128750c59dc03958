"""Moodle's download: `<Full Name>_<participant id>_assignsubmission_file`, as folders or as prefixes."""

import re

from ...submission.tree import Node
from ...submission.upload import Upload

# The default group, of those who are in no other, has no id.
ENTRY = re.compile(r"(.*?)(?:_(\d+))?_assignsubmission_(file|onlinetext|[a-z]+)(?:_(.*))?", re.S)


def read_moodle(nodes: list[Node]) -> list[Upload]:
    uploads: dict[str, Upload] = {}
    for node in nodes:
        found = ENTRY.fullmatch(node.name)
        assert found
        name, number, kind, file = found.groups()
        participant = number or name
        upload = uploads.setdefault(participant, Upload([("moodle", participant)], name, "", []))
        upload.parts.append(("" if node.is_folder else file or node.name, node))
        if kind == "file" or not upload.reply_to:
            reply_to = f"{node.name}/" if node.is_folder else f"{node.name[: found.end(3)]}_"
            uploads[participant] = upload._replace(reply_to=reply_to)
    names = {upload.name for upload in uploads.values()}
    blind = names == {"Participant"} or len(names) == 1 < len(uploads)  # all go by one word, in the site's language
    return [upload._replace(name="") if blind else upload for upload in uploads.values()]
