"""The app's pages, and the files that it serves."""

import functools
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote, urlencode

from flask import Response, jsonify, redirect, request, send_from_directory
from werkzeug.exceptions import NotFound
from werkzeug.wrappers import Response as Answer

from ..course.output import OUTBOX, PAGE, UPLOAD, similar_page
from ..formats.times import show_time
from ..pipeline.last_run import last_run
from ..reports.render import render
from . import guard, screen, sharing
from .desk import Desk
from .groups import groups, told
from .history import entries
from .markers import markers
from .queue import Queue
from .sitting import Sitting
from .work import IMAGES, Handed


def link(sitting: Sitting, path: str = "", **query: object) -> str:
    given = urlencode({name: value for name, value in query.items() if value})
    return f"/{sitting.marker.secret}/a/{quote(sitting.name)}/{path}{'?' if given else ''}{given}"


def _page(sitting: Sitting, template: str, **names: Any) -> str:
    return render(
        sitting.desk.folder,
        f"marking/{template}.html",
        sitting=sitting,
        page=template,
        root=f"/{sitting.marker.secret}/",
        link=functools.partial(link, sitting),
        when=lambda time: show_time(time.astimezone()),
        **names,
    )


def overview(sitting: Sitting) -> str:
    store, name, output = sitting.store, sitting.name, sitting.desk.output
    last = last_run(store, name)
    return _page(
        sitting,
        "overview",
        queues={test: Queue(sitting, test, "", None) for test in sitting.items},
        waiting=store.actions_since(name, last.revision),
        status=sitting.desk.updates.status(name),
        similar=quote(similar_page(name)),
        uploads=sorted(path.relative_to(output).as_posix() for path in _to_send(sitting)),
        extensions={whose: mark.value for whose, mark in store.standing(name, "extension")},
    )


def _to_send(sitting: Sitting) -> list[Path]:
    output = sitting.desk.output
    zips = [path for path in output.glob(f"{OUTBOX}/*.zip") if path.stem.rpartition("-")[0] == sitting.name]
    return [*output.glob(f"{UPLOAD}/[!.]*"), *zips]


def _queue(sitting: Sitting, handle: str) -> Queue:
    student, test = sitting.student(handle) if handle else None, request.args.get("item", "")
    own = [key for key, students in sitting.items.items() if not student or any(one is student for one in students)]
    if test not in own:
        test = own[0] if own else ""
    return Queue(sitting, test, request.args.get("among", ""), student)


def next_student(sitting: Sitting) -> Answer:
    queue = _queue(sitting, request.args.get("after", ""))
    student = queue.unmarked() or (queue.students[0] if queue.students and not queue.current else None)
    if not student:
        return redirect(link(sitting))
    sitting.desk.visit(sitting.marker.name, sitting.name, queue.test, student.id)
    kept = {name: request.args.get(name) for name in ("among", "tab")}
    return redirect(link(sitting, f"s/{student.handle}", item=queue.test, **kept))


def student_screen(sitting: Sitting, handle: str) -> str:
    """After a save the page asks for the rubric alone, and for another tab the work alone."""
    queue, student, only = _queue(sitting, handle), sitting.student(handle), request.headers.get("X-Only", "")
    if only != "work":
        sitting.desk.visit(sitting.marker.name, sitting.name, queue.test, student.id)
    names: dict[str, Any] = {"among": request.args.get("among", ""), "wanted": request.args.get("tab", "")}
    if only != "work":
        names |= screen.rubric_pane(sitting, student, queue.test)
    if only != "live":
        names |= screen.work_pane(sitting, student, queue.test, names["wanted"])
    return _page(sitting, "student", student=student, queue=queue, test=queue.test, only=only, **names)


def submitted_file(sitting: Sitting, handle: str, tab: str) -> Response:
    """Always as a download, which only a picture's element shows."""
    found = Handed(sitting, sitting.student(handle)).tabs.get(tab)
    if not found or not found.name:
        raise NotFound("There is no such file.")
    kind = IMAGES.get(PurePosixPath(found.name.lower()).suffix, "application/octet-stream")
    name = quote(PurePosixPath(found.title).name, errors="replace")
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}", "Content-Security-Policy": guard.WRITTEN}
    return Response(found.data, mimetype=kind, headers=headers)


def pdf_page(sitting: Sitting, handle: str, tab: str, number: int) -> Response:
    found = Handed(sitting, sitting.student(handle)).tabs.get(tab)
    if not found or found.kind != "pdf":
        raise NotFound("There is no such PDF.")
    return jsonify(sitting.desk.pictures.page(found.data, number)._asdict())


def groups_page(sitting: Sitting) -> str:
    found = groups(sitting)
    shared = [group for group in found if len(group.members) > 1]
    shown = shared[:100]
    examples = {}
    for group in shown:
        student, failure = group.members[0]
        result = sitting.store.result(sitting.name, student.id)
        tests = result.tests if result else []
        examples[group.way] = next((t for t in tests if (t.key, t.name) == (failure.key, failure.name)), None)
    counts = {"alone": len(found) - len(shared), "more": len(shared) - len(shown)}
    return _page(sitting, "groups", groups=shown, examples=examples, told=told(sitting, shown), **counts)


def markers_page(sitting: Sitting) -> str:
    return _page(
        sitting,
        "markers",
        markers=markers(sitting.store),
        address=sitting.desk.address,
        sections=sorted({student.section for student in sitting.students.values()} - {""}),
        queues={test: Queue(sitting, test, "all", None) for test in sitting.items},
        means={test: sharing.means(sitting, test) for test in sitting.items},
    )


def history_page(sitting: Sitting) -> str:
    student = sitting.student(request.args["student"]) if "student" in request.args else None
    before = max(0, min(request.args.get("before", 0, type=int), sitting.seen + 1))
    found, older = entries(sitting, student, before)
    return _page(sitting, "history", entries=found, older=older, student=student)


def written_file(desk: Desk, path: str) -> Response:
    """What `class` and `similar` wrote: never the store, nor a hidden file."""
    name = PurePosixPath(path)
    sent_in = name.name.startswith("submitted-")
    if any(part.startswith(".") for part in name.parts) or not (sent_in or name.suffix in (".html", ".csv", ".zip")):
        raise NotFound("There is no such file.")
    is_page = name.suffix == ".html" and not sent_in
    kind = "text/html" if is_page else "application/octet-stream"
    response = send_from_directory(desk.output, path, mimetype=kind, as_attachment=not is_page)
    response.headers["Content-Security-Policy"] = guard.WRITTEN_WITH_SCRIPT if path == PAGE else guard.WRITTEN
    return response
