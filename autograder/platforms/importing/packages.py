"""The packages that a source needs."""

import re
import sys
from collections.abc import Iterable

_IMPORT = re.compile(r"^[ \t>.]*(?:from +(\w+)[\w.]* +import |import +([\w., ]+)|%(?:re)?load_ext +(\w+))", re.M)
_NEVER_ASKED_FOR = {"otter", "IPython", "autoreload", "gradescope_utils", "nbgrader", "google", "__main__"}


def imported(code: Iterable[str]) -> set[str]:
    """Read as text, since a starter's code need not be valid."""
    text = "\n".join(code)
    names = set(re.findall(r'__import__\("(\w+)', text))
    for package, several, extension in _IMPORT.findall(text):
        names.update(re.findall(r"(?:^|,) *([^\W\d]\w*)", package or several or extension))
    return names


def packages_for(code: Iterable[str], own: Iterable[str]) -> list[str]:
    modules = {name.partition("/")[0].removesuffix(".py") for name in own}
    text = "\n".join(code)
    for_bars = {"ipywidgets"} if re.search(r"tqdm[._]notebook", text) else set()
    names = (imported([text]) | for_bars) - modules - sys.stdlib_module_names - _NEVER_ASKED_FOR
    return sorted({{"mpl_toolkits": "matplotlib", "pylab": "matplotlib"}.get(name, name) for name in names})
