"""A figure with controls."""

import contextlib
import html
import threading
from collections.abc import Callable, Iterable, Mapping
from importlib.resources import files
from typing import Any

import ipywidgets
from matplotlib.figure import Figure
from traitlets import TraitError

from .. import plots
from . import reruns
from .controls import NewDraw, Timeline, following
from .screen import Screen

CSS = (files(__package__) / "explorer.css").read_text(encoding="utf-8")

# matplotlib shares fonts between figures, and JupyterLab may run a cell and a slider at the same time.
_drawing = threading.RLock()


class Explorer(ipywidgets.VBox):
    """A figure that is redrawn whenever a control changes.

    Args:
        figure: From `style.panels`. What it holds already stays in every frame.
        draw: Gets each control's value by name, draws with ordinary matplotlib calls, and returns the
            caption as plain text. What it drew is wiped before its next call, and what it labels goes in
            the legend. A `ValueError` that it raises is shown as the caption.
        controls: Name → widget; see `explore.controls`.
        presets: Button label → the controls that differ from their first values.

    Attributes:
        controls: Name → widget.
        image: The `ipywidgets.Image` of the figure.
        caption: The `ipywidgets.HTML` that says what the picture shows.
        error: What `draw` last raised, or None.
    """

    def __init__(
        self,
        figure: Figure,
        draw: Callable[..., str],
        controls: Mapping[str, ipywidgets.Widget],
        presets: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> None:
        super().__init__(_dom_classes=["explorer"])
        self.controls, self.presets = dict(controls), dict(presets or {})
        self.error: Exception | None = None
        self._text = ""
        self._stills: list[dict] = []
        reruns.take_the_place_of_earlier(self)  # before drawing, so that the new pixels reuse the old memory
        self.figure, self._draw, self._screen, self._paused = figure, draw, Screen(figure), False
        self._first_values = self.values
        self._set_aside: list[dict[str, Any]] = []
        for label, values in self.presets.items():
            self._check_names(f"The preset {label!r}", values)
        width, height = figure.canvas.get_width_height()
        self.image = ipywidgets.Image(width=width, height=height, _dom_classes=["explorer-image"])
        self.caption = ipywidgets.HTML(_dom_classes=["explorer-caption", "mathjax_ignore", "tex2jax_ignore"])
        self._undo = _button("Back to my input", self._bring_back, "explorer-undo")
        self._undo.disabled = True  # which hides it
        self._render()  # a fault in the first frame is the caller's to see, so it is not caught
        css = ipywidgets.HTML(f"<style>{CSS}</style>", _dom_classes=["explorer-style"])
        self.children = [css, *self._rows(), self.image, self.caption]
        for control in self.controls.values():
            control.observe(self._update, "value")

    @property
    def values(self) -> dict[str, Any]:
        """The value of each control."""
        return {name: control.value for name, control in self.controls.items()}

    def set(self, **values: Any) -> None:
        """Move several controls, and draw once."""
        self._check_names("set", values)
        self._paused = True
        try:
            for name, value in values.items():
                self.controls[name].value = value
        finally:
            self._paused = False
            self._update()

    def reset(self, preset: str | None = None) -> None:
        """Go back to the first values, or to a preset. A button brings back what was typed or uploaded."""
        if self._has_own_input():
            self._set_aside.append(self.values)
        self._jump({**self._first_values, **(self.presets[preset] if preset else {})})

    def close(self, keep: Iterable[ipywidgets.Widget] = ()) -> None:
        """Free the figure and the widgets, except the controls in `keep`."""
        if self.comm is None or not hasattr(self, "image"):
            return super().close()
        kept = {part for control in keep for part in (control, *reruns.parts(control))}
        parts = {self.image, self.caption, self._undo, *reruns.parts(self)} - kept
        super().close()
        for control in self.controls.values() if self.children else ():
            control.unobserve(self._update, "value")
        for part in parts:
            part.unobserve_all()
            part.close()
        with _drawing:
            self._screen.wipe()
        # IPython's history holds on to every output and to its picture, so leave little there.
        for still in self._stills:
            still.pop("image/png", None)
        self.children, self.controls, self.error = [], {}, None
        del self.figure, self.image, self.caption, self._screen, self._draw
        del self._first_values, self._set_aside, self._undo

    def _jump(self, values: dict[str, Any]) -> None:
        for part in reruns.parts(self):
            if isinstance(part, ipywidgets.Play):
                part.playing = False
        self._undo.disabled = not self._set_aside
        self.set(**values)

    def _has_own_input(self) -> bool:
        """Does a box hold something that no button can put there?"""
        return any(
            isinstance(value, str | bytes)
            and not hasattr(self.controls[name], "options")
            and all(value != each.get(name) for each in (self._first_values, *self.presets.values()))
            for name, value in self.values.items()
        )

    def _bring_back(self) -> None:
        """The newest input first. What it replaces goes to the back of the queue."""
        if self._set_aside:
            if self._has_own_input():
                self._set_aside.insert(0, self.values)
            with contextlib.suppress(TraitError):  # a faulty table cannot give the sliders their old range
                self._jump(self._set_aside.pop())

    def _check_names(self, owner: str, values: Mapping[str, Any]) -> None:
        if unknown := [name for name in values if name not in self.controls]:
            raise ValueError(f"{owner} names {unknown}, but the controls are {list(self.controls)}.")

    def _render(self) -> None:
        with _drawing:
            self.image.value, text = self._screen.frame(lambda: self._draw(**self.values))
        if not isinstance(text, str):
            raise TypeError(
                f"draw must return the caption, a sentence about the picture, but it gave {text!r}."
            )
        self._say(text)

    def _update(self, _: object = None) -> None:
        if self._paused or following.get():
            return
        try:
            self._render()
        except Exception as error:  # in a callback it would go to a log that no student reads
            self.error = error
            self._say(str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}")
            self.add_class("explorer-failed")
        else:
            self.error = None
            self.remove_class("explorer-failed")

    def _say(self, text: str) -> None:
        self._text = text
        self.caption.value = f'<div role="status">{html.escape(text, quote=False)}</div>'

    def _rows(self) -> list[ipywidgets.Widget]:
        buttons = [_button(label, lambda p=label: self.reset(p), "explorer-preset") for label in self.presets]
        buttons += [self._undo, _button("Reset", self.reset, "explorer-reset")]
        settings, timelines = [], []
        for control in self.controls.values():
            if isinstance(control, NewDraw):
                buttons.append(control)
            elif isinstance(control, Timeline):
                timelines.append(_row(self._player(control), "explorer-time"))
            else:
                settings.append(control)
        return [_row(buttons, "explorer-presets"), *([_row(settings)] if settings else []), *timelines]

    def _player(self, time: Timeline) -> list[ipywidgets.Widget]:
        # Play is only a clock. Were it tied to the slider, a late tick could undo a preset.
        play = ipywidgets.Play(1, max=10**9, interval=time.interval, show_repeat=False)

        def tick(change: dict) -> None:
            if change["new"] == 0:  # the stop button
                time.value, play.value = time.min, 1
            elif play.playing:
                time.value += 1
                play.playing = time.value < time.max

        def rewind_if_over(change: dict) -> None:
            if change["new"] and time.value == time.max:
                time.value = time.min

        def step(by: int) -> None:
            play.playing = False
            time.value += by * (-by * time.value % time.stride or time.stride)  # to the next whole step

        play.observe(tick, "value")
        play.observe(rewind_if_over, "playing")
        return [play, _button("‹ Back", lambda: step(-1)), _button("Step ›", lambda: step(1)), time]

    def __repr__(self) -> str:
        return f"Explorer: {self._text}"

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict, dict]:
        """The live widget, and a still picture for readers who have no kernel."""
        if self.comm is None:
            return {"text/plain": repr(self)}, {}
        data, metadata = plots.bundle(bytes(self.image.value), self._text, repr(self))
        self._stills.append({**super()._repr_mimebundle_(**kwargs), **data})
        return self._stills[-1], metadata


def _button(label: str, action: Callable[..., None], *classes: str) -> ipywidgets.Button:
    button = ipywidgets.Button(description=label, _dom_classes=classes)
    button.on_click(lambda _: action())
    return button


def _row(children: list[ipywidgets.Widget], *classes: str) -> ipywidgets.HBox:
    return ipywidgets.HBox(children, _dom_classes=["explorer-row", *classes])
