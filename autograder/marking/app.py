"""The addresses of the app. Each starts with a marker's secret, so there is no cookie for another site to ride on."""

import sqlite3
from collections.abc import Callable
from typing import Any

import msgspec
from flask import Flask, Response, g, jsonify, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import BadRequest, Forbidden, HTTPException, NotFound

from ..course.database import explained
from ..course.store import Store
from ..errors import GraderError, UsageError, WallError
from ..reports.render import render, template_bytes
from . import guard, pages
from .changes import change
from .desk import Desk
from .edit import Asked
from .markers import with_secret
from .sitting import Sitting

_ASSETS = {
    "app.css": ("text/css", ["style.css", "report.css", "class.css", "notebook.css", "marking/app.css"]),
    "app.js": ("text/javascript", ["marking/saving.js", "marking/screen.js", "tables.js"]),
}
_PAGES: dict[str, Callable[..., ResponseReturnValue]] = {
    "": pages.overview,
    "next": pages.next_student,
    "s/<handle>": pages.student_screen,
    "s/<handle>/<tab>": pages.submitted_file,
    "s/<handle>/<tab>/<int(min=1):number>": pages.pdf_page,
    "groups": pages.groups_page,
    "markers": pages.markers_page,
    "history": pages.history_page,
}


def create(desk: Desk, reach: guard.Reach, origin: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    # Behind a proxy, Flask's redirects for a slash would send the secret to an address without TLS.
    app.url_map.strict_slashes = app.url_map.merge_slashes = False
    app.after_request(guard.secure)

    @app.before_request
    def admit() -> None:
        guard.check(request, reach, origin)
        g.store = Store(desk.output)
        g.marker = with_secret(g.store, request.path.split("/")[1])
        if not g.marker:
            raise Forbidden("This link does not work. Use the one that `autograder mark` printed, or ask for yours.")
        (request.view_args or {}).pop("secret", None)

    @app.teardown_request
    def close(_: object) -> None:
        if store := g.pop("store", None):
            store.close()

    def sitting(name: str) -> Sitting:
        if name not in desk.identifier.folders or desk.only not in ("", name):
            raise NotFound("There is no such assignment here.")
        return Sitting(desk, g.store, g.marker, name)

    def view(page: Callable[..., ResponseReturnValue]) -> Callable[..., ResponseReturnValue]:
        return lambda name, **more: page(sitting(name), **more)

    for path, page in _PAGES.items():
        app.add_url_rule(f"/<secret>/a/<name>/{path}", page.__name__, view(page))

    @app.get("/<secret>/")
    def home() -> ResponseReturnValue:
        names = desk.names(g.store)
        if len(names) == 1:
            return redirect(pages.link(sitting(names[0])))
        return render(desk.folder, "marking/home.html", root=f"/{g.marker.secret}/", names=names, marker=g.marker)

    @app.post("/<secret>/a/<name>/change")
    def save(name: str) -> ResponseReturnValue:
        try:
            asked = msgspec.json.decode(request.get_data(), type=Asked, strict=False)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise BadRequest(f"The change cannot be read: {error}.") from None
        answer, status = change(sitting(name), asked)
        return jsonify(answer), status

    @app.get("/<secret>/<any('app.css', 'app.js'):asset>")
    def static(asset: str) -> Response:
        kind, names = _ASSETS[asset]
        return Response(b"\n".join(template_bytes(desk.folder, name) for name in names), mimetype=kind)

    @app.get("/<secret>/results/<path:path>")
    def written(path: str) -> Response:
        return pages.written_file(desk, path)

    def refuse(error: Any) -> ResponseReturnValue:
        """A page sends a change again after a status of 500 or more."""
        status, words = 400 if isinstance(error, UsageError) else 503, str(error)
        if isinstance(error, HTTPException):
            status, words = error.code or 500, error.description or error.name
        elif isinstance(error, sqlite3.Error):
            words = str(explained(g.store.path, error))
        if request.method == "POST":
            return jsonify(error=words), status
        root = f"/{g.marker.secret}/" if g.get("marker") else ""
        return render(desk.folder, "marking/error.html", words=words, root=root), status

    for kind in (HTTPException, UsageError, GraderError, WallError, OSError, sqlite3.Error):
        app.register_error_handler(kind, refuse)
    return app
