"""Chains on a continuous space: the transition density, and the ways to miss the target."""

import math
from functools import lru_cache

import numpy as np

from .. import diagnostics, examples, plots, style
from ..trace import Estimate
from . import controls, plane, walks
from .explorer import Explorer

WALKERS, LAST_STEP, EDGE = 2_000, 100, 8
GAMMA_STEPS = 30_000


def _normal(x: np.ndarray | float, mean: float, sd: float) -> np.ndarray:
    return np.exp(-0.5 * ((x - mean) / sd) ** 2) / (sd * math.sqrt(2 * math.pi))


def transition_density() -> Explorer:
    """q(z | x) beside the joint density π(x) q(z | x), for the chain that goes from x to cx + noise."""
    figure, (pairs, cut) = style.panels(
        {"xlim": (-3.5, 3.5), "ylim": (-3.5, 3.5), "xlabel": "this state, x", "ylabel": "next state, z"},
        {"xlim": (-4, 4), "ylim": (0, 1), "xlabel": "next state, z", "ylabel": "density"},
        width_ratios=[1, 1.6],
        height=3.6,
    )
    pairs.set_title("Joint density of x and z")
    z, joint = np.linspace(-4, 4, 241), lru_cache(maxsize=8)(examples.correlated)

    def draw(x: float, c: float) -> str:
        sd, share = math.sqrt(1 - c * c), float(_normal(x, 0, 1))
        q = _normal(z, c * x, sd)
        plane.shade(pairs, joint(c))
        pairs.axvline(x, color=style.CHAINS[3])
        cut.plot(z, q, color=style.CHAINS[0], label="conditional q(z | x): area 1")
        cut.fill_between(z, share * q, color=style.CHAINS[3], alpha=0.6, label="joint π(x) q(z | x)")
        cut.set_title(f"The slice at x = {x:z.1f}")
        return (
            f"From x = {x:z.1f} the next state is normal with mean {c * x:z.2f} and sd {sd:.2f}. "
            f"The area under q(z | x) is 1; the area under the slice of the joint is π(x) = {share:.3f}."
        )

    return Explorer(
        figure,
        draw,
        {
            "x": controls.slider("state x", 1.0, -3.0, 3.0, 0.1),
            "c": controls.slider("memory c", 0.8, -0.9, 0.9, 0.1),
        },
        {"A common state": {"x": 0.0}, "A rare state": {"x": 2.8}, "No memory": {"c": 0.0}},
    )


@lru_cache(maxsize=4)
def _walkers(reach: float, hop: bool, endless: bool, seed: int) -> np.ndarray:
    """Metropolis chains from x = 2, shaped (step, walker). h is 1 on land and 0 at sea."""
    states = np.full((LAST_STEP + 1, WALKERS), 2.0)
    for n, u in enumerate(np.random.default_rng(seed).uniform(-1, 1, (LAST_STEP, WALKERS))):
        x = states[n]
        z = u - 2 * np.sign(x) if hop else x + reach * u
        on_land = (abs(z) > 1) & (endless | (abs(z) < 3))
        states[n + 1] = np.where(on_land, z, x)  # α is 1 or 0, so no coin is needed
    return states


