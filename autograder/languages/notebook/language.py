"""Notebooks, behind the language hook. Tests meet a notebook's names as they do a Python file's."""

import re

from ...errors import GraderError
from ...formats import notebooks
from ...sandbox.runtime import Runtime
from ...sandbox.wall import Wall
from ..connection import Code, Connection
from ..failure import Failure, Raised
from ..python import errors
from ..python.language import Python
from ..python.packages import companions, installed
from ..python.source import notebook_for
from .cells import cell_name, cells_of
from .inside import shell
from .preparation import NotebookRun
from .runner import Runner

_ENVIRONMENT = {"PLOTLY_RENDERER": "plotly_mimetype"}
# What a package needs in order to show anything in a notebook.
_FOR_DISPLAY = {"plotly": "nbformat", "tqdm": "ipywidgets"}
_MAGIC_FOR_PLOTS = re.compile(r"%matplotlib")
_PLOTS = re.compile(r"\.(plot|hist|boxplot)\b")  # as pandas does
_MOST_LINES = 2_000  # that a message may point at where inputs are held out


class Notebook(Python):
    endings = (notebooks.ENDING,)

    def runtime(self, code: Code) -> Runtime:
        source = "\n".join(cell.source for cell in cells_of(code))
        source = _MAGIC_FOR_PLOTS.sub("", source) + " matplotlib" * bool(_PLOTS.search(source))
        more = [_FOR_DISPLAY[name] for name in code.packages if name in _FOR_DISPLAY]
        allowed = (*code.packages, *companions(code.packages) & {"matplotlib"})
        runtime = self.runtime_for(allowed, {**code.files, ".py": source.encode()}, ("IPython", *more))
        return runtime._replace(set_up=shell.set_up, environment=(*runtime.environment, *_ENVIRONMENT.items()))

    def preparation(self, wall: Wall, code: Code) -> NotebookRun:
        return NotebookRun(wall, self, code)

    def begin(self, process: Connection) -> None:
        super().begin(process)
        code = process.code
        if process.call(shell.begin, code.names[0]) is not True:
            raise GraderError("Notebooks need IPython, which is not installed. Run: python -m pip install ipython")
        is_shadowed = code.names[0].replace(notebooks.ENDING, ".py") in code.files.keys() - code.names
        if not isinstance(process, Runner) and not is_shadowed:
            cells = [(cell.number, cell.source) for cell in cells_of(code) if cell.number]
            process.call(shell.offer, notebook_for(code.names[0]), cells, code.before_each_cell, process.limits.cell)

    def explain(self, error: Raised, process: Connection) -> Failure:
        if "IProgress not found" in error.text and "ipywidgets" not in installed(("ipywidgets",)).places:
            raise GraderError("tqdm needs ipywidgets in a notebook. Run: python -m pip install ipywidgets")
        return errors.explain(error, process, with_cells(process.code))

    def locate(self, failure: Failure, last_words: str, process: Connection) -> Failure:
        return errors.locate(failure, last_words, process, with_cells(process.code))


def with_cells(code: Code) -> Code:
    """As if each cell were a file of the submission."""
    files, names, lines = dict(code.files), list(code.names), 0
    for cell in cells_of(code):
        if cell.number:
            files[cell_name(code, cell)] = cell.source.encode()
            lines += cell.source.count("\n") + 1
            names += [cell_name(code, cell)] * (lines <= _MOST_LINES)
    return code._replace(files=files, names=names)
