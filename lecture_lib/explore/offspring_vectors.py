"""The Dirichlet posterior: of an offspring vector, and of each row of a transition matrix."""

from functools import lru_cache
from typing import Any

import numpy as np
import scipy
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .. import branching, examples, markov, plots, style
from ..conjugate import Dirichlet
from ..trace import Estimate
from . import controls, table_input
from .explorer import Explorer
from .families import FADED, binomial_vector, chance
from .offspring_rates import add_shares, as_text, counts_panel, data_controls, points_around

# A vector a is drawn at a @ CORNERS, so a₀ = a₂ is the upright line through the middle.
CORNERS = np.array([[-1, 0], [0, 3**0.5], [1, 0]])
TRIANGLE = {"xlim": (-1.3, 1.3), "ylim": (-0.2, 1.93), "aspect": 1}
DOTS = {"marker": "o", "linestyle": "", "markersize": 2.5, "markeredgewidth": 0}
PSEUDOCOUNTS = (0.1, 0.25, 0.5, 1, 2, 5, 10)
STEPS = 1_000
MATRIX = ((0.6, 0.35, 0.05), (0.5, 0.4, 0.1), (0.2, 0.3, 0.5))


def offspring_simplex() -> Explorer:
    """Draws of (a₀, a₁, a₂) from the Dirichlet posterior, on either side of the critical line."""
    figure, (left, right) = style.panels(
        TRIANGLE,
        {"xlabel": "mean number of children, m", "ylabel": "density", "xlim": (0, 2), "yticks": []},
        height=4.1,
    )
    _add_triangle(left, ["a₀ = 1", "a₁ = 1", "a₂ = 1"])
    binomials = np.array([binomial_vector(2, p) for p in np.linspace(0, 1, 41)])
    left.text(-0.72, 1.1, "m < 1", ha="center")
    left.text(0.72, 1.1, "m > 1", ha="center")
    right.set(ylim=(0, 3), xticks=[0, 0.5, 1, 1.5, 2])
    edges, draws = np.linspace(0, 2, 41), 2_000

    def draw(c0: int, c1: int, c2: int, alpha: float, seed: int) -> str:
        posterior = Dirichlet([alpha] * 3).update([c0, c1, c2])
        a = posterior.sample(draws, rng=seed)
        above, m = a[:, 2] > a[:, 0], a @ [0, 1, 2]
        heights = np.histogram(m, edges, density=True)[0]
        heights *= min(1, 2.9 / heights.max())
        middles = edges[:-1] + 0.025
        for side, colour, label in [
            (False, FADED, "subcritical"),
            (True, style.POSTERIOR["color"], "supercritical"),
        ]:
            left.plot(*(a[above == side] @ CORNERS).T, **DOTS, color=colour)
            bins = (middles > 1) == side
            plots.add_bars(right, middles[bins], heights[bins], 0.05, color=colour, label=label)
        left.plot(
            *posterior.mean @ CORNERS,
            **style.DATA,
            markersize=9,
            markeredgecolor="white",
            label="posterior mean",
        )
        left.plot([0, 0], CORNERS[:2, 1], color=style.INK, linewidth=1.4, label="critical: m = 1")
        left.plot(*(binomials @ CORNERS).T, ":", color=style.CHAINS[3], label="Binomial(2, p)")
        right.plot([1, 1], [0, 3], color=style.INK, linewidth=1.4)
        right.set_title(f"{above.sum():,} of {draws:,} draws have m > 1")
        # m > 1 says that a₀ / (a₀ + a₂) < ½, and that ratio has a Beta distribution.
        exact = scipy.special.betainc(posterior.alpha[0], posterior.alpha[2], 0.5)
        mean = ", ".join(f"{each:.2f}" for each in posterior.mean)
        return (
            f"The posterior is {posterior}, with mean ({mean}). "
            f"A share {above.mean():.2f} of its draws is supercritical; "
            f"the exact probability is {chance(exact)}."
        )

    return Explorer(
        figure,
        draw,
        {
            "c0": controls.slider("c₀, childless", 2, 0, 60),
            "c1": controls.slider("c₁, one child", 3, 0, 60),
            "c2": controls.slider("c₂, two children", 5, 0, 60),
            "alpha": controls.notches("α, pseudocount", 1, PSEUDOCOUNTS),
            "seed": controls.NewDraw(),
        },
        {
            "The flat prior": {"c0": 0, "c1": 0, "c2": 0},
            "Ten times the data": {"c0": 20, "c1": 30, "c2": 50},
            "Many with one child": {"c1": 60},
            "Far from Binomial": {"c0": 20, "c1": 0, "c2": 25},
        },
    )


