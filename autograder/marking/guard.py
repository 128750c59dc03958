"""Which requests are answered, and what a browser may do with the answers."""

import ipaddress
from typing import NamedTuple
from urllib.parse import urlsplit

from flask import Request, Response
from werkzeug.exceptions import Forbidden

_OWN = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:;"
    " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# A page of the output folder has no origin, so that it can do nothing in the app.
_WRITTEN = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
WRITTEN = f"{_WRITTEN}; sandbox allow-downloads"
WRITTEN_WITH_SCRIPT = f"{_WRITTEN}; script-src 'unsafe-inline'; sandbox allow-downloads allow-scripts"


class Reach(NamedTuple):
    """The names that the app answers to, besides loopback's."""

    names: frozenset[str] = frozenset()
    any_address: bool = False  # only a name can be rebound to this machine by another's DNS

    def has(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if name in ("localhost", *self.names):
                return True
            return ipaddress.ip_address(name).is_loopback or self.any_address
        except ValueError:
            return False


def check(request: Request, reach: Reach, origin: str) -> None:
    """`origin` is where a proxy serves the app, if one does. Raises Forbidden."""
    host = request.headers.get("Host", "")
    if not reach.has(host):
        raise Forbidden("The app does not answer to this host name. Give it with --url.")
    reads = request.method in ("GET", "HEAD")
    if request.headers.get("Sec-Fetch-Site", "same-origin") not in ("same-origin", "none"):
        follows_link = reads and request.headers.get("Sec-Fetch-Dest") == "document"
        if not follows_link:
            raise Forbidden("The request comes from another site.")
    sender = request.headers.get("Origin")
    if sender is not None and sender.lower() not in (
        f"http://{host.lower()}",
        f"https://{host.lower()}",
        origin or None,
    ):
        raise Forbidden("The request comes from another site.")
    if not reads and not request.is_json:
        raise Forbidden("Changes are sent as JSON.")


def secure(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", _OWN)
    response.headers["Referrer-Policy"] = "no-referrer"
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Cache-Control"] = "no-store"
    return response
