"""What a posterior expectation costs: by Monte Carlo, and on a grid."""

import math
from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from .. import bayes, checks, style
from ..conjugate import Beta
from . import controls
from .explorer import Explorer

POSTERIOR, RUNS = Beta(9, 5), 20
SIZES = (10, 25, 100, 400, 1_000, 2_500, 10_000)
FUNCTIONS: dict[str, Callable] = {
    "p⁵": lambda p: p**5,
    "p": lambda p: p,
    "1 if p > ½, else 0": lambda p: p > 0.5,
}

PER_SECOND, YEAR = 1e9, 365.25 * 86_400
AGE_OF_UNIVERSE = 13.8e9 * YEAR
MOST_DIMENSIONS = 30
# A well-tuned random walk on a normal target takes about 4d steps for each independent draw's worth.
MCMC_STEPS_PER_DIMENSION = 4 * 10_000


def monte_carlo_average(f: Callable | None = None) -> Explorer:
    """Twenty runs that each estimate E[f(p)] under Beta(9, 5). Your own `f` must take an array."""
    if f is not None:
        checks.function("f", f)
    functions = FUNCTIONS if f is None else {"your own": f, **FUNCTIONS}
    axis = {"xlabel": "draws N", "xscale": "log", "xlim": (SIZES[0] / 2, SIZES[-1] * 1.3)}
    figure, (paths, errors) = style.panels(
        {**axis, "title": f"{RUNS} running averages", "ylabel": "(average − exact) / σ", "ylim": (-1, 1)},
        {**axis, "title": "Their typical error", "ylabel": "error / σ", "yscale": "log", "ylim": (0.005, 1)},
        width_ratios=[3, 2],
        height=3.7,
    )
    for ax in (paths, errors):
        ax.set_xticks([10, 100, 1_000, 10_000], ["10", "100", "1,000", "10,000"])
        ax.minorticks_off()
    errors.set_yticks([0.01, 0.1, 1], ["0.01", "0.1", "1"])
    counts = np.unique(np.r_[np.geomspace(SIZES[0] / 2, SIZES[-1], 70).astype(int), SIZES])
    paths.axhline(0, **style.GUIDE)
    paths.fill_between(counts, -2 / counts**0.5, 2 / counts**0.5, color=style.PALE, label="exact ± 2σ/√N")
    errors.plot(counts, counts**-0.5, **style.EXACT, label="σ/√N")

    @cache
    def moments(name: str) -> tuple[float, float]:
        exact = bayes.by_quadrature(lambda p: np.log(POSTERIOR.pdf(p)), vectorized=True)
        mean = exact.expectation(functions[name])
        sd = math.sqrt(exact.expectation(lambda p: (functions[name](p) - mean) ** 2))
        if sd <= 1e-9 * abs(mean):
            raise ValueError(f"f is always {mean:.6g}, so there is no error to show. Make it depend on p.")
        return mean, sd

    @lru_cache(maxsize=1)
    def draws(seed: int) -> np.ndarray:
        return POSTERIOR.sample(RUNS * SIZES[-1], rng=seed)

    @lru_cache(maxsize=4)
    def averages(name: str, seed: int) -> np.ndarray:
        return (
            np.reshape(functions[name](draws(seed).copy()), (RUNS, -1)).cumsum(axis=1)[:, counts - 1] / counts
        )

    def draw(name: str, size: int, seed: int) -> str:
        (exact, sd), shown = moments(name), counts[counts <= size]
        gaps = (averages(name, seed)[:, : len(shown)] - exact) / sd
        typical = np.sqrt((gaps**2).mean(axis=0))
        x, y = np.tile(np.r_[shown, np.nan], RUNS), np.c_[gaps, np.full(RUNS, np.nan)].ravel()
        paths.plot(x, y, **style.SIMULATED, linewidth=1)
        paths.plot(
            [size] * RUNS, gaps[:, -1], "o", **style.SIMULATED, markersize=4, markeredgecolor=style.INK
        )
        errors.plot(shown, typical, **style.SIMULATED, marker="o", markevery=[-1], label="simulated")
        return (
            f"The exact E[f(p)] is {exact:.4g}, and f(p) has standard deviation σ = {sd:.3g}. "
            f"With N = {size:,} the {RUNS} runs typically miss by {sd * typical[-1]:#.2g}; "
            f"σ/√N is {sd / size**0.5:#.2g}."
        )

    return Explorer(
        figure,
        draw,
        {
            "name": controls.choice("f(p)", functions),
            "size": controls.notches("draws N", 1_000, SIZES),
            "seed": controls.NewDraw(),
        },
        {
            "100 draws": {"size": 100},
            "100 times as many": {"size": 10_000},
            "A probability": {"name": list(FUNCTIONS)[-1]},
        },
    )


