"""A target in the plane, drawn as a contour map to put chains on."""

from functools import lru_cache

import contourpy
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.path import Path

from .. import style
from ..examples import Target2D

MASSES = (0.99, 0.9, 0.5)  # the share of the target inside each contour
POINTS = 160  # along each side of the window


def shade(ax: Axes, target: Target2D) -> None:
    """Shade the smallest regions that hold 50%, 90% and 99% of the target. The limits are left alone."""
    colours = style.DENSITY(np.linspace(0.3, 0.85, len(MASSES)))
    regions = PathCollection(_regions(target), facecolors=colours, linewidths=0, zorder=0.5)
    ax.add_collection(regions, autolim=False)


@lru_cache(maxsize=8)
def _regions(target: Target2D) -> list[Path]:
    left, right, bottom, top = target.window
    grid = np.array(np.meshgrid(np.linspace(left, right, POINTS), np.linspace(bottom, top, POINTS)))
    log_h = target.log_density(grid)
    h = np.exp(log_h - log_h.max())
    descending = np.sort(h, axis=None)[::-1]
    levels = descending[np.searchsorted(descending.cumsum() / h.sum(), MASSES)]
    contours = contourpy.contour_generator(grid[0], grid[1], h, fill_type="ChunkCombinedCode")
    outlines: list = [contours.filled(level, 2) for level in levels]
    return [Path(points[0], codes[0]) for points, codes in outlines]
