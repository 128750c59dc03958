"""Listening for markers."""

import errno
import getpass
import ipaddress
import logging
import socket
from collections.abc import Callable, Iterable
from urllib.parse import urlsplit

from waitress.server import create_server

from ..course.store import Store
from ..errors import UsageError
from . import markers
from .app import create
from .desk import Desk
from .guard import Reach


class Server:
    """Once made, it is listening."""

    def __init__(self, desk: Desk, host: str, port: int, url: str | None) -> None:
        self.desk, origin = desk, _origin(url) if url else ""
        listener = _listen(host, port)
        bound, port = listener.getsockname()[:2]
        self.is_local = ipaddress.ip_address(bound).is_loopback
        if ipaddress.ip_address(bound).is_unspecified:
            host = socket.gethostname()
        desk.address = origin or f"http://{f'[{host}]' if ':' in host else host}:{port}"
        reach = Reach(frozenset({host.lower(), urlsplit(desk.address).hostname or host}), not self.is_local)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        app = create(desk, reach, origin)
        server = create_server(app, sockets=[listener], threads=8, max_request_body_size=1 << 20, ident="")
        self.run: Callable[[], object] = server.run

    def links(self, names: Iterable[str], renew: bool) -> dict[str, str]:
        """By marker, starting with whoever runs the app."""
        with Store(self.desk.output) as store:
            for name in [*([] if markers.markers(store) else [_login()]), *names]:
                markers.add(store, name)
            if renew:
                markers.renew_links(store)
            return {marker.name: f"{self.desk.address}/{marker.secret}/" for marker in markers.markers(store)}


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "staff"


def _origin(url: str) -> str:
    try:
        parts = urlsplit(url.lower().rstrip("/"))
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not any(parts[2:]):
            usual = ":443" if parts.scheme == "https" else ":80"  # which a browser leaves out of `Origin`
            return f"{parts.scheme}://{parts.netloc.removesuffix(usual)}"
    except ValueError:
        pass
    raise UsageError(f"--url needs a scheme and a host with no path, as in https://mark.example.edu, not '{url}'.")


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        advice = " Choose another with --port, or 0 for a free one." if error.errno == errno.EADDRINUSE else ""
        reason = (error.strerror or str(error)).partition(" (while")[0]
        raise UsageError(f"The app cannot listen on {host}, port {port}: {reason}.{advice}") from None
