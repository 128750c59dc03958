"""A backend for matplotlib like Jupyter's: it shows and closes the figures, at the latest when the cell ends."""

import io
import sys
from importlib import import_module
from types import ModuleType
from typing import Any

BACKEND = "notebook_plots"


def install(shell: Any) -> None:
    def show(*_: object, **__: object) -> None:
        if helpers := sys.modules.get("matplotlib._pylab_helpers"):
            try:
                for manager in helpers.Gcf.get_all_fig_managers():
                    shell.display_pub.publish(shell.display_formatter.format(manager.canvas.figure)[0])
            finally:
                helpers.Gcf.destroy_all()

    backend = sys.modules[BACKEND] = ModuleType(BACKEND)
    vars(backend).update(show=show, __getattr__=_canvas)
    shell.events.register("post_execute", show)
    shell.display_formatter.formatters["image/png"].for_type_by_name("matplotlib.figure", "Figure", _picture)


def _canvas(name: str) -> object:
    if name != "FigureCanvas":
        raise AttributeError(name)
    return import_module("matplotlib.backends.backend_agg").FigureCanvasAgg


def _picture(figure: Any) -> bytes | None:
    if not figure.axes and not figure.lines:
        return None
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=72, bbox_inches="tight")
    return picture.getvalue()
