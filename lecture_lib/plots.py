"""Still pictures, each with alt text. The trace, pair and predictive plots take one call each."""

import base64
import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from . import checks, style
from .style import literal, panels
from .trace import Trace

MOST_COORDINATES = 12
MOST_POINTS = 2_000  # in one line or cloud: more cannot be told apart


@dataclass(frozen=True, repr=False)
class Picture:
    """A matplotlib `figure` that a notebook shows with its `alt` text."""

    figure: Figure
    alt: str

    def __repr__(self) -> str:
        return f"Picture: {self.alt}"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict, dict]:
        png = io.BytesIO()
        self.figure.savefig(png, format="png", metadata={"Software": None})
        # IPython keeps every output, and each text would keep the 3 MB of pixels that it was drawn on.
        for text in self.figure.findobj(Text):
            text._renderer = None  # type: ignore[attr-defined]
        return bundle(png.getvalue(), self.alt, repr(self))


def bundle(png: bytes, alt: str, text: str) -> tuple[dict, dict]:
    """What Jupyter needs to show a PNG: its data and its metadata."""
    return {"image/png": base64.b64encode(png).decode(), "text/plain": text}, {"image/png": {"alt": alt}}


def show(figure: Figure, alt: str) -> Picture:
    """Finish a figure from `style.panels`: add its legend, and say in words what it shows."""
    style.add_legend(figure)
    return Picture(figure, alt)


def add_histogram(
    ax: Axes, values: ArrayLike, edges: ArrayLike, label: str = "simulated", **look: Any
) -> None:
    """Draw a histogram as a density. Values beyond the edges still count in the total."""
    heights, edges = np.histogram(values, edges)
    density = heights / np.diff(edges) / max(np.size(values), 1)
    # One polygon is many times quicker to draw than a rectangle for each bin.
    x, y = np.repeat(edges, 2), np.r_[0, np.repeat(density, 2), 0]
    if look.pop("sideways", False):
        x, y = y, x
    add_polygon(ax, x, y, **{**style.SIMULATED, "label": label, **look})


def add_bars(ax: Axes, x: ArrayLike, heights: ArrayLike, width: float = 0.8, **look: Any) -> None:
    """Draw bars centred on x, as one polygon."""
    corners = np.asarray(x)[:, None] + np.array([-1, -1, 1, 1]) * width / 2
    add_polygon(ax, corners.ravel(), np.outer(np.asarray(heights), [0, 1, 1, 0]).ravel(), **look)


def add_polygon(ax: Axes, x: ArrayLike, y: ArrayLike, **look: Any) -> None:
    """`ax.fill`, without its slow walk over every corner."""
    corners = np.column_stack([x, y])
    ax.add_artist(Polygon(corners, **{"linewidth": 0, **look}))
    if ax.get_autoscalex_on() or ax.get_autoscaley_on():
        ax.update_datalim(corners)
        ax.autoscale_view()


def histogram(
    draws: ArrayLike, exact: Callable | None = None, *, xlabel: str = "θ", alt: str = ""
) -> Picture:
    """A histogram of draws, under the `exact` density if there is one."""
    values = checks.array("draws", draws).ravel()
    figure, ax = panels({"xlabel": literal(xlabel), "ylabel": "density"}, height=3.0)
    edges = _edges(values)
    add_histogram(ax, values, edges)
    if exact is not None:
        x = np.linspace(edges[0], edges[-1], 300)
        ax.plot(x, exact(x), **style.EXACT, label="exact")
    ax.set_ylim(bottom=0)
    return show(figure, alt or f"Histogram of {len(values):,} draws of {xlabel}.")


def compare(
    values: Sequence, simulated: ArrayLike, exact: ArrayLike, *, xlabel: str = "state", alt: str = ""
) -> Picture:
    """Simulated probabilities as bars, with the exact ones marked on them."""
    figure, ax = panels({"xlabel": literal(xlabel), "ylabel": "probability"}, height=3.0)
    x = np.arange(len(values))
    add_bars(ax, x, simulated, 0.7, **style.SIMULATED, label="simulated")
    ax.hlines(exact, x - 0.42, x + 0.42, color=style.INK, label="exact")
    ax.set_xticks(x, [literal(value) for value in values])
    ax.set_ylim(bottom=0)
    return show(figure, alt or f"Simulated and exact probabilities of each {xlabel}.")


def trace(run: Trace, *, alt: str = "") -> Picture:
    """For each coordinate, the path of each chain (up to six) and the histogram of all."""
    columns = _columns(run)
    settings: list[dict] = []
    for name in columns:
        settings += [{"ylabel": literal(name)}, {"xticks": []}]
    height = 1.3 + 1.35 * len(columns)
    figure, axes = panels(*settings, rows=len(columns), height=height, width_ratios=[5, 1])
    for path, side, column in zip(axes[::2], axes[1::2], columns.values(), strict=True):
        steps, shown = _outline(column[: len(style.CHAINS)])
        for chain, values in enumerate(shown):
            path.plot(steps, values, linewidth=0.6, alpha=0.8, label=f"chain {chain + 1}")
        add_histogram(side, column.ravel(), _edges(column), label="_", sideways=True)
        side.set(ylim=path.get_ylim(), yticks=[], xlim=(0, None))
        path.margins(x=0)
    axes[-2].set_xlabel("draw")
    axes[-1].set_xlabel("density")
    picture = show(figure, alt or f"Paths of the chains for {', '.join(columns)}. {run.warning}".strip())
    for line in figure.legends[0].get_lines():
        line.set_linewidth(2.5)
    return picture


