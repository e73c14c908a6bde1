"""Pictures of grids of spins, and the colours that they share with the explorers."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from numpy.typing import ArrayLike

from . import checks, plots, style

MINUS, PLUS, MINUS_APART, PLUS_APART = style.CHAINS[0], "#E6E9F5", "#A8560A", "#FDDF85"
GOLD = "#D9930D"
GRID: dict[str, Any] = {"xlim": (0, 1), "ylim": (0, 1), "aspect": 1, "xticks": [], "yticks": []}


def add_grid(ax: Axes, spins: np.ndarray, apart: np.ndarray | bool = False) -> None:
    """Draw spins on a `GRID` panel: dark for −1 and light for +1, with a warm tint where `apart` is true."""
    colours = (255 * to_rgba_array([MINUS, PLUS, MINUS_APART, PLUS_APART])).round().astype(np.uint8)
    ax.imshow(colours[(spins > 0) + 2 * apart], extent=(0, 1, 0, 1), interpolation="nearest")
    ax.spines[:].set_visible(False)


def add_key(ax: Axes, apart: str = "") -> None:
    """Put the colours of a grid in the legend."""
    square: dict[str, Any] = {"linestyle": "", "marker": "s", "markersize": 11, "markeredgecolor": style.GREY}
    ax.plot([], [], **square, color=MINUS, label="spin −1")
    ax.plot([], [], **square, color=PLUS, label="spin +1")
    if apart:
        ax.plot([], [], **square, color=MINUS_APART, fillstyle="left", mfcalt=PLUS_APART, label=apart)


def show(grids: Mapping[str, ArrayLike]) -> plots.Picture:
    """Up to six grids of ±1 side by side, from a dict of title → grid."""
    if not isinstance(grids, Mapping):
        raise TypeError(f'grids must be a dict such as {{"my sample": spins}}, not {checks.show(grids)}.')
    checks.whole("The number of grids", len(grids), low=1, high=6)
    figure, _ = style.panels(*({**GRID, "title": style.literal(title)} for title in grids), height=3.6)
    for ax, (title, grid) in zip(figure.axes, grids.items(), strict=True):
        spins = checks.array(f"The grid {title!r}", grid, ndim=2)
        add_grid(ax, spins)
        ax.set_aspect(spins.shape[0] / spins.shape[1])
    add_key(figure.axes[0])
    return plots.show(figure, f"Grids of spins, dark for −1 and light for +1: {', '.join(map(str, grids))}.")
