"""Branching processes with a known offspring distribution: one tree, many families, and the cobweb."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.axes import Axes

from .. import branching, checks, plots, style
from . import controls
from .explorer import Explorer

DEPTH, MOST_DRAWN, MOST_SLIDERS = 10, 250, 8  # of a tree
FAMILIES, GENERATIONS = 200, 30
OWN, FADED = "your own", "#B8BDC6"
TREE_PANEL = {"xlabel": "generation n", "xlim": (-0.3, DEPTH + 0.4), "ylim": (-1.06, 1.06), "yticks": []}
EXTINCT_PANEL = {"xlabel": "generation n", "xlim": (-0.5, GENERATIONS + 0.5), "ylim": (-0.02, 1.03)}


def chance(value: float) -> str:
    """A probability to three decimals, never rounded to a certainty."""
    return "below 0.001" if value < 0.001 else "above 0.999" if value > 0.999 else f"{value:.3f}"


def binomial_vector(n: int, p: float) -> np.ndarray:
    """The Binomial(n, p) probabilities, without the second that it takes to import scipy.stats."""
    return np.array([math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)])


# The offspring vector of each shape, as a function of its mean.
SHAPES: dict[str, Callable[[float], np.ndarray]] = {
    "Binomial(5, p)": lambda m: binomial_vector(5, m / 5),
    "Binomial(2, p)": lambda m: binomial_vector(2, m / 2),
    "Poisson": lambda m: np.array([math.exp(-m) * m**k / math.factorial(k) for k in range(25)]),
    "none or ten": lambda m: np.array([1 - m / 10, *[0] * 9, m / 10]),
}


def growing_family(offspring: Any = (0.25, 0.25, 0.5, 0)) -> Explorer:
    """One family tree, a generation at a time. `offspring` is a vector with up to eight entries."""
    first = branching.offspring_vector(offspring)
    checks.whole("The length of offspring", len(first), high=MOST_SLIDERS)
    first = np.pad(first, (0, max(4 - len(first), 0)))
    k = np.arange(len(first))
    figure, (bars, ax) = style.panels(
        {"xlabel": "children k", "ylabel": "probability aₖ", "xticks": k, "ylim": (0, 1.02)},
        {**TREE_PANEL, "xticks": range(DEPTH + 1)},
        width_ratios=[1, 4],
    )

    @lru_cache(maxsize=4)
    def grow(a: tuple, seed: int) -> branching.FamilyTree:
        return branching.family_tree(a, DEPTH, most=MOST_DRAWN, rng=seed)

    def draw(generation: int, seed: int, **weights: float) -> str:
        w = np.array(list(weights.values()))
        a = w / w.sum() if w.any() else np.full(len(w), 1 / len(w))
        plots.add_bars(bars, k, a, color=style.GREY)
        bars.set_title(f"mean m = {a @ k:.2f}")
        story = add_tree(ax, grow(tuple(a), seed), generation)
        return f"{story} On average, generation {generation} has {(a @ k) ** generation:,.2f} members."

    def weights(*values: float) -> dict[str, float]:
        return {f"a{i}": values[i] if i < len(values) else 0.0 for i in k}

    sliders = {f"a{i}": controls.slider(f"weight of k = {i}", float(first[i]), 0, 1, 0.05) for i in k}
    return Explorer(
        figure,
        draw,
        {
            **sliders,
            "generation": controls.Timeline("generation n", DEPTH, last=DEPTH, interval=600),
            "seed": controls.NewDraw(28),
        },
        {
            "From the founder": {"generation": 0},
            "Same rule, bad luck": {"seed": 8},
            "Nobody is childless": weights(0, 0.7, 0.3),
        },
    )


def add_tree(ax: Axes, tree: branching.FamilyTree, generation: int) -> str:
    """Draw a tree up to a generation, on a `TREE_PANEL`, and say in a sentence how it stands."""
    sizes = tree.sizes[: generation + 1]
    last, gap = len(sizes) - 1, min(0.3, 2 / min(max(tree.sizes), 16))
    heights = [(np.arange(z) - (z - 1) / 2) * min(gap, 2 / max(z - 1, 1)) for z in sizes]
    x, y = np.repeat(np.arange(last + 1), sizes), np.concatenate(heights)
    children = branching.FamilyTree(tree.children[:last]).observed
    parents = np.repeat(np.arange(len(children)), children)  # of everyone but the founder, in order
    along = np.r_[np.linspace(0, 1, 8), np.nan]
    bend = along**2 * (3 - 2 * along)
    line_y = y[parents, None] + (y[1:] - y[parents])[:, None] * bend
    ax.plot((x[parents, None] + along).ravel(), line_y.ravel(), **style.SIMULATED, linewidth=1.2)
    size = 7 if max(tree.sizes) < 30 else 4
    fertile, childless = np.flatnonzero(children), np.flatnonzero(children == 0)
    dots: dict[str, Any] = {"linestyle": "", "markersize": size}
    ax.plot(x[fertile], y[fertile], marker="o", **dots, **style.SIMULATED, label="had children")
    ax.plot(x[childless], y[childless], marker="x", **dots, color=style.GREY, label="had none")
    ax.plot(x[x == last], heights[-1], **style.DATA, markersize=size, label="alive now")
    ax.spines["left"].set_visible(False)
    ax.set_title("generation sizes " + ", ".join(map(str, sizes)))
    if not sizes[-1]:
        return f"This family is extinct: generation {last} is empty."
    if last < generation:
        return f"This family has {sizes[-1]:,} alive in generation {last}, and is too large to draw further."
    return f"This family has {sizes[-1]:,} alive in generation {last}."


def many_families(offspring: Any = None) -> Explorer:
    """The sizes of 200 families, and the share that has died out. `offspring` joins the menu."""
    vector, menu = _offspring_menu(offspring)
    ticks = {"yticks": [-0.6, 0, 1, 2, 3, 4], "yticklabels": ["0", "1", "10", "100", "1,000", "10,000"]}
    figure, (left, right) = style.panels(
        {**EXTINCT_PANEL, "ylabel": "generation size Zₙ", "ylim": (-0.75, 4), **ticks},
        {**EXTINCT_PANEL, "ylabel": "share extinct"},
        width_ratios=[3, 2],
    )

    @lru_cache(maxsize=4)
    def run(shape: str, mean: float, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        a = vector(shape, mean)
        sizes = branching.generation_sizes(a, GENERATIONS, FAMILIES, rng=seed)
        return a, sizes, branching.extinction_by_generation(a, GENERATIONS)

    def draw(shape: str, mean: float, generation: int, seed: int) -> str:
        a, sizes, exact = run(shape, mean, seed)
        n, sizes, m = np.arange(generation + 1), sizes[:, : generation + 1], branching.mean_offspring(a)
        y = _height(sizes)
        y[:, 1:][sizes[:, :-1] == 0] = np.nan  # a line ends where it reaches 0
        dead = sizes[:, -1] == 0
        for rows, look in [(dead, {"color": FADED}), (~dead, style.SIMULATED)]:
            lines = np.c_[y[rows], np.full(rows.sum(), np.nan)]
            left.plot(np.tile(np.r_[n, 0], len(lines)), lines.ravel(), **look, linewidth=0.6)
        left.plot(n, _height(m**n), color=style.INK, label="mean size mⁿ")
        left.set_title(f"{FAMILIES - dead.sum()} of {FAMILIES} families alive")
        right.plot(n, (sizes == 0).mean(axis=0), "o", **style.SIMULATED, markersize=5, label="simulated")
        right.plot(n, exact[n], **style.EXACT, label="exact Pr(Zₙ = 0)")
        right.set_title(f"m = {m:.2f}: {_regime(m)}")
        return (
            f"By generation {generation}, a share {dead.mean():.2f} of these families is extinct; the exact "
            f"probability is {chance(exact[generation]) if generation else 0}. "
            f"The mean size, counting the extinct as 0, is mⁿ = {float(f'{m**generation:.3g}'):,.10g}."
        )

    timeline = controls.Timeline("generation n", GENERATIONS, last=GENERATIONS, interval=250)
    binomial = {"shape": "Binomial(5, p)"}
    return Explorer(
        figure,
        draw,
        {**menu, "generation": timeline, "seed": controls.NewDraw(5)},
        {
            "Subcritical": {**binomial, "mean": 0.8},
            "Critical": {**binomial, "mean": 1.0},
            "Doubling, yet most die": {"shape": "none or ten", "mean": 2.0},
        },
    )


def extinction_cobweb(offspring: Any = None) -> Explorer:
    """G applied over and over from 0, climbing to its first fixed point. `offspring` joins the menu."""
    vector, menu = _offspring_menu(offspring)
    figure, (left, right) = style.panels(
        {"xlabel": "s", "ylabel": "G(s)", "xlim": (-0.02, 1.03), "ylim": (-0.02, 1.03)},
        {**EXTINCT_PANEL, "ylabel": "eₙ = Pr(Zₙ = 0)"},
        height=4.1,
    )
    s = np.linspace(0, 1, 101)
    left.plot([0, 1], [0, 1], **style.GUIDE, label="the diagonal")

    def draw(shape: str, mean: float, generation: int) -> str:
        a = vector(shape, mean)
        e, eta = branching.extinction_by_generation(a, generation), branching.extinction_probability(a)
        m, corners, steps = branching.mean_offspring(a), np.repeat(e, 2), {"color": style.CHAINS[3]}
        left.plot(s, branching.generating_function(a, s), color=style.CHAINS[0], label="G(s)")
        left.plot(corners[:-1], corners[1:], **steps, linewidth=1.5)
        left.plot(e[-1], e[-1], "o", **steps)
        left.plot(eta, eta, "o", color=style.INK, markerfacecolor="none", markersize=12, clip_on=False)
        left.set_title(f"slope at s = 1 is m = {m:.2f}: {_regime(m)}")
        right.plot([0, GENERATIONS], [eta, eta], **style.EXACT, label="the limit η")
        right.plot(e, "o-", **steps, markersize=5, linewidth=1, label="extinct by generation n")
        right.set_title(f"η = {eta:.3f}")
        meets = "only at 1, so extinction is certain" if eta > 1 - 1e-9 else f"first at η = {eta:.3f}"
        return (
            f"The probability of extinction by generation {generation} is {chance(e[-1]) if e[-1] else 0}. "
            f"The curve meets the diagonal {meets}."
        )

    binomial = {"shape": "Binomial(5, p)", "generation": GENERATIONS}
    return Explorer(
        figure,
        draw,
        {**menu, "generation": controls.Timeline("generation n", 4, last=GENERATIONS, interval=400)},
        {
            "Watson and Galton": {**binomial, "mean": 1.25},
            "Subcritical": {**binomial, "mean": 0.7},
            "Critical: a slow squeeze": {**binomial, "mean": 1.0},
            "Same mean, more risk": {**binomial, "shape": "none or ten", "mean": 1.25},
        },
    )


def _offspring_menu(offspring: Any) -> tuple[Callable, dict[str, ipywidgets.Widget]]:
    """Controls for a shape and a mean, and the function that turns their values into a vector."""
    own = {} if offspring is None else {OWN: branching.offspring_vector(offspring)}
    shape, mean = controls.choice("offspring", [*own, *SHAPES]), controls.slider("mean m", 1.25, 0.5, 2, 0.05)
    mean.disabled = bool(own)  # a vector has its own mean
    shape.observe(lambda change: setattr(mean, "disabled", change["new"] == OWN), "value")
    return lambda name, m: own[name] if name == OWN else SHAPES[name](m), {"shape": shape, "mean": mean}


def _height(sizes: np.ndarray) -> np.ndarray:
    """A log scale with room for 0: it is linear from 0 to 1."""
    return np.log10(np.maximum(sizes, 1)) + 0.6 * np.minimum(sizes - 1, 0)


def _regime(m: float) -> str:
    return "critical" if math.isclose(m, 1) else "supercritical" if m > 1 else "subcritical"
