"""The controls of an explorer. Any ipywidgets control with a `value` works as well."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import ipywidgets
import traitlets

following = ContextVar("following", default=False)


def slider(label: str, value: float, low: float, high: float, step: float = 1) -> ipywidgets.Widget:
    """A slider; it gives ints if all four numbers are ints."""
    if all(isinstance(each, int) for each in (value, low, high, step)):
        return ipywidgets.IntSlider(value, min=low, max=high, step=step, description=label)
    decimals = len(f"{step:.10f}".rstrip("0").partition(".")[2])
    return ipywidgets.FloatSlider(
        value, min=low, max=high, step=step, description=label, readout_format=f".{decimals}f"
    )


def notches(label: str, value: Any, options: Iterable) -> ipywidgets.Widget:
    """A slider that stops only at the given values, such as 10, 100 and 1,000."""
    named = [(f"{each:,}" if isinstance(each, int) else str(each), each) for each in options]
    return ipywidgets.SelectionSlider(options=named, value=value, description=label)


def choice(label: str, options: Iterable, value: Any = None) -> ipywidgets.Widget:
    """A menu; the first option is chosen unless `value` names another."""
    options = list(options)
    return ipywidgets.Dropdown(
        options=options, value=options[0] if value is None else value, description=label
    )


def switch(label: str, value: bool = False) -> ipywidgets.Widget:
    """A tick box."""
    return ipywidgets.Checkbox(value, description=label, indent=False)


def text(label: str, value: str, rows: int = 1) -> ipywidgets.Widget:
    """A box to type in. The picture follows each key."""
    if rows == 1:
        return ipywidgets.Text(value, description=label)
    return ipywidgets.Textarea(value, description=label, rows=rows)


class Timeline(ipywidgets.IntSlider):
    """The time slider of a process. The explorer adds play and step buttons to it."""

    def __init__(
        self, label: str, value: int, last: int, first: int = 0, interval: int = 150, stride: int = 1
    ) -> None:
        """`interval` is the milliseconds between frames in play, and `stride` the frames in one step."""
        super().__init__(value=value, min=first, max=last, description=label)
        self.interval, self.stride = interval, stride


class NewDraw(ipywidgets.Button, ipywidgets.ValueWidget):
    """A button whose `value` is a seed: each click moves on to the next."""

    value = traitlets.Int()

    def __init__(self, seed: int = 1, label: str = "New draw") -> None:
        super().__init__(description=label, value=seed, tooltip="The same settings with new random numbers")
        self.on_click(lambda _: setattr(self, "value", self.value + 1))


@contextmanager
def in_the_same_frame() -> Iterator[None]:
    """For one control's observer to move others. They draw nothing, as the first is about to."""
    token = following.set(True)
    try:
        yield
    finally:
        following.reset(token)
