"""Learning p for Binomial(N, p) offspring, and what its uncertainty does to extinction."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.axes import Axes

from .. import branching, checks, examples, plots, style
from ..conjugate import Beta
from . import controls, table_input
from .explorer import Explorer
from .families import DEPTH, FADED, MOST_DRAWN, TREE_PANEL, add_tree, binomial_vector, chance

LARGEST_N, MOST_ALIVE = 50, 20
PRIORS: dict[str, Any] = {
    "flat": Beta(1, 1),
    "Beta(2, 5)": Beta(2, 5),
    "tent": lambda p: 4 * min(p, 1 - p),
    "Beta(20, 60)": Beta(20, 60),
}
P_PANEL = {"xlabel": "p", "ylabel": "density", "xlim": (0, 1), "ylim": (0, 1.06), "yticks": []}


def binomial_offspring(
    data: Any = examples.OFFSPRING, max_offspring: int | None = None, prior: Beta | Callable | None = None
) -> Explorer:
    """The posterior of p, with the supercritical part shaded.

    Args:
        data: Numbers of children: a list, a path, an upload or text. A table needs a column "offspring".
        max_offspring: N, at most 50; by default 3, or the largest count in the data if that is more.
        prior: A `conjugate.Beta` or a density of p, which joins the menu.
    """
    inputs = data_controls(data, max_offspring)
    priors = PRIORS if prior is None else {"your own": prior, **PRIORS}
    figure, (left, right) = style.panels(counts_panel(inputs["most"].max), P_PANEL, width_ratios=[2, 3])

    @lru_cache(maxsize=len(priors))
    def prior_distribution(name: str) -> Any:
        return branching.binomial_posterior([], 1, priors[name]).parameter

    def draw(data: Any, most: int, prior: str) -> str:
        (observed,) = table_input.columns(data, "offspring")
        posterior = branching.binomial_posterior(observed, most, priors[prior])
        likelihood = Beta(1, 1).update(observed.sum(), most * len(observed))
        p, mean = points_around(likelihood, 1 / most), posterior.parameter.mean
        add_shares(left, observed, most)
        left.plot(binomial_vector(most, mean), "o", color=style.POSTERIOR["color"])
        left.set_title(f"dots: Binomial({most}, {mean:.2f})")
        curves = [each.pdf(p) for each in (prior_distribution(prior), likelihood, posterior.parameter)]
        before, fit, after = curves / np.max([curve[2:-2] for curve in curves])
        right.plot(p, before, **style.PRIOR, label="prior")
        right.plot(p, fit, **style.LIKELIHOOD, label="likelihood", linewidth=1.5, zorder=3)
        supercritical = _add_posterior(right, posterior, p, after)
        name = f"is {posterior.parameter}" if isinstance(posterior.parameter, Beta) else "needs quadrature"
        return (
            f"With n = {len(observed):,} counts and sum S = {observed.sum():,.0f}, the posterior {name}. "
            f"The probability that p > 1/{most}, so that the process is supercritical, is {supercritical}."
        )

    ten = {"data": as_text(examples.OFFSPRING), "most": 3, "prior": "flat"}
    return Explorer(
        figure,
        draw,
        {**inputs, "prior": controls.choice("prior", priors)},
        {
            "No data": {**ten, "data": ""},
            "A tent prior": {**ten, "prior": "tent"},
            "A firm sceptic": {**ten, "prior": "Beta(20, 60)"},
            "The sceptic sees 200": {
                **ten,
                "prior": "Beta(20, 60)",
                "data": as_text(examples.OFFSPRING * 20),
            },
        },
    )


def plug_in_extinction(data: Any = examples.OFFSPRING, max_offspring: int | None = None) -> Explorer:
    """Extinction averaged over p, and at the mean of p. Arguments are as for `binomial_offspring`."""
    figure, (left, right) = style.panels(
        {"xlabel": "p", "ylabel": "extinction, given p", "xlim": (0, 1), "ylim": (0, 1.04)},
        {"xlabel": "individuals alive, z", "ylabel": "extinction, given the data", "ylim": (0, 1.04)},
    )
    right.set(xlim=(0.4, MOST_ALIVE + 0.6), xticks=[1, *range(5, MOST_ALIVE + 1, 5)])
    plug_in_look, average_look = {"color": style.CHAINS[4], "marker": "D"}, {**style.POSTERIOR, "marker": "o"}

    def draw(data: Any, most: int, alive: int) -> str:
        (observed,) = table_input.columns(data, "offspring")
        posterior = branching.binomial_posterior(observed, most)
        beta: Any = posterior.parameter
        p = points_around(beta, 1 / most)
        z = np.arange(1, alive + 1)
        density, floor = beta.pdf(p), 1 - posterior.prob_supercritical()
        average = np.array([posterior.prob_extinction(each) for each in z.tolist()])
        plug_in = posterior.plug_in_extinction() ** z
        shade = {"color": style.POSTERIOR["color"], "alpha": 0.25, "linewidth": 0}
        left.fill(np.r_[0, p, 1], np.r_[0, 0.6 * density / density.max(), 0], **shade, label="posterior of p")
        left.plot(p, branching.binomial_extinction(most, p) ** alive, color=style.INK, label="η(p)ᶻ")
        left.plot(beta.mean, plug_in[-1], **plug_in_look, markersize=9, clip_on=False)
        left.set_title(f"z = {alive} alive")
        right.plot(z, average, **average_look, markersize=4, label="posterior average")
        right.plot(z, plug_in, **plug_in_look, markersize=4, linewidth=1.4, label="plug-in")
        right.plot([0, MOST_ALIVE + 1], [floor, floor], **style.GUIDE, label="Pr(m ≤ 1 | data)")
        for values, look in [(average, average_look), (plug_in, plug_in_look)]:
            right.plot(alive, values[-1], **look, markersize=10, clip_on=False)
        shortcut = chance(plug_in[-1]) if most * beta.mean > 1 else "1"
        return (
            f"With {alive} alive, the probability of extinction is {chance(average[-1])} averaged over "
            f"the posterior, and {shortcut} if p is taken to be its mean, {beta.mean:.3f}."
        )

    return Explorer(
        figure,
        draw,
        {**data_controls(data, max_offspring), "alive": controls.slider("z, alive", 3, 1, MOST_ALIVE)},
        {
            "Ten alive": {"alive": 10},
            "Ten alive, 200 observed": {"alive": 10, "most": 3, "data": as_text(examples.OFFSPRING * 20)},
            "Plug-in says doomed": {"alive": 10, "most": 3, "data": "1 0 2 1 0 1 0 2 1 1"},
        },
    )


def tree_as_data() -> Explorer:
    """A simulated tree with Binomial(3, p) offspring, and the posterior of p as its generations are seen."""
    most = examples.MAX_OFFSPRING
    figure, (left, right) = style.panels({**TREE_PANEL, "xlabel": "generation"}, P_PANEL, width_ratios=[3, 2])

    @lru_cache(maxsize=4)
    def grow(truth: float, seed: int) -> branching.FamilyTree:
        return branching.family_tree(binomial_vector(most, truth), DEPTH, most=MOST_DRAWN, rng=seed)

    def draw(truth: float, generation: int, seed: int) -> str:
        tree = grow(truth, seed)
        story = add_tree(left, tree, generation)
        observed = branching.FamilyTree(tree.children[:generation]).observed
        posterior = branching.binomial_posterior(observed, most)
        beta: Any = posterior.parameter
        p = points_around(beta, 1 / most)
        density = beta.pdf(p)
        _add_posterior(right, posterior, p, density / max(density.max(), 5))
        right.plot([truth, truth], [0, 1.06], **style.EXACT, label="true p")
        return (
            f"{story} From n = {len(observed)} counts with sum S = {observed.sum()}, the posterior is "
            f"{beta}, with mean {beta.mean:.2f}. The true p is {truth:.2f}."
        )

    return Explorer(
        figure,
        draw,
        {
            "truth": controls.slider("true p", 0.45, 0.05, 0.95, 0.05),
            "generation": controls.Timeline("generations seen", DEPTH, last=DEPTH, interval=700),
            "seed": controls.NewDraw(1),
        },
        {
            "From the founder": {"generation": 0},
            "An early death": {"seed": 59},
            "Subcritical, but lucky": {"truth": 0.3, "seed": 4},
        },
    )


def data_controls(data: Any, max_offspring: int | None) -> dict[str, ipywidgets.Widget]:
    """The box for the student's counts, and a slider for N that starts high enough for them."""
    box, usual = table_input.TableInput(data), examples.MAX_OFFSPRING
    if max_offspring is None:
        seen = checks.counts("offspring", table_input.columns(box.value, "offspring")[0], most=LARGEST_N)
        max_offspring = int(seen.max(initial=usual))
    most = checks.whole("max_offspring", max_offspring, low=1, high=LARGEST_N)
    return {"data": box, "most": controls.slider("N, most children", most, min(most, usual), max(most, 12))}