def offspring_models(data: Any = examples.OFFSPRING, max_offspring: int | None = None) -> Explorer:
    """The Binomial and multinomial models on the same data. Arguments are as for `binomial_offspring`."""
    inputs = data_controls(data, max_offspring)
    figure, (left, right) = style.panels(
        {**counts_panel(inputs["most"].max), "title": "data, and each model's fit"},
        {
            "xlabel": "mean number of children, m",
            "ylabel": "posterior density",
            "ylim": (0, 1.06),
            "yticks": [],
        },
        width_ratios=[2, 3],
    )
    right.plot([1, 1], [0, 1.06], **style.GUIDE, label="critical: m = 1")
    blue, purple = {"color": style.POSTERIOR["color"]}, {"color": style.CHAINS[3]}

    def draw(data: Any, most: int, alpha: float, seed: int) -> str:
        (observed,) = table_input.columns(data, "offspring")
        beta: Any = (binomial := branching.binomial_posterior(observed, most)).parameter
        dirichlet = branching.multinomial_posterior(observed, most, Dirichlet([alpha] * (most + 1))).parameter
        add_shares(left, observed, most)
        left.plot(binomial_vector(most, beta.mean), "s-", **purple, linewidth=1, label="Binomial")
        left.plot(dirichlet.mean, "o", **blue, label="multinomial")
        m = dirichlet.sample(10_000, rng=seed) @ np.arange(most + 1)
        reach = 6 if max(np.median(m), binomial.mean_offspring) < 5.8 else inputs["most"].max
        heights, edges = np.histogram(m, np.linspace(0, reach, 121))
        heights = heights / len(m) / edges[1]
        p = points_around(beta, 1 / most)
        density = beta.pdf(p) / most
        top = max(heights.max(), density.max())
        plots.add_bars(right, edges[1:] - edges[1] / 2, heights / top, edges[1], **blue, alpha=0.55)
        right.plot(most * p, density / top, **purple)
        right.set_xlim(0, reach)
        share = Estimate.from_sample(m > 1)
        simulated = f"{share}" if share.error else f"about {share.value:.0f}"
        return (
            f"With n = {len(observed):,}, the probability that m > 1 is "
            f"{chance(binomial.prob_supercritical())} under the Binomial model, and {simulated} "
            f"under the multinomial, by {len(m):,} draws."
        )

    few = {"data": "0 1 0 0 2 0 1 0 0 1", "most": 12}
    return Explorer(
        figure,
        draw,
        {**inputs, "alpha": controls.notches("α, pseudocount", 1, PSEUDOCOUNTS), "seed": controls.NewDraw()},
        {
            "All or nothing": {"data": as_text((0, 3, 0, 0, 3) * 6), "most": 3},
            "Few children": {**few, "most": 3},
            "Few children, generous N": few,
            "The same, with a lighter prior": {**few, "alpha": 0.1},
        },
    )


def learning_a_matrix(matrix: ArrayLike = MATRIX) -> Explorer:
    """The posterior of each row of a 3 × 3 transition matrix, from a path simulated from state 0."""
    chain = markov.MarkovChain(matrix)
    if len(chain.states) != 3:
        raise ValueError(
            f"matrix must be 3 × 3, to be drawn in triangles, but it has {len(chain.states)} rows."
        )
    figure, axes = style.panels(*[TRIANGLE] * 3, height=3.5)
    for ax in axes:
        _add_triangle(ax, ["to 0", "to 1", "to 2"])

    @lru_cache(maxsize=2)
    def moves(seed: int) -> np.ndarray:
        path = chain.simulate(STEPS, rng=seed)
        return 3 * path[:-1] + path[1:]

    def draw(alpha: float, steps: int, seed: int) -> str:
        counts = np.bincount(moves(seed)[:steps], minlength=9).reshape(3, 3)
        rows = [Dirichlet([alpha] * 3).update(row) for row in counts]
        for x, (ax, row) in enumerate(zip(axes, rows, strict=True)):
            cloud = row.sample(600, rng=3 * seed + x) @ CORNERS
            ax.plot(*cloud.T, **DOTS, color=style.POSTERIOR["color"], label="draws from the row's posterior")
            ring = {"markerfacecolor": "white", "markersize": 8, "markeredgewidth": 1.8}
            ax.plot(*chain.matrix[x] @ CORNERS, **style.DATA, **ring, label="true row")
            ax.set_title(f"from {x}: counts {', '.join(map(str, counts[x]))}")
        visits = counts.sum(axis=1)
        gaps = abs(np.array([row.mean for row in rows]) - chain.matrix).max(axis=1)
        return (
            f"Steps seen from states 0, 1 and 2: {visits[0]}, {visits[1]} and {visits[2]}. "
            f"The posterior mean is furthest from the truth in row {gaps.argmax()}, by {gaps.max():.3f}."
        )

    return Explorer(
        figure,
        draw,
        {
            "alpha": controls.notches("α, pseudocount", 1, PSEUDOCOUNTS),
            "steps": controls.Timeline("steps", 100, last=STEPS, interval=80),
            "seed": controls.NewDraw(),
        },
        {"No data": {"steps": 0}, "Ten steps": {"steps": 10}, "A long path": {"steps": STEPS}},
    )


def _add_triangle(ax: Axes, names: list[str]) -> None:
    ax.set_axis_off()
    ax.plot(*CORNERS[[0, 1, 2, 0]].T, color=style.GREY, linewidth=1.2)
    for (x, y), name in zip(CORNERS, names, strict=True):
        ax.text(x, y + (0.12 if y else -0.13), name, ha="center", va="center")
