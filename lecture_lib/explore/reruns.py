"""Freeing what a cell made last time, when it is run again. Jupyter keeps every widget until it is closed."""

import gc
from collections.abc import Iterator
from typing import Any

import ipywidgets
from IPython import get_ipython

_by_cell: dict[str, tuple[str, list]] = {}


def take_the_place_of_earlier(new: Any) -> None:
    """Close the explorers from this cell's last run, and note `new` for its next."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    if "code" not in request.get("content", {}):
        return
    cell, run = request["metadata"].get("cellId") or request["content"]["code"], request["header"]["msg_id"]
    last_run, made = _by_cell.get(cell, (run, []))
    if last_run != run:
        while made:
            made.pop().close(keep=new.controls.values())  # a control may come from another cell
        gc.collect()  # a figure is full of cycles, and its pixels are too big to wait
    _by_cell[cell] = run, [*made, new]


def parts(widget: ipywidgets.Widget) -> Iterator[ipywidgets.Widget]:
    """Every widget inside this one, with their layouts and styles."""
    for part in (
        *getattr(widget, "children", ()),
        getattr(widget, "layout", None),
        getattr(widget, "style", None),
    ):
        if isinstance(part, ipywidgets.Widget):
            yield part
            yield from parts(part)