def counts_panel(most: int) -> dict[str, Any]:
    """The settings of a panel for `add_shares`."""
    ticks = range(0, most + 1, 1 if most <= 12 else 5)
    return {
        "xlabel": "children k",
        "ylabel": "share",
        "xlim": (-0.6, most + 0.6),
        "ylim": (0, 1.03),
        "xticks": ticks,
    }


def add_shares(ax: Axes, observed: np.ndarray, most: int) -> None:
    """Bars for the share of individuals with each number of children."""
    shares = branching.offspring_counts(observed, most) / max(len(observed), 1)
    plots.add_bars(ax, np.arange(most + 1), shares, color=FADED, label="data")


def points_around(beta: Beta, critical: float) -> np.ndarray:
    """Values of p to draw at: all over, closely where `beta` has its peak, and at the critical value."""
    sd = np.sqrt(beta.mean * (1 - beta.mean) / (beta.alpha + beta.beta + 1))
    p = np.r_[np.linspace(0, 1, 161), beta.mean + sd * np.linspace(-5, 5, 61), critical]
    return np.unique(p.clip(1e-9, 1 - 1e-9))


def as_text(counts: tuple[int, ...]) -> str:
    return " ".join(map(str, counts))


def _add_posterior(ax: Axes, posterior: branching.BinomialPosterior, p: np.ndarray, y: np.ndarray) -> str:
    """The curve with its supercritical part shaded. Returns the probability of that part."""
    critical, probability = 1 / posterior.max_offspring, chance(posterior.prob_supercritical())
    above = p >= critical
    shade = {"color": style.POSTERIOR["color"], "alpha": 0.25, "linewidth": 0}
    ax.fill(np.r_[critical, p[above], 1], np.r_[0, y[above], 0], **shade, label="supercritical")
    ax.plot(p, y, **style.POSTERIOR, label="posterior")
    ax.plot([critical, critical], [0, 1.06], **style.GUIDE)
    ax.set_title(f"Pr(p > 1/{posterior.max_offspring} | data): {probability}")
    return probability
