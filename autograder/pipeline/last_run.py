"""How `class` last ran for an assignment, so that the marking app can run it the same way."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..assignment.layout import SPEC
from ..course.store import Store
from ..course.workspace import Workspace
from ..submission.identify import Identifier


class LastRun(Struct, kw_only=True, frozen=True):
    seed: str = ""  # only one that was given with --seed
    confined: bool = True
    rosters: list[str] = []
    exports: list[str] = []
    marks: str = ""
    revision: int = 0  # the reports have every mark up to this one


def last_run(store: Store, assignment: str) -> LastRun:
    return store.fact(f"run {assignment}", LastRun, LastRun())


def record_run(store: Store, assignment: str, run: LastRun) -> None:
    """A gradebook stays the one to fill in until another is given."""
    store.set_fact(f"run {assignment}", replace(run, exports=run.exports or last_run(store, assignment).exports))


def recall_folders(store: Store, workspace: Workspace, identifier: Identifier) -> None:
    """An assignment that was once given by its path is found there again."""
    paths, chosen = store.fact("folders", dict[str, str], {}), identifier.chosen
    if chosen:
        paths.pop(chosen.name, None)
        if chosen.name not in workspace.known or workspace.known[chosen.name].folder != chosen:
            paths[chosen.name] = str(chosen)
        store.set_fact("folders", paths)
    for path in map(Path, paths.values()):
        if (path / SPEC).is_file():
            identifier.add(path)
