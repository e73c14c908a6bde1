"""Turning a figure into pixels quickly.

Axes, ticks and labels take most of the time to draw and seldom change. So they are drawn once and kept as a
background, and each frame paints only the new artists over it.
"""

import struct
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from zlib_ng import zlib_ng

from .. import style

KEPT_BACKGROUNDS = 3
SPARE_PIXELS = 11  # of the padding beside a panel


class Screen:
    """What is in the figure at first stays; what a frame adds is wiped before the next."""

    def __init__(self, figure: Figure) -> None:
        self.figure, self.canvas = figure, FigureCanvasAgg(figure)
        self.fixed = {ax: (set(ax.get_children()), list(ax.containers)) for ax in figure.axes}
        self.free_titles = [ax.title for ax in figure.axes if not ax.get_title()]
        self.backgrounds: dict[tuple, Any] = {}
        self.papers: dict[tuple, Any] = {}
        self.places: dict[Any, tuple[Bbox, float]] = {}  # each panel's first place, and its labels' left edge
        self.moved: set[Any] = set()

    def frame(self, draw: Callable[[], str]) -> tuple[bytes, str]:
        """Call `draw`, and return the picture as a PNG with whatever `draw` said about it."""
        self.wipe()
        caption = draw()
        if not self.backgrounds:
            self._settle()
        moving = sorted(self._added(), key=Artist.get_zorder) + self.free_titles
        self.canvas.restore_region(self._background(moving))
        for artist in moving:
            self.figure.draw_artist(artist)
        return _png(np.asarray(self.canvas.buffer_rgba())), caption

    def _added(self) -> list[Artist]:
        return [
            each for ax, (fixed, _) in self.fixed.items() for each in ax.get_children() if each not in fixed
        ]

    def wipe(self) -> None:
        """Take out what the last frame added."""
        for artist in self._added():
            artist.remove()
        if self.moved:
            self._move({})
        for title in self.free_titles:
            title.set_text("")
        for ax, (_, containers) in self.fixed.items():
            ax.containers[:] = containers
            ax.set_prop_cycle(None)

    def _settle(self) -> None:
        """Lay the first frame out, then hold the panels and their limits still."""
        style.add_legend(self.figure)
        self.figure.set_layout_engine("constrained", w_pad=0.09, h_pad=0.05)
        self.figure.draw_without_rendering()
        self.figure.set_layout_engine("none")
        for ax in self.fixed:
            ax.set_autoscale_on(False)
            if ax.axison and ax.get_aspect() == "auto":
                self.places[ax] = ax.get_position(), _left_edge(ax)

    def _background(self, moving: list[Artist]) -> Any:
        labels = tuple(style.legend_entries(self.figure))
        key = (*map(_look, self.fixed), *labels)
        if key not in self.backgrounds:
            self.canvas.restore_region(self._paper(labels))
            narrower = {ax: place for ax in self.places if (place := self._room_for_labels(ax))}
            self._move(narrower)
            with _hidden(moving):
                for ax in self.figure.axes:
                    self.figure.draw_artist(ax)
            if len(self.backgrounds) == KEPT_BACKGROUNDS:
                del self.backgrounds[next(iter(self.backgrounds))]
            self.backgrounds[key] = self.canvas.copy_from_bbox(self.figure.bbox), narrower
        pixels, narrower = self.backgrounds[key]
        self._move(narrower)
        return pixels

    def _room_for_labels(self, ax: Any) -> Bbox | None:
        """A narrower place for a panel whose y axis has outgrown its margin, as with a reader's data."""
        place, left = self.places[ax]
        growth = left - _left_edge(ax)
        if growth <= SPARE_PIXELS:
            return None
        return Bbox.from_extents(place.x0 + growth / self.figure.bbox.width, *place.extents[1:])

    def _move(self, narrower: dict[Any, Bbox]) -> None:
        """Put these panels in these places, and the others where they first were."""
        for ax in {*self.moved, *narrower}:
            ax.set_position(narrower.get(ax, self.places[ax][0]))
            ax.set_in_layout(True)
        self.moved = set(narrower)
        for ax in self.fixed:
            ax.apply_aspect()  # a kept background may be of other limits than the last one drawn

    def _paper(self, labels: tuple[str, ...]) -> Any:
        """The figure without its panels. The legend is slow to draw, and outlasts a change of axes."""
        if labels not in self.papers:
            style.add_legend(self.figure)
            with _hidden(self.figure.axes):
                self.canvas.draw()
            self.papers = {labels: self.canvas.copy_from_bbox(self.figure.bbox)}
        return self.papers[labels]


@contextmanager
def _hidden(artists: Iterable[Artist]) -> Iterator[None]:
    shown = [artist for artist in artists if artist.get_visible()]
    for artist in shown:
        artist.set_visible(False)
    try:
        yield
    finally:
        for artist in shown:
            artist.set_visible(True)


def _left_edge(ax: Any) -> float:
    """Where the lettering of the y axis begins, in pixels."""
    box = ax.yaxis.get_tightbbox()
    return box.x0 if box else ax.bbox.x0


def _look(ax: Any) -> tuple:
    """All that decides how a panel's background looks."""
    look = [ax.get_xlim(), ax.get_ylim(), ax.get_aspect(), ax.axison]
    for axis in (ax.xaxis, ax.yaxis):
        ticks = axis.get_majorticklocs()
        look += [axis.get_scale(), axis.get_label_text(), *ticks, *axis.major.formatter.format_ticks(ticks)]
    return tuple(look)


def _png(pixels: np.ndarray) -> bytes:
    """RGBA pixels as a PNG. Pillow tries four filters on each row, which takes as long as drawing a frame."""
    height, width, _ = pixels.shape
    rows = np.zeros((height, 1 + 4 * width), np.uint8)  # the 0 before each row says that it has no filter
    rows[:, 1:] = pixels.reshape(height, -1)
    header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
    chunks = b"IHDR" + header, b"IDAT" + zlib_ng.compress(rows.data, 1), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib_ng.crc32(chunk))
        for chunk in chunks
    )
