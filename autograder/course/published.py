"""The files that are made from the store's results. What no longer holds is removed before anything else is written."""

import contextlib
import os
from collections.abc import Collection, Mapping
from pathlib import Path

from msgspec.structs import replace

from ..formats.files import digest, write_atomic
from ..grading.result import Result
from .output import OUTBOX, UPLOAD, Output, folder_name
from .store import Store
from .summary import Summary

PLATFORMS = ("canvas", "moodle")  # those that take a zip of feedback


class Published:
    def __init__(self, store: Store, output: Output) -> None:
        self.store, self.output, self._top = store, output, str(output.folder)
        self.withdrawn: list[Path] = []  # exports that were filled in before a grade changed
        self._moved: set[str] = set()
        self._rewritten: set[str] = set()

    def copy_of(self, summary: Summary) -> str:
        return f"{self._top}/{OUTBOX}/{summary.assignment}/{folder_name(summary.student)}.html"

    def zip_of(self, assignment: str, platform: str) -> Path:
        return self.output.folder / OUTBOX / f"{assignment}-{platform}.zip"

    def intact(self, summary: Summary) -> bool:
        """Whether its files are as they were written."""
        return summary.state == self._state(summary)

    def save(
        self, summary: Summary, result: Result | None, files: Mapping[str, str | bytes], before: Summary | None
    ) -> Summary:
        self._outdate(summary.assignment, moved=not before or before.score != summary.score)
        self.output.save(summary.student, summary.assignment, files)
        if "report.html" in files:
            copy = self.copy_of(summary)
            os.makedirs(os.path.dirname(copy), exist_ok=True)
            write_atomic(copy, files["report.html"])
        summary = replace(summary, files=list(files))
        summary = replace(summary, state=self._state(summary))
        self.store.save(summary, result)
        return summary

    def remove(self, summary: Summary) -> None:
        """Only the files that a run wrote, and their folders if that leaves them empty."""
        self._outdate(summary.assignment, moved=True)
        place = self.output.place(summary.student, summary.assignment)
        for path in (Path(self.copy_of(summary)), *(place / name for name in summary.files)):
            path.unlink(missing_ok=True)
        _tidy(place)
        self.store.drop_result(summary.assignment, summary.student)

    def rename(self, summary: Summary, student: str) -> None:
        """The files go with their student, since those of release 0.1.0 cannot be made again."""
        self._outdate(summary.assignment, moved=True)
        old, new = (self.output.place(name, summary.assignment) for name in (summary.student, student))
        if old.exists() and not new.exists():
            new.parent.mkdir(exist_ok=True)
            old.rename(new)
            _tidy(old)
            with contextlib.suppress(FileNotFoundError):
                os.replace(self.copy_of(summary), self.copy_of(replace(summary, student=student)))

    def upload(self, name: str, data: bytes, assignments: list[str]) -> Path:
        """An export in which the grades of these assignments are filled in."""
        path = self.output.folder / UPLOAD / name
        path.parent.mkdir(exist_ok=True)
        path.unlink(missing_ok=True)
        self.store.set_fact("uploads", self._uploads() | {name: assignments})
        write_atomic(path, data)
        self.withdrawn = [other for other in self.withdrawn if other != path]
        return path

    def sweep(self, columns: Mapping[str, Collection[Summary]]) -> None:
        """A report that no longer counts must not be sent, nor one that a killed run left half written."""
        for name, summaries in columns.items():
            folder = f"{self._top}/{OUTBOX}/{name}"
            copies = {f"{folder_name(summary.student)}.html" for summary in summaries}
            with contextlib.suppress(OSError):
                for file in set(os.listdir(folder)) - copies:
                    if file.endswith((".html", ".partial")):
                        os.unlink(f"{folder}/{file}")
                os.rmdir(folder)
        for folder in ("", UPLOAD, OUTBOX, "marks"):
            for path in (self.output.folder / folder).glob(".*.partial"):
                path.unlink()

    def _outdate(self, assignment: str, moved: bool) -> None:
        if assignment not in self._rewritten:
            self._rewritten.add(assignment)
            for platform in PLATFORMS:
                self.zip_of(assignment, platform).unlink(missing_ok=True)
        if moved and assignment not in self._moved:
            self._moved.add(assignment)
            uploads = self._uploads()
            for path in sorted((self.output.folder / UPLOAD).glob("*")):
                if assignment in uploads.get(path.name, [assignment] if path.suffix == ".csv" else []):
                    path.unlink()
                    self.withdrawn.append(path)

    def _uploads(self) -> dict[str, list[str]]:
        return self.store.fact("uploads", dict[str, list[str]], {})

    def _state(self, summary: Summary) -> str:
        place = f"{self._top}/{folder_name(summary.student)}/{summary.assignment}"
        paths = [self.copy_of(summary), *(f"{place}/{name}" for name in summary.files)]
        try:
            return digest([repr([(facts.st_size, facts.st_mtime_ns) for facts in map(os.stat, paths)])])[:16]
        except OSError:
            return "missing"


def _tidy(place: Path) -> None:
    for folder in (place, place.parent):
        with contextlib.suppress(OSError):
            folder.rmdir()