def grid_cost() -> Explorer:
    """How long a grid in d dimensions takes, at a billion points a second."""
    figure, (cube, cost) = style.panels(
        {"xlim": (-0.05, 1.45), "ylim": (-0.05, 1.35), "aspect": 1},
        {
            "title": "At a billion evaluations a second",
            "xlabel": "parameters d",
            "ylabel": "evaluations",
            "xlim": (0, MOST_DIMENSIONS + 0.5),
            "ylim": (0, 40),
        },
        width_ratios=[2, 3],
        height=3.8,
    )
    cube.set_axis_off()
    cost.set_yticks(range(0, 41, 10), ["1", "10¹⁰", "10²⁰", "10³⁰", "10⁴⁰"])
    for name, seconds in {"a second": 1, "a year": YEAR, "the age of the universe": AGE_OF_UNIVERSE}.items():
        height = math.log10(seconds * PER_SECOND)
        cost.axhline(height, **style.GUIDE)
        cost.text(0.4, height + 0.7, name, color=style.GREY, fontsize=11)
    every = np.arange(1, MOST_DIMENSIONS + 1)
    walk = np.log10(MCMC_STEPS_PER_DIMENSION * every)
    cost.plot(
        every, walk, **style.SIMULATED, linestyle="--", label="MCMC on a bell-shaped posterior, roughly"
    )

    def draw(d: int, k: int) -> str:
        side = np.linspace(0, 1, k)
        x, y, z = np.meshgrid(side, side if d > 1 else [0.5], side if d > 2 else [0])
        x, y = x + 0.4 * z + 0.2 * (d < 3), y + 0.3 * z + 0.15 * (d < 3)
        dots = {"marker": "o", "linestyle": "", "markeredgewidth": 0, "markersize": 2 + 24 / k}
        faces = (z > 0) & ((x == x.max(axis=(0, 1))) | (y == y.max(axis=(0, 1))))
        cube.plot(x[faces], y[faces], **dots, color=style.GREY, alpha=0.55)
        cube.plot(x[..., 0].ravel(), y[..., 0].ravel(), **dots, color=style.CHAINS[0])
        cube.set_title(f"{k**d:,} points" if d <= 3 else f"This cube, {_count(k ** (d - 3))} times over")
        cost.plot(
            every, every * math.log10(k), color=style.CHAINS[0], marker="o", markevery=[d - 1], label="grid"
        )
        return (
            f"With d = {d} and {k} points on each axis, a grid has {_count(k**d)} points and takes "
            f"{_duration(k**d / PER_SECOND)}. MCMC needs roughly {_count(MCMC_STEPS_PER_DIMENSION * d)} "
            "steps to match 10,000 independent draws."
        )

    return Explorer(
        figure,
        draw,
        {
            "d": controls.slider("parameters d", 3, 1, MOST_DIMENSIONS),
            "k": controls.slider("points per axis", 10, 4, 20),
        },
        {"One parameter": {"d": 1}, "Ten": {"d": 10}, "Twenty": {"d": 20}, "Thirty": {"d": 30}},
    )


def _count(number: float) -> str:
    if number < 1e7:
        return f"{number:,.0f}"
    digits, power = f"{number:.1e}".split("e")
    raised = str(int(power)).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{digits} × 10{raised}".removeprefix("1.0 × ")


def _duration(seconds: float) -> str:
    for unit, length in {"years": YEAR, "days": 86_400, "hours": 3_600, "minutes": 60, "seconds": 1}.items():
        if seconds >= 2 * length:
            return f"{_count(float(f'{seconds / length:.2g}'))} {unit}"
    return "about a second" if seconds > 0.5 else "under a second"
