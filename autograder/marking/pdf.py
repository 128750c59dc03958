"""A PDF's pages as pictures, drawn behind the wall, so that neither the server nor a browser opens the file."""

import base64
import hashlib
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from ..errors import UsageError
from ..languages.python.inside import interpreter
from ..languages.python.packages import installed
from ..sandbox import calls
from ..sandbox.inside import child
from ..sandbox.limits import Limits
from ..sandbox.process import Stopped
from ..sandbox.runtime import Runtime
from ..sandbox.wall import Wall, can_confine
from ..values import codec
from ..values.base import BadValue
from . import drawing

_LIBRARIES = ("pypdfium2", "pillow")
_MOST_PAGES = 100
_LIMITS = Limits(time=5, memory=1024, processes=8, disk=1, output=1)  # for each page
_KEPT = 64 << 20  # bytes of pictures


class Page(NamedTuple):
    pages: int = 0
    png: str = ""  # in base64
    text: str = ""
    error: str = ""


class Pictures:
    def __init__(self, secrets: tuple[str, ...]) -> None:
        self._secrets = secrets
        self._wall: Wall | None = None
        self._thread = ThreadPoolExecutor(1)  # a wall runs one process at a time
        self._drawn = OrderedDict[tuple[bytes, int], Page]()

    def page(self, data: bytes, number: int) -> Page:
        if number > _MOST_PAGES:
            return Page(error=f"only the first {_MOST_PAGES} pages are drawn")
        key = hashlib.sha256(data).digest(), number
        return self._drawn.get(key) or self._thread.submit(self._keep, key, data).result()

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        if self._wall:
            self._wall.close()

    def _keep(self, key: tuple[bytes, int], data: bytes) -> Page:
        page = self._drawn[key] = self._drawn.get(key) or self._draw(data, key[1])
        while sum(len(one.png) + len(one.text) + 1000 for one in self._drawn.values()) > _KEPT:
            self._drawn.popitem(last=False)
        return page

    def _draw(self, data: bytes, number: int) -> Page:
        # Where there can be no wall, the process still has its limits.
        self._wall = self._wall or Wall(can_confine(self._secrets), self._secrets)
        process = self._wall.server(_runtime()).start(_LIMITS, None)
        try:
            calls.request(process, child.limit, process.caps)
            calls.install(process, drawing.__name__)
            process.send(codec.dumps([drawing.__name__, "page", data, number], raw=True))
            answer = codec.loads(process.receive())
        except (Stopped, BadValue):
            answer = None
        finally:
            process.stop()
        match answer:
            case ["value", [int(pages), bytes(png), str(text)]]:
                return Page(pages, base64.b64encode(png).decode(), text)
            case ["value", str(reason)]:
                return Page(error=reason[:100])
        return Page(error="it is damaged, or too much work to draw")


def _runtime() -> Runtime:
    found = installed(_LIBRARIES)
    if missing := [name for name in _LIBRARIES if name not in found.versions]:
        raise UsageError(f"{missing[0]} is not installed.")
    arguments = tuple(found.places.items()), ("pypdfium2", "PIL.PngImagePlugin", "PIL.JpegImagePlugin")
    return Runtime(tuple(found.paths), tuple(set(found.places.values())), (), interpreter.set_up, arguments)
