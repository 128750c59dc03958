"""Without an assignment, tells the files that were handed out by how many have them unchanged."""

from collections import Counter

from .entry import Entry
from .given import Given

_FEWEST = 4  # submissions that must have a file


def without_provided(entries: list[Entry]) -> tuple[list[Entry], list[str]]:
    """With a notice for each file. Each k-gram of one weighs little, but a library's would outweigh a student's own."""
    # Submissions that are the same throughout count once: they may be copies.
    distinct = {frozenset(one.text for one in entry.code.texts) for entry in entries if entry.role == "student"}
    holders = Counter(text for texts in distinct for text in texts)
    common = {text for text, amount in holders.items() if amount >= _FEWEST and 2 * amount > len(distinct)}
    provided = {one.text: one for entry in entries for one in entry.code.texts if one.text in common}.values()
    given = Given(provided)
    notices = [f"{one.name} is the same in most submissions, so it is taken for starter code." for one in provided]
    return [entry._replace(code=given.take_from(entry.code)) for entry in entries], notices
