"""The look of every figure. Importing this module sets it, so that a student's own plots match.

A colour keeps its meaning through the course, and each role also has its own line or marker, for readers
who cannot tell the colours apart. Use a role as `ax.plot(x, y, **style.PRIOR)`, or its `["color"]` alone.
The colours are Okabe and Ito's, and Paul Tol's for chains.
"""

from collections.abc import Mapping
from typing import Any

import matplotlib.style
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

INK, GREY, PALE = "#222222", "#6B7280", "#E5E7EB"

PRIOR: dict[str, Any] = {"color": "#CC79A7", "linestyle": "--"}
LIKELIHOOD: dict[str, Any] = {"color": "#E69F00", "linestyle": "-."}
POSTERIOR: dict[str, Any] = {"color": "#0072B2", "linestyle": "-"}
EXACT: dict[str, Any] = {"color": INK, "linestyle": (0, (4, 1.5)), "linewidth": 1.8}
SIMULATED: dict[str, Any] = {"color": "#56B4E9"}
ACCEPTED: dict[str, Any] = {"color": "#009E73", "marker": "o", "linestyle": ""}
REJECTED: dict[str, Any] = {"color": "#D55E00", "marker": "x", "linestyle": "", "markeredgewidth": 2}
DATA: dict[str, Any] = {"color": INK, "marker": "o", "linestyle": ""}
GUIDE: dict[str, Any] = {"color": GREY, "linestyle": ":", "linewidth": 1.4}  # a threshold or a reference

CHAINS = ("#332288", "#44AA99", "#999933", "#AA4499", "#882255", "#117733")  # also for states and methods
DENSITY = LinearSegmentedColormap.from_list("density", ["#FFFFFF", "#C9E0F0", "#7FB5D8"])

matplotlib.style.use(
    {
        "font.size": 12,
        "axes.titlesize": 13,
        "axes.titley": 1.0,
        "axes.titlepad": 8,
        "axes.edgecolor": GREY,
        "axes.labelcolor": INK,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.prop_cycle": cycler(color=CHAINS),
        "xtick.color": GREY,
        "ytick.color": GREY,
        "xtick.labelcolor": INK,
        "ytick.labelcolor": INK,
        "xtick.labelsize": 11,
        "ytick.labelsize": 11,
        "text.color": INK,
        "lines.linewidth": 2.2,
        "legend.frameon": False,
        "legend.fontsize": 11.5,
        "legend.columnspacing": 1.4,
        "legend.handletextpad": 0.5,
    }
)


def panels(
    *settings: Mapping[str, Any], height: float = 3.9, rows: int = 1, **grid: Any
) -> tuple[Figure, Any]:
    """A figure as wide as the page, with one panel for each dict of `Axes.set` arguments.

    Returns the figure and its panel, or a list if there are several. `grid` goes to `add_gridspec`, as in
    `width_ratios=[2, 1]`. It does not use pyplot, which is not safe on the thread that runs a slider.
    """
    settings = settings or ({},)
    figure = Figure(figsize=(10, height), dpi=132, layout="constrained", facecolor="white")
    cells = figure.add_gridspec(rows, -(-len(settings) // rows), **grid)
    axes = [figure.add_subplot(cells[i], **each) for i, each in enumerate(settings)]
    return figure, axes if len(axes) > 1 else axes[0]


def literal(text: object) -> str:
    """A user's text, escaped so that matplotlib does not read $…$ in it as mathematics."""
    return str(text).replace("$", r"\$")


def legend_entries(figure: Figure) -> dict[str, Any]:
    """Label → artist, for all that is labelled in any panel."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        for handle, label in zip(*ax.get_legend_handles_labels(), strict=True):
            entries.setdefault(label, handle)
    return entries


def add_legend(figure: Figure) -> None:
    """One legend in a row under the panels, where it can hide no data."""
    figure.legends.clear()
    if entries := legend_entries(figure):
        figure.legend(entries.values(), entries, loc="outside lower center", ncols=min(len(entries), 6))
