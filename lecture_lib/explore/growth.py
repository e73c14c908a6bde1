"""How the forecast of a growth curve sharpens as the days go by."""

from functools import lru_cache

import numpy as np

from .. import growth, style
from . import controls
from .explorer import Explorer

TOP, CURVES = growth.BOUNDS[0][1], 20


def growth_forecast() -> Explorer:
    """Posterior curves, and the posterior of their ceiling, after each day of the simulated counts."""
    figure, (curves, ceiling) = style.panels(
        {"xlabel": "day x", "ylabel": "cells y (simulated)", "xlim": (0, 25), "ylim": (0, TOP)},
        {"xlabel": "posterior of K", "xlim": (0, 1.05), "ylim": (0, TOP), "xticks": [], "yticklabels": []},
        width_ratios=[4, 1],
    )
    x, edges = np.linspace(0, 25, 60), np.linspace(0, TOP, 51)
    curves.plot(x, growth.curve(x, *growth.TRUTH), **style.EXACT, label="true curve")
    ceiling.axhline(growth.TRUTH[0], **style.EXACT)
    posterior = lru_cache(maxsize=len(growth.DAYS))(growth.grid_posterior)

    def draw(days: int, seed: int) -> str:
        draws = posterior(days).sample(3_000, seed)
        broken = np.r_[x, np.nan]  # one line with gaps is quicker to draw than many lines
        y = growth.curve(broken, *draws[:, :CURVES, None])
        look = {**style.POSTERIOR, "linewidth": 0.9, "alpha": 0.55, "label": "posterior draws"}
        curves.plot(np.tile(broken, CURVES), y.ravel(), **look)
        curves.plot(
            growth.DAYS[:days], growth.COUNTS[:days], **style.DATA, clip_on=False, label="counts so far"
        )
        later = {**style.DATA, "markerfacecolor": "white", "label": "counts to come"}
        curves.plot(growth.DAYS[days:], growth.COUNTS[days:], **later)
        heights = np.histogram(draws[0], edges)[0]
        outline = np.r_[0, np.repeat(heights / heights.max(), 2), 0]
        ceiling.fill(outline, np.repeat(edges, 2), color=style.POSTERIOR["color"], alpha=0.6, linewidth=0)
        low, high = np.quantile(draws[0], [0.025, 0.975]).round(-1)
        limit = f" Only the prior, which ends at {TOP}, stops it going higher." if high > 0.9 * TOP else ""
        return (
            f"After {days} days the 95% interval for the ceiling K is about {low:.0f} to {high:.0f}.{limit}"
        )

    return Explorer(
        figure,
        draw,
        {"days": controls.Timeline("days seen", 11, len(growth.DAYS), 4, 500), "seed": controls.NewDraw()},
        {"Still speeding up": {"days": 6}, "Past the bend": {"days": 13}, "All the data": {"days": 18}},
    )
