"""Each side has a working folder of its own. Files cross as bytes, so that neither can plant a link in the other's."""

from collections.abc import Iterable, Iterator
from io import BufferedWriter

from . import disk

LARGEST = 32 << 20
Content = bytes | bool  # True for a folder, and False for what is gone


class Folder:
    def __init__(self, root: str) -> None:
        self.root = root
        self.known: dict[str, Content] = {}  # what the other side has
        self._stamps: dict[str, object] = {}

    def path(self, name: str) -> str:
        return disk.join(self.root, name)

    def walk(self, name: str) -> Iterator[str]:
        """A file, or a folder and all that is in it."""
        yield name
        if disk.is_folder(path := self.path(name), through_link=False):
            for entry in sorted(disk.listdir(path)):
                yield from self.walk(disk.join(name, entry))

    def content(self, name: str) -> Content:
        try:
            if not disk.is_file(path := self.path(name)) or disk.stat(path).st_size > LARGEST:
                return disk.is_folder(path)
            with disk.FileIO(path) as file:
                return file.readall()
        except OSError:
            return False

    def changes(self, names: Iterable[str]) -> Iterator[tuple[str, Content]]:
        for name in dict.fromkeys(filter(None, names)):
            try:
                facts = disk.stat(self.path(name))
                settled = disk.time() - facts.st_mtime > 0.1  # two writes in quick succession can share a stamp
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
                (disk.rmdir if disk.is_folder(path) else disk.remove)(path)
            elif content is True:
                disk.make_folders(path)
            else:
                disk.make_folders(disk.dirname(path))
                with BufferedWriter(disk.FileIO(path, "w")) as file:
                    file.write(content)
        except OSError:  # a file is in a folder's way, or the like; whoever looks for it will say so
            return
