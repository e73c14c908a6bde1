"""The control that takes a student's own data, typed, pasted or uploaded."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import ipywidgets
import numpy as np
import traitlets

from .. import checks, tables

MOST_SHOWN = 20_000  # characters: a longer table would make the box, and each key press, slow


class TableInput(ipywidgets.HBox, ipywidgets.ValueWidget):
    """A text box and an upload button. Pass its `value` to `columns`.

    Args:
        data: A path, text, an upload, a list of numbers, or a mapping of column name to values.
        label: What stands before the box.

    Attributes:
        value: The table as text, or the bytes of an upload that is large or is not text.
        box: The `ipywidgets.Textarea`.
        upload: The `ipywidgets.FileUpload`.
    """

    value = traitlets.Any("")

    def __init__(self, data: Any, label: str = "data") -> None:
        self.box = ipywidgets.Textarea(description=label, layout={"flex": "1 1 auto", "width": "auto"})
        self.upload = ipywidgets.FileUpload(
            icon="", tooltip="Use a CSV or text file of your own", layout={"flex": "none", "width": "auto"}
        )
        super().__init__([self.box, self.upload], layout={"align_items": "center", "overflow": "visible"})
        self.description, self._showing = label, False
        self.value = _editable(_contents(data))
        self.box.rows = min(self.box.value.strip().count("\n") + 1 + (len(self.box.value) > 30), 3)
        self._show()
        self.box.observe(self._typed, "value")
        self.upload.observe(self._uploaded, "value")

    @traitlets.observe("value")
    def _show(self, _: object = None) -> None:
        shown = self.value == self.box.value or (
            isinstance(self.value, str) and len(self.value) <= MOST_SHOWN
        )
        hidden = f"{max(len(self.value) // 1000, 1):,} kB, not shown. Type to replace it."
        self.box.placeholder = "Type or paste numbers" if shown else hidden
        self._showing = True
        self.box.value = self.value if shown else ""
        self._showing = False

    def _typed(self, change: dict) -> None:
        if not self._showing:
            self.value = change["new"]

    def _uploaded(self, change: dict) -> None:
        if change["new"]:
            content = tables.contents(change["new"])
            self.upload.value = ()  # or the same file again would be no change
            self.value = _editable(content)


def columns(value: Any, *names: str) -> tuple[np.ndarray, ...]:
    r"""The columns with these names, in any case, as read-only arrays.

    `value` is that of a `TableInput`, so text is the table itself and never a file name. The columns
    are taken in order if the table has no header, or has just that many columns and none of the names.
    If one name is given, a single line of numbers is that column. An empty box gives empty arrays.

    >>> columns("Y, X\n0.3, 2\n0.6, 3", "x", "y")
    (array([2., 3.]), array([0.3, 0.6]))
    >>> columns("1 0 2 1", "children")
    (array([1., 0., 2., 1.]),)
    """
    if isinstance(value, str) and re.fullmatch(r"\s*\[.*\]\s*", value):  # a Python list
        value = value.strip()[1:-1]
    return _columns(value if isinstance(value, str) else _contents(value), names)


@lru_cache(maxsize=4)
def _columns(content: str | bytes, names: tuple[str, ...]) -> tuple[np.ndarray, ...]:
    if isinstance(content, str) and not content.strip():
        found = [np.empty(0) for _ in names]
    else:
        found = _pick(tables.Table(tables.as_text(content)), names)
    for column in found:
        column.flags.writeable = False
    return tuple(found)


def _pick(table: tables.Table, names: tuple[str, ...]) -> list[np.ndarray]:
    if table.has_header and (len(table) != len(names) or any(name in table for name in names)):
        return [table[name] for name in names]
    if len(names) == table.rows == 1:
        return [np.concatenate([table[i] for i in range(len(table))])]
    if len(table) != len(names):
        raise ValueError(
            f"The data have {len(table)} column{'s' * (len(table) != 1)} and no header, but we need "
            f"{' and '.join(names)}. Give a row for each observation, under a line that names the columns."
        )
    return [table[i] for i in range(len(names))]


def _contents(data: Any) -> str | bytes:
    """Text or bytes, from anything that `TableInput` takes."""
    if isinstance(data, Mapping) or hasattr(data, "columns"):  # the second is a pandas DataFrame
        if not isinstance(data.get("content"), bytes | memoryview):  # not one file of an upload
            return _written({name: data[name] for name in data})
    elif isinstance(data, Iterable) and not isinstance(data, str | bytes | bytearray | memoryview):
        data = list(data)
        if not (data and isinstance(data[0], Mapping)):
            return (" " if len(data) <= 1_000 else "\n").join(_digits("data", data))
    return tables.contents(data)


def _written(data: Mapping) -> str:
    cells = {name: _digits(str(name), values) for name, values in data.items()}
    if len(set(map(len, cells.values()))) > 1:
        lengths = ", ".join(f"{name} has {len(column)}" for name, column in cells.items())
        raise ValueError(f"The columns must have equally many values, but {lengths}.")
    if not any(cells.values()):
        return ""
    header = io.StringIO()
    csv.writer(header, lineterminator="").writerow(cells)
    return "\n".join([header.getvalue(), *map(", ".join, zip(*cells.values(), strict=True))])


def _digits(name: str, values: Any) -> list[str]:
    return [repr(value).removesuffix(".0") for value in checks.array(name, values, ndim=1).tolist()]


def _editable(content: str | bytes) -> str | bytes:
    """A small file as text. A bad one stays bytes, so that `columns` reports it in the caption."""
    if isinstance(content, str) or len(content) > MOST_SHOWN:
        return content
    try:
        text = tables.as_text(content)
    except ValueError:
        return content
    return text.rstrip("\n") if text.strip() else content
