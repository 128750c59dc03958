"""Each side has a working folder of its own. Files cross as bytes, so that neither can plant a link in the other's."""

import os
import time
from collections.abc import Iterable, Iterator

LARGEST = 32 << 20
Content = bytes | bool  # True for a folder, and False for what is gone
_open = open  # a test may patch the built-in


class Folder:
    def __init__(self, root: str) -> None:
        self.root = root
        self.known: dict[str, Content] = {}  # what the other side has
        self._stamps: dict[str, object] = {}

    def path(self, name: str) -> str:
        return os.path.join(self.root, name)

    def walk(self, name: str) -> Iterator[str]:
        """A file, or a folder and all that is in it."""
        yield name
        if os.path.isdir(path := self.path(name)) and not os.path.islink(path):
            for entry in sorted(os.listdir(path)):
                yield from self.walk(os.path.join(name, entry))

    def content(self, name: str) -> Content:
        try:
            if not os.path.isfile(path := self.path(name)) or os.path.getsize(path) > LARGEST:
                return os.path.isdir(path)
            with _open(path, "rb") as file:
                return file.read()
        except OSError:
            return False

    def changes(self, names: Iterable[str]) -> Iterator[tuple[str, Content]]:
        for name in dict.fromkeys(filter(None, names)):
            try:
                facts = os.stat(self.path(name))
                settled = time.time() - facts.st_mtime > 0.1  # two writes in quick succession can share a stamp
                stamp = (facts.st_mtime_ns, facts.st_size) if settled else None
            except OSError:
                stamp = None
            if stamp is None or stamp != self._stamps.get(name):
                self._stamps[name], content = stamp, self.content(name)
                if content != self.known.get(name, False):
                    self.known[name] = content
                    yield name, content

    def put(self, name: str, content: Content) -> None:
        path, self.known[name] = self.path(name), content
        try:
            if content is False:
                (os.rmdir if os.path.isdir(path) else os.remove)(path)
            elif content is True:
                os.makedirs(path, exist_ok=True)
            else:
                os.makedirs(os.path.dirname(path), exist_ok=True)
                with _open(path, "wb") as file:
                    file.write(content)
        except OSError:  # a file is in a folder's way, or the like; whoever looks for it will say so
            return
