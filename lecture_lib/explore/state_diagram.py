"""Drawing a chain: states as discs, moves as curved arrows of any width, and a token that travels on them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_hex, to_rgb
from numpy.typing import ArrayLike

from .. import plots, style

MOST_STATES = len(style.CHAINS)
PANEL = {
    "xlim": (-2.9, 2.9),
    "ylim": (-1.55, 1.55),
    "aspect": 1,
    "xticks": [],
    "yticks": [],
    "frame_on": False,
}
RADIUS, WIDEST = 0.32, 0.19
ARROW = "#A8B1BF"

# Points in the plane are complex numbers here: multiplying by 1j turns a direction to its left.


class Diagram:
    """The `states` of a chain, clockwise round a ring or at given `places`, on a panel made with `PANEL`."""

    def __init__(self, ax: Axes, states: Sequence, places: Sequence[complex] = ()) -> None:
        self.ax, self.states = ax, states
        self.places = tuple(places) or ring_places(len(states))

    def discs(self, levels: ArrayLike | None = None, colours: Sequence[str] = style.CHAINS) -> None:
        """The named states, each filled like a tank to its share in `levels`."""
        colours = colours[: len(self.states)]
        rims = [place + RADIUS * _arc(0, 2 * np.pi) for place in self.places]
        self._fill(rims, facecolors=[tint(each, 0.07) for each in colours], zorder=2)
        if levels is not None:
            angles = np.linspace(0, np.pi, 100)  # the area under a chord is not in proportion to its height
            spans = np.interp(np.asarray(levels), (angles - np.sin(2 * angles) / 2) / np.pi, angles)
            water = [at - 1j * RADIUS * _arc(-s, s) for at, s in zip(self.places, spans, strict=True)]
            self._fill(water, facecolors=[tint(each, 0.42) for each in colours], zorder=2.1)
        self._fill(rims, facecolors="none", edgecolors=colours, linewidths=2, zorder=2.2)
        names = [short(state) for state in self.states]
        for place, name in zip(self.places, names, strict=True):
            self.write(place, name, size=14 if max(map(len, names)) < 4 else 11.5, zorder=5)

    def arrows(self, sizes: np.ndarray, colours: Any = ARROW, **look: Any) -> None:
        """An arrow for each entry above 0, as wide as can be at 1. One colour, or a list for each row."""
        pairs = np.argwhere(sizes > 0).tolist()
        shapes = [_ribbon(_route(self.places, x, z), max(WIDEST * sizes[x, z], 0.014)) for x, z in pairs]
        faces = colours if isinstance(colours, str) else [colours[x][z] for x, z in pairs]
        self._fill(shapes, facecolors=faces, **look)

    def numbers(self, values: np.ndarray, sizes: np.ndarray, form: str = ".3g") -> None:
        """Write each value above 0 beside its arrow, unless there are too many to read."""
        pairs, count = np.argwhere(values > 0).tolist(), len(values)
        chords = [(x, z) for x, z in pairs if 1 < abs(x - z) < count - 1]
        if len(chords) > 2:
            return
        for x, z in pairs:
            route, text = _route(self.places, x, z), format(values[x, z], form)
            at = len(route) // 4 if (x, z) in chords else len(route) // 2
            ahead = _unit(route[at + 1] - route[at - 1])
            slope = (np.degrees(np.angle(ahead)) + 90) % 180 - 90
            along = x != z and abs(slope) < 65  # written along its arrow, a number needs little room
            clear = 0.08 if along else 0.055 * len(text) * abs(ahead.imag) + 0.08 * abs(ahead.real)
            place = route[at] + 1j * ahead * (WIDEST * sizes[x, z] / 2 + 0.05 + clear)
            self.write(place, text, rotation=slope if along else 0, rotation_mode="anchor")

    def flows(self, flows: np.ndarray, sizes: np.ndarray, form: str = ".3g") -> None:
        """Like `numbers`, but two equal opposite flows share one, on the outside of the ring."""
        x, z = np.indices(flows.shape)
        clockwise, back = (z - x) % len(flows), (x - z) % len(flows)
        inside = (clockwise > back) | ((clockwise == back) & (x > z))
        self.numbers(np.where(inside & balanced(flows), 0, flows), sizes, form)

    def token(self, x: int, z: int, part: float) -> None:
        """The token, `part` of the way along the arrow from x to z. At rest it fills its state."""
        track = np.r_[self.places[x], _route(self.places, x, z), self.places[z]]
        along = _lengths(track)
        place = np.interp(part * along[-1], along, track)
        radius = RADIUS - 0.04 if part in (0, 1) else 0.12
        discs = [place + size * _arc(0, 2 * np.pi) for size in (radius + 0.03, radius)]
        self._fill(discs, facecolors=["white", style.SIMULATED["color"]], zorder=3)

    def write(self, place: complex, text: str, size: float = 11, **look: Any) -> None:
        """Text centred on a place."""
        self.ax.text(place.real, place.imag, text, size=size, ha="center", va="center_baseline", **look)

    def _fill(self, shapes: list[np.ndarray], **look: Any) -> None:
        corners = [np.column_stack([shape.real, shape.imag]) for shape in shapes]
        look.setdefault("linewidths", 0)
        self.ax.add_collection(PolyCollection(corners, **look), autolim=False)


def balanced(flows: np.ndarray) -> np.ndarray:
    """Which flows equal their opposites."""
    return np.isclose(flows, flows.T, rtol=1e-9, atol=0)


def shares(ax: Axes, states: Sequence, heights: np.ndarray, exact: np.ndarray | None, **look: Any) -> None:
    """A bar for each state, and a mark at its `exact` height."""
    x = np.arange(len(states))
    plots.add_bars(ax, x, heights, 0.66, **look)
    if exact is not None:
        ends = (x[:, None] + [-0.44, 0.44, np.nan]).ravel()
        ax.plot(ends, np.repeat(exact, 3), **style.EXACT)
    names = [short(state, 30 // max(len(states), 3)) for state in states]
    if names != [label.get_text() for label in ax.get_xticklabels()] or ax.get_xlim()[0] != -0.6:
        ax.set_xticks(x, names)
        ax.set_xlim(-0.6, len(x) - 0.4)


def key(ax: Axes, label: str, **look: Any) -> None:
    """A legend entry that stays, whatever is drawn; a broad stroke unless `look` says otherwise."""
    settings: dict[str, Any] = {"linewidth": 7, "solid_capstyle": "butt", **look}
    ax.plot([], [], **settings, label=label)


def short(state: object, most: int = 10) -> str:
    """A state's name as typed, cut short if it would not fit."""
    name = str(state)
    return style.literal(name if len(name) <= most else name[: most - 1] + "…")


