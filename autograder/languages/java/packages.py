"""An editor puts a `package` line on a student's class, and a provided driver that has none then cannot see it."""

import re

from .. import sources
from ..connection import Code

_PACKAGE = re.compile(rb"\s*package\s+([\w.]{1,200})\s*;")


def beside_driver(code: Code) -> Code:
    """The student's classes, taken out of a package that the assignment knows nothing of. Lines keep their numbers."""
    drivers = [sources.bare(code.files.get(name, b"")) for name in code.provided if name.endswith(".java")]
    found = _PACKAGE.match(sources.bare(code.files.get(code.names[0], b""))) if drivers else None
    if not found or "." in code.build.executable.removesuffix(".jar"):
        return code
    package = re.escape(found[1])
    if any(_PACKAGE.match(driver) or re.search(rb"\b%b\.(\*|[A-Z])" % package, driver) for driver in drivers):
        return code
    mention = re.compile(rb"\bpackage[ \t]+%b[ \t]*;|\bimport[ \t]+%b\.(\w+|\*)[ \t]*;" % (package, package))
    changed = {name: mention.sub(b"", data) for name, data in code.files.items() if name.endswith(".java")}
    return code._replace(files={**code.files, **changed})
