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
                for manager in helpers.Gcf.get_all_fig_managers() if shell.display_formatter.active_types else ():
                    shell.display_pub.publish({"image/png": _picture(manager.canvas.figure)})
            finally:
                helpers.Gcf.destroy_all()

    vars(sys.modules.setdefault(BACKEND, ModuleType(BACKEND))).update(show=show)
    shell.events.register("post_execute", show)
    shell.display_formatter.formatters["image/png"].for_type_by_name("matplotlib.figure", "Figure", _picture)


def complete() -> None:
    """Once matplotlib is loaded, if the notebook has a use for it. Whichever backend that asks for, it gets this."""
    if matplotlib := sys.modules.get("matplotlib"):
        canvas = import_module("matplotlib.backends.backend_agg").FigureCanvasAgg
        vars(sys.modules[BACKEND]).update(FigureCanvas=canvas)
        matplotlib.use(f"module://{BACKEND}")
        vars(matplotlib).update(use=lambda *_, **__: None)


def _picture(figure: Any) -> bytes | None:
    if not figure.axes and not figure.lines:
        return None
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=72, bbox_inches="tight")
    return picture.getvalue()