def vector(values: np.ndarray) -> str:
    """A distribution, for a caption."""
    return f"({', '.join(f'{each:.2f}' for each in values)})"


def tint(colour: str, strength: float) -> str:
    """A colour mixed with white."""
    red, green, blue = (1 - strength * (1 - each) for each in to_rgb(colour))
    return to_hex((red, green, blue))


def ring_places(count: int, top: float = 0.62) -> tuple[complex, ...]:
    """An even ring is flat on top. An odd one has its first state at height `top`, with room for a loop."""
    if count <= 2:
        return (0j,) if count == 1 else (-1.2 + 0j, 1.2 + 0j)
    points = 1j * np.exp(-2j * np.pi * (np.arange(count) - (count % 2 == 0) / 2) / count)
    heights = (-1.14, top) if count % 2 else (-0.98, 0.98)
    y = np.interp(points.imag, (points.imag.min(), points.imag.max()), heights)
    return tuple((1.45 if count == 3 else 1.6) * points.real / points.real.max() + 1j * y)


@lru_cache(maxsize=200)
def _route(places: tuple[complex, ...], x: int, z: int) -> np.ndarray:
    """The centre line of an arrow, from rim to rim. It keeps to the left, so that opposite arrows pass."""
    start, end = places[x], places[z]
    if x == z:
        tilt = 0.55j if abs(start.real) < 0.9 else 0.2j  # the panel has more room at the sides than above
        outward = _unit(start.real + tilt * start.imag) if abs(start.real) > 0.01 else 1j
        return start + outward * (RADIUS + 0.14 + 0.23 * _arc(2.1, -2.15))
    length, t = abs(end - start), np.linspace(0, 1, 33)
    rim = RADIUS + 0.02
    sideways = 0.125 + 0.13 * (length - 2 * rim) * t * (1 - t)
    return start + _unit(end - start) * (rim + (length - 2 * rim) * t + 1j * sideways)


def _ribbon(route: np.ndarray, width: float) -> np.ndarray:
    """The outline of an arrow along a route."""
    along = _lengths(route)
    shaft = np.interp(np.linspace(0, along[-1] - 0.11 - 0.5 * width, 20), along, route)
    left = 1j * _unit(np.gradient(shaft))
    left[-1] = 1j * _unit(route[-1] - shaft[-1])
    edge, barb = left * width / 2, left[-1] * (width / 2 + 0.045)
    return np.concatenate(
        [shaft + edge, [shaft[-1] + barb, route[-1], shaft[-1] - barb], (shaft - edge)[::-1]]
    )


def _arc(first: float, last: float) -> np.ndarray:
    return np.exp(1j * np.linspace(first, last, 49))


def _lengths(points: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], abs(np.diff(points)).cumsum()])


def _unit(direction: Any) -> Any:
    return direction / abs(direction)