def island_walkers() -> Explorer:
    """The distribution of many chains at step n, when each condition for a limit holds or fails."""
    figure, (paths, crowd) = style.panels(
        {"xlim": (0, LAST_STEP), "ylim": (-EDGE, EDGE), "xlabel": "step n", "ylabel": "state x"},
        {"xlim": (0, 0.65), "ylim": (-EDGE, EDGE), "xlabel": "density at step n", "yticks": []},
        width_ratios=[2.3, 1],
        height=3.5,
    )
    edges = np.arange(-EDGE, EDGE + 0.1, 0.5)

    def draw(reach: float, hop: bool, endless: bool, n: int, seed: int) -> str:
        states, shore = _walkers(reach, hop, endless, seed), EDGE if endless else 3
        for side in (-1, 1):
            paths.axhspan(side, side * shore, color=style.PALE, linewidth=0, label="land: h = 1")
        paths.plot(states[: n + 1, :3], linewidth=1.2)
        paths.plot([n] * 3, states[n, :3], **style.DATA, markersize=5, label="three of the walkers")
        plots.add_histogram(crowd, states[n], edges, label=f"all {WALKERS:,} walkers", sideways=True)
        target = np.array([0, 1, 1, 0] * 2) * (np.nan if endless else 0.25)
        crowd.plot(target, np.repeat([-3, -1, 1, 3], 2), **style.EXACT, label="target π")
        north, in_sight = np.mean(states[n] > 0), np.mean(abs(states[n]) < EDGE)
        where = f"At step {n}, {north:.0%} of the walkers are on the upper island"
        if hop:
            return f"{where}. They all change sides at every step: the chain is periodic, and has no limit."
        if endless:
            return (
                f"At step {n}, {in_sight:.0%} of the walkers are still in the picture. The integral of h is "
                "infinite, so there is no π to settle into, and they spread for ever."
            )
        if reach <= 2:
            return f"{where}, where π puts 50%. No step can cross a gap of 2: the chain is not irreducible."
        return f"{where}, where π puts 50%. Every condition holds, so their distribution tends to π."

    return Explorer(
        figure,
        draw,
        {
            "reach": controls.slider("longest step", 4.0, 0.5, 6.0, 0.5),
            "hop": controls.switch("always hop across"),
            "endless": controls.switch("endless land"),
            "n": controls.Timeline("step n", 60, last=LAST_STEP),
            "seed": controls.NewDraw(),
        },
        {"Short steps": {"reach": 1.5}, "Always hop": {"hop": True}, "Endless land": {"endless": True}},
    )


def _gamma_limit(size: float, no_repeats: bool, no_ratio: bool) -> tuple[np.ndarray, np.ndarray]:
    """Points x, and the density that the histogram of `broken_metropolis` tends to."""
    t = np.linspace(-5, 3.3, 200)
    weight = np.exp((2 if no_ratio else 3) * t - np.exp(t))
    if no_repeats:  # a state then counts as often as it is entered: the flow into it
        weight = (np.minimum.outer(weight, weight) * _normal(np.subtract.outer(t, t), 0, size)).sum(axis=0)
    return np.exp(t), weight / np.trapezoid(weight, t) / np.exp(t)


@lru_cache(maxsize=4)
def _gamma_chain(size: float, no_ratio: bool, seed: int) -> np.ndarray:
    """Log-normal steps are a symmetric walk in t = log x. The Hastings ratio z / x is one more power of x."""
    power, rng = 2 if no_ratio else 3, np.random.default_rng(seed)
    return np.exp(walks.on_line(lambda t: power * t - math.exp(t), 1.0, size, GAMMA_STEPS, rng))


def broken_metropolis() -> Explorer:
    """Gamma(3, 1) under log-normal steps, with a switch for each of two common bugs."""
    figure, (path, ax) = style.panels(
        {"xlim": (0, 60), "ylim": (0, 14), "xlabel": "the first states recorded", "ylabel": "state x"},
        {"xlim": (0, 10), "ylim": (0, 0.46), "xlabel": "state x", "ylabel": "density"},
        width_ratios=[1, 1.7],
        height=3.6,
    )

    def draw(no_repeats: bool, no_ratio: bool, size: float, seed: int) -> str:
        states = _gamma_chain(size, no_ratio, seed)
        if no_repeats:
            states = states[np.r_[True, np.diff(states) != 0]]
        x, limit = _gamma_limit(size, no_repeats, no_ratio)
        mean, square = (np.trapezoid(x**k * limit * x, np.log(x)) for k in (1, 2))
        path.plot(states[:61], ".-", **style.SIMULATED, linewidth=1)
        plots.add_histogram(ax, states, np.linspace(0, 10, 41))
        ax.plot(x, limit, color=style.REJECTED["color"], label="where this sampler is heading")
        ax.plot(x, x * x * np.exp(-x) / 2, **style.EXACT, label="target Gamma(3, 1)")
        return (
            f"{len(states):,} states have mean {Estimate(states.mean(), diagnostics.mcse(states))!r}. "
            f"Run for ever, this sampler gives mean {mean:.2f} and variance {square - mean**2:.2f}. "
            "The target has mean 3 and variance 3."
        )

    return Explorer(
        figure,
        draw,
        {
            "no_repeats": controls.switch("drop rejected steps"),
            "no_ratio": controls.switch("drop the Hastings ratio"),
            "size": controls.slider("step size s", 1.5, 0.3, 3.0, 0.1),
            "seed": controls.NewDraw(4),
        },
        {
            "No repeats": {"no_repeats": True},
            "No Hastings ratio": {"no_ratio": True},
            "Both bugs": {"no_repeats": True, "no_ratio": True},
        },
    )