def pairs(run: Trace, *, alt: str = "") -> Picture:
    """Each coordinate's histogram, and a cloud of draws for each pair."""
    columns = {name: column.ravel() for name, column in _columns(run).items()}
    dim = len(columns)
    figure, _ = panels(*[{}] * dim**2, rows=dim, height=min(1.2 + 1.6 * dim, 10))
    grid = np.reshape(np.array(figure.axes), (dim, dim))
    for row, (y_name, y) in enumerate(columns.items()):
        for column, (x_name, x) in enumerate(columns.items()):
            ax, every = grid[row, column], -(-len(x) // MOST_POINTS)
            if column > row:
                ax.remove()
                continue
            if column == row:
                add_histogram(ax, x, _edges(x), label="_")
                ax.set(yticks=[], ylim=(0, None))
            else:
                ax.plot(x[::every], y[::every], ".", **style.SIMULATED, markersize=3, alpha=0.5)
                ax.set(ylim=_edges(y)[[0, -1]], ylabel=literal(y_name) if column == 0 else "")
            ax.set(xlim=_edges(x)[[0, -1]], xlabel=literal(x_name) if row == dim - 1 else "")
            ax.xaxis.set_major_locator(MaxNLocator(4 if dim < 5 else 2))
            ax.tick_params(labelbottom=row == dim - 1, labelleft=column == 0)
    return show(figure, alt or f"Histograms and pairwise scatter plots of {', '.join(columns)}.")


def predictive(
    run: Trace,
    simulate: Callable,
    x: ArrayLike,
    *,
    data: tuple[ArrayLike, ArrayLike] | None = None,
    xlabel: str = "x",
    ylabel: str = "y",
    alt: str = "",
    rng: checks.Seed = None,
) -> Picture:
    """The median and the 50% and 95% bands of `simulate(theta, x, rng)`, which gives one y for each x."""
    checks.function("simulate", simulate)
    grid, generator, points = np.sort(checks.array("x", x, ndim=1)), np.random.default_rng(rng), run.pooled.T
    every = -(-len(points) // (2 * MOST_POINTS))
    results = [simulate(theta.copy(), grid.copy(), generator) for theta in points[::every]]
    y = checks.array("What simulate returns", results)
    if y.shape[1:] != grid.shape:
        raise ValueError(
            f"simulate must return one y for each of {len(grid)} x, but gave shape {y.shape[1:]}."
        )
    lowest, low, median, high, highest = np.quantile(y, [0.025, 0.25, 0.5, 0.75, 0.975], axis=0)
    figure, ax = panels({"xlabel": literal(xlabel), "ylabel": literal(ylabel)}, height=3.6)
    ax.fill_between(grid, lowest, highest, **style.SIMULATED, alpha=0.3, linewidth=0, label="95% of new data")
    ax.fill_between(grid, low, high, **style.SIMULATED, alpha=0.7, linewidth=0, label="50% of new data")
    ax.plot(grid, median, **style.POSTERIOR, label="median")
    if data is not None:
        ax.plot(*data, **style.DATA, markersize=5, label="data")
    return show(figure, alt or f"Predictive bands for {ylabel} against {xlabel}.")


def _columns(run: Trace) -> Mapping[str, np.ndarray]:
    if not isinstance(run, Trace):
        raise TypeError(f"Pass the trace that metropolis_hastings returned, not {checks.show(run)}.")
    checks.whole("The number of coordinates in one plot", len(run.names), high=MOST_COORDINATES)
    return run.as_dict()


def _edges(values: np.ndarray) -> np.ndarray:
    """Fifty bins over all but the farthest values; whole numbers get a bin each."""
    low, high = np.quantile(values, [0.0005, 0.9995])
    if high - low < 100 and (values == np.round(values)).all():
        return np.arange(np.floor(low) - 0.5, high + 1)
    return np.histogram_bin_edges(values, 50, (low, high))


def _outline(chains: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A long path as the lows and highs of its stretches: thinning could hide an excursion."""
    length = chains.shape[1]
    if length <= MOST_POINTS:
        return np.arange(length), chains
    firsts = np.linspace(0, length, MOST_POINTS // 2, endpoint=False).astype(int)
    ends = [extreme.reduceat(chains, firsts, axis=1) for extreme in (np.minimum, np.maximum)]
    return np.repeat(firsts, 2), np.stack(ends, axis=-1).reshape(len(chains), -1)
