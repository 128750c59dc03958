"""Which of a submission's files staff read: the assignment's own, and those that may have been meant for it."""

from pathlib import PurePosixPath

from ..formats.files import Files
from ..submission.identify import Identifier, is_like
from ..submission.match import names_it
from ..submission.submission import Submission


def own_files(submission: Submission, assignment: str, identifier: Identifier) -> Files:
    """The graded files come first."""
    wanted = identifier.wanted
    ours = identifier.wanted_in(submission.files).get(assignment, [])
    others = [name for name in wanted if name != assignment]
    theirs = {file for name in others for file in wanted[name]} - {*ours}
    lacking = not all(file in submission.files for file in ours)

    def is_anothers(name: str) -> bool:
        folder = name.rpartition("/")[0]
        in_their_folder = folder and any(names_it(folder, other) for other in others)
        return bool(in_their_folder and not names_it(folder, assignment)) or PurePosixPath(name).name in theirs

    found = {file: submission.files[file] for file in ours if file in submission.files}
    for name, data in sorted(submission.files.items()):
        if not is_anothers(name):
            found.setdefault(name, data)
    for name, data in sorted(submission.beside.items()):
        may_be_meant = lacking or any(is_like(name, file) for file in ours)
        if may_be_meant and not is_anothers(name) and data not in found.values():
            found.setdefault(name, data)
    return found
