"""Past the wall: the random-cluster chains, and the spins that their clusters become."""

from functools import lru_cache

import numpy as np

from .. import ising, random_cluster, style
from ..coupling import Attempt
from ..spin_pictures import GOLD, GRID, add_grid, add_key
from . import controls
from .explorer import Explorer

SIDE, BACK = 20, 8
SHAPE = (SIDE, SIDE)


def ising_clusters() -> Explorer:
    """The chains from all edges closed and all open, and a fair sign for each cluster once they agree."""
    figure, (left, right, spins) = style.panels(
        {**GRID, "title": "Bottom chain, from all closed"},
        {**GRID, "title": "Top chain, from all open"},
        {**GRID, "title": "A fair sign for each cluster"},
        height=3.6,
    )
    ends = random_cluster.edges(SHAPE)
    x, y = (np.arange(SIDE**2) % SIDE + 0.5) / SIDE, 1 - (np.arange(SIDE**2) // SIDE + 0.5) / SIDE
    for ax in (left, right, spins):
        ax.plot(x, y, ".", color=style.GREY, markersize=2.5)
        ax.spines[:].set_visible(False)

    def lines(chosen: np.ndarray) -> list[np.ndarray]:
        return [np.c_[each[ends[chosen]], np.full(chosen.sum(), np.nan)].ravel() for each in (x, y)]

    @lru_cache(maxsize=4)
    def run(beta: float, seed: int) -> Attempt:
        return ising.history(SHAPE, beta, 1, "random-cluster", seed, first=BACK)[0]

    def draw(beta: float, time: int, seed: int) -> str:
        bottom, top = run(beta, seed).paths[time + BACK]
        apart = top & ~bottom
        for ax in (left, right):
            ax.plot(*lines(bottom), color=style.INK, linewidth=1.4, label="open in both")
        right.plot(*lines(apart), color=GOLD, linewidth=3, label="open in the top chain only")
        add_key(spins)
        now = f"Time {time}, with r = {-np.expm1(-2 * beta):.2f}:".replace("-", "−")
        if apart.any():
            ending = "" if time else " No sample: it needs an earlier start."
            return f"{now} the chains differ at {apart.sum():,} of {len(ends)} edges.{ending}"
        if time:
            return f"{now} the chains agree at all {len(ends)} edges. They must carry on to time 0."
        labels = random_cluster.clusters(SIDE**2, ends[top])
        add_grid(spins, random_cluster.give_signs(labels, np.random.default_rng([seed, 1])).reshape(SHAPE))
        spins.plot(*lines(top), color=style.GREY, linewidth=1)
        sizes = np.bincount(labels)
        return (
            f"{now} the chains agree. The largest cluster has {sizes.max()} of the {SIDE**2} sites, and a "
            f"coin for each cluster ({len(sizes)} in all) gives an exact Ising sample."
        )

    return Explorer(
        figure,
        draw,
        {
            "beta": controls.slider("inverse temperature β", 0.5, 0, 1, 0.01),
            "time": controls.Timeline("time, in sweeps", 0, last=0, first=-BACK, interval=700),
            "seed": controls.NewDraw(),
        },
        {"After one sweep": {"time": 1 - BACK}, "Hot": {"beta": 0.2}, "Very cold": {"beta": 0.8}},
    )
