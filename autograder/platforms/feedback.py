"""The reports as a zip that Canvas or Moodle takes back: each under the name that its download gave the work."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from ..course.published import PLATFORMS, Published
from ..course.summary import Summary
from ..submission.match import listing


def feedback_zips(
    published: Published, assignment: str, summaries: list[Summary], notify: Callable[[str], object]
) -> Iterator[Path]:
    """One that is there is up to date, since it is removed when a report changes."""
    for platform in PLATFORMS:
        groups: dict[str, list[Summary]] = {}
        for summary in sorted(summaries, key=lambda summary: summary.student):
            if summary.reply_to and summary.reply_to[0] == platform and not summary.errors:
                groups.setdefault(summary.reply_to[1], []).append(summary)
        shared = {name: group for name, group in groups.items() if len({(one.score, one.marks) for one in group}) == 1}
        path = published.zip_of(assignment, platform)
        if apart := [one.student for name in groups.keys() - shared.keys() for one in groups[name]]:
            notify(f"{path} leaves out groups whose members' reports differ. Send each their own: {listing(apart)}.")
        if shared and not path.exists():
            _write(path, {f"{name}feedback.html": published.copy_of(group[0]) for name, group in shared.items()})
        if shared:
            yield path


def _write(path: Path, reports: dict[str, str]) -> None:
    import zipfile

    partial = path.with_name(f".{path.name}.partial")
    with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, report in reports.items():
            archive.write(report, name)
    os.replace(partial, path)
