"""Each change that a page can ask for, by its name."""

from collections.abc import Callable
from typing import Any

from ..course.marks import Mark
from ..errors import UsageError
from ..formats.times import show_time
from ..pipeline.last_run import last_run
from . import groups, history, markers, rubric, sharing, student, undo
from .edit import Asked, Conflict, Edit
from .sitting import Sitting


def _update(edit: Edit) -> None:
    desk, name = edit.sitting.desk, edit.sitting.name
    desk.updates.start(desk.identifier.folders[name], desk.output, last_run(edit.sitting.store, name))


def _hide_names(edit: Edit) -> None:
    markers.hide_names(edit.sitting.store, edit.sitting.marker.name, bool(edit.asked.value))


def _change_markers(edit: Edit) -> None:
    if not edit.sitting.marker.leads:
        raise UsageError("Only the first link that was printed can add and remove markers.")
    change = markers.add if edit.asked.op == "add_marker" else markers.remove
    change(edit.sitting.store, edit.asked.text)


_OPS: dict[str, Callable[[Edit], list[str] | None]] = {
    "points": rubric.set_points,
    "full": rubric.give_full_marks,
    "comment": rubric.set_comment,
    "write_note": rubric.write_note,
    "give_note": rubric.give_note,
    "take_note": rubric.take_note,
    "change_reusable": rubric.change_reusable,
    "drop_reusable": rubric.change_reusable,
    "adjustment": student.set_adjustment,
    "submitted": student.set_submitted,
    "extension": student.set_extension,
    "confirm": student.confirm_marks,
    "flag": student.raise_flag,
    "clear": student.clear_flag,
    "tell_group": groups.tell_group,
    "share_evenly": sharing.share_evenly,
    "share_by_section": sharing.share_by_section,
    "stop_sharing": sharing.stop_sharing,
    "undo": undo.undo,
    "update": _update,
    "hide_names": _hide_names,
    "add_marker": _change_markers,
    "remove_marker": _change_markers,
}


def change(sitting: Sitting, asked: Asked) -> tuple[dict[str, Any], int]:
    """The answer, and its status. Raises UsageError for what cannot be done."""
    if asked.op not in _OPS:
        raise UsageError("The app has no such change. Load the page again.")
    store = sitting.store
    store.outlast_power_cuts()
    try:
        with store.transaction():
            seen = store.revision()
            is_new = not store.action(sitting.name, asked.action)
            lines = _OPS[asked.op](Edit(sitting, asked)) if is_new else None
    except Conflict as conflict:
        return {"lines": [_told(sitting, *one) for one in conflict.changes[:20]], "seen": seen}, 409
    return {"lines": lines or [], "seen": seen}, 200


def _told(sitting: Sitting, whose: str, mark: Mark) -> str:
    about = f", for {sitting.students[whose].label}" if whose in sitting.students else ""
    return f"{mark.author}, {show_time(mark.time.astimezone())}{about}. {history.in_words(sitting, whose, mark)}"
