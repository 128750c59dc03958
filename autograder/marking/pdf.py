"""Whether a PDF holds a script, which a browser's viewer would run as it opened the file."""

import re
import zlib

_MOST = 16 << 20  # bytes that are inflated, in all
_ESCAPE = re.compile(rb"#([0-9a-fA-F]{2})")
_SCRIPT = re.compile(rb"/JavaScript|/JS\s*(?:\(|<[0-9a-fA-F\s]{8}|\d+\s+\d+\s+R)")
_PACKED = re.compile(rb"/ObjStm\b")
_STREAM = re.compile(rb"stream\r?\n")


def may_have_script(data: bytes) -> bool:
    """Also where its objects are packed in a way that cannot be read here. A file that is made to mislead can pass."""
    if _has_script(data):
        return True
    room, view = _MOST, memoryview(data)
    for number, packed in enumerate(_PACKED.finditer(data)):
        start = _STREAM.search(data, packed.end(), packed.end() + 1000)
        if not start or number > 2000:
            return True
        inflater = zlib.decompressobj()
        try:
            objects = inflater.decompress(view[start.end() : start.end() + (1 << 18)], room)
        except zlib.error:
            return True
        room -= len(objects)
        if not inflater.eof or room <= 0 or _has_script(objects):
            return True
    return False


def _has_script(data: bytes) -> bool:
    """A name may spell any of its letters as `#` and a number."""
    return bool(_SCRIPT.search(_ESCAPE.sub(lambda found: bytes.fromhex(found[1].decode()), data)))
